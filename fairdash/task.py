"""The three kinds of result that can be audited, each with its criteria, measures, units and words."""

from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from fairdash.builtin import Builtin
from fairdash.criteria import CORE_CRITERIA, Criterion
from fairdash.errors import InputError, NeedsDecisionsError, NeedsThresholdError
from fairdash.prose import listed
from fairdash.rates import MEANS, RATES
from fairdash.units import OWN_UNITS, SHARES, Units


@dataclass(frozen=True)
class _Task:
    """What every kind of result states about itself."""

    title: ClassVar[str]
    """Its name on the set-up page."""
    gives: ClassVar[str]
    """Completes "The system gives ..."."""
    result: ClassVar[str]
    """What one person gets."""
    score: ClassVar[str]
    """What one person's number is called."""
    errors: ClassVar[str]
    """What outcomes allow to be measured."""
    hub_task: ClassVar[str]
    """Its name on Hugging Face."""

    criteria: ClassVar[tuple[Criterion, ...]]
    core: ClassVar[tuple[Criterion, ...]]
    """The three criteria that come first. The first of them needs no outcomes."""
    measures: ClassVar[tuple[str, ...]]
    main_measures: ClassVar[tuple[str, ...]]
    """Those that a short table shows."""
    outcome_measure: ClassVar[str]
    """The one that describes the outcomes alone."""
    group_figures: ClassVar[tuple[str, ...]]
    """What each group has besides its measures."""
    comparisons: ClassVar[tuple[str, ...]]
    """How two groups are compared: by "difference", and perhaps by "ratio"."""
    units: ClassVar[Units]
    builtins: ClassVar[tuple[Builtin, ...]]
    """The built-in models that can give it, the simplest first."""

    @property
    def parity(self) -> Criterion:
        """The criterion that the groups get alike."""
        return self.core[0]

    @property
    def parity_rate(self) -> str:
        return self.parity.definition.rates[0]

    @property
    def has_ratios(self) -> bool:
        return "ratio" in self.comparisons

    def require_decisions(self, what: str) -> None:
        """Refuse a result that is no yes or no. `what` begins the sentence "... needs a yes or no"."""

    def require_threshold(self, what: str) -> None:
        """Refuse a result for which no score is cut at a threshold."""
        self.require_decisions(what)

    def require_own_results(self, what: str) -> None:
        """Refuse a result that depends on the other people."""

    def require_amounts(self, what: str) -> None:
        """Refuse a result that is no amount. `what` begins the sentence "... needs amounts"."""
        raise InputError(
            f"{what} needs amounts, such as pay, but these results are {self.gives}. Audit a column of amounts.",
            option=("numeric", "score"),
        )

    def builtin_like(self, kind: Builtin) -> Builtin:
        """Linear regression is to amounts what logistic regression is to a yes or no."""
        if kind in self.builtins:
            return kind
        if kind == Builtin.NETWORK:
            raise InputError(
                f"The network does not predict {self.gives}. Choose {listed(self.builtins)}.",
                option="builtin",
            )
        return self.builtins[0]


class Decisions(_Task):
    """A yes or no for each person."""

    title, gives, result, score = "A yes or no", "a yes or no", "decision", "score"
    errors, hub_task = "error rates", "tabular-classification"
    criteria = tuple(criterion for criterion in Criterion if criterion.definition.rates[0] in RATES)
    core = CORE_CRITERIA
    measures = tuple(RATES)
    main_measures = ("selection_rate", "true_positive_rate", "false_positive_rate", "precision", "accuracy")
    outcome_measure = "base_rate"
    group_figures: ClassVar[tuple[str, ...]] = ("impact_ratio",)
    comparisons = ("difference", "ratio")
    units = SHARES
    builtins = (Builtin.LOGISTIC, Builtin.BOOSTING, Builtin.NETWORK)


class Ranking(Decisions):
    """A place in a list for each person. Being at its top is the decision."""

    title, gives = "A ranking", "places in a list"
    group_figures = ("impact_ratio", "exposure")

    def require_threshold(self, what: str) -> None:
        raise NeedsThresholdError(what)

    def require_own_results(self, what: str) -> None:
        raise NeedsThresholdError(what)


class Amounts(_Task):
    """A number for each person, such as pay, which nothing cuts in two."""

    title, gives, result, score = "An amount", "amounts", "amount", "amount"
    errors, hub_task = "errors", "tabular-regression"
    criteria = tuple(criterion for criterion in Criterion if criterion.definition.rates[0] in MEANS)
    core = criteria[:3]
    measures = main_measures = tuple(MEANS)
    outcome_measure = "mean_outcome"
    group_figures = ()
    comparisons = ("difference",)
    units = OWN_UNITS
    builtins = (Builtin.LINEAR, Builtin.BOOSTING)

    def require_decisions(self, what: str) -> None:
        raise NeedsDecisionsError(what)

    def require_amounts(self, what: str) -> None:
        pass


Task: TypeAlias = Decisions | Amounts | Ranking
DECISIONS: Task = Decisions()
AMOUNTS: Task = Amounts()
RANKING: Task = Ranking()
TASKS = DECISIONS, AMOUNTS, RANKING


def task_of(criterion: Criterion) -> Task:
    """The first kind of result that has this criterion."""
    return next(task for task in TASKS if criterion in task.criteria)
