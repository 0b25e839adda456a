"""What remedies take from an analysis. It has no held-out people, and can go to another process."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import (
    attribute_use,
    attributes_among,
    columns_read,
    score_source,
    scorer_use,
)
from fairdash.analysis.scoring import with_scores
from fairdash.builtin import Builtin
from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.data.splits import Split
from fairdash.diagnosis.people import at_most
from fairdash.errors import InputError
from fairdash.goal import AttributeUse
from fairdash.metrics.cautions import SELECTIVE_OUTCOMES
from fairdash.metrics.standard import Standard
from fairdash.mitigation.remedies.refitters import (
    BuiltinRefitter,
    Refitter,
    refitter_of,
)
from fairdash.mitigation.thresholds.optimizer import share_in_use
from fairdash.models.sources import ScoreSource
from fairdash.notes import Kind, Note
from fairdash.policy import Policy
from fairdash.prose import counted

MOST_ROWS = 100_000
MOST_CELLS = 3_000_000
"""A table with more rows, or more rows times features, is sampled down to these."""
ALL_ALIKE = "The system in use gives everyone the same decision. Set its real cut-off first."
_NOBODY_HELD_OUT = (
    "Nobody is held out to judge alternatives on. Hold out a share of the people, or give a test file."
)


@dataclass(frozen=True, eq=False)
class Rival:
    """A model or column that the user brought, and the training people with its scores."""

    name: str
    use: AttributeUse
    training_rows: Dataset
    policy: Policy


@dataclass(frozen=True, eq=False, kw_only=True)
class Start:
    """The system in use, and the `training_rows` with its scores.

    `features` are those that a new model may learn from: the system's own, less the protected attribute.
    `may_have_memorized` says that it may have learned from these people, and not from the held-out ones.
    Where its scores cover only a test file, they have none, and all that is known of it is the `share` that it
    selects and the `least_gaps` that its audit leaves possible.
    """

    name: str
    training_rows: Dataset
    source: ScoreSource
    policy: Policy
    has_scores: bool
    source_use: AttributeUse
    use: AttributeUse
    inputs: tuple[str, ...]
    features: tuple[str, ...]
    model_refitter: Refitter | None
    stands_in: str | None
    may_have_memorized: bool
    share: float
    least_gaps: Mapping[Criterion, float]
    rivals: tuple[Rival, ...]
    standard: Standard
    seed: int
    notes: tuple[str, ...]

    @property
    def adverse(self) -> bool:
        return self.standard.adverse

    @property
    def scored(self) -> bool:
        return self.training_rows.scores is not None

    @property
    def refitter(self) -> Refitter:
        """Of the system's own kind of model, or else of a stand-in. `stands_in` then says why."""
        return self.model_refitter or BuiltinRefitter(Builtin.BOOSTING, self.inputs, self.seed)

    @classmethod
    def of(cls, analysis: Analysis, *, also: tuple[str, ...] = ()) -> "Start":
        """This scores the training people, and tries a refit on a few of them. Further columns are `also` kept."""
        if not len(analysis.held_out_rows):
            raise InputError(_NOBODY_HELD_OUT)
        baseline, settings = analysis.baseline, analysis.settings
        source = score_source(analysis, baseline)
        inputs, notes = _inputs(analysis), list[str]()
        most = min(MOST_ROWS, MOST_CELLS // max(len({*inputs, *also}), 1))
        train = _scored(at_most(analysis.training_rows, most, Split.SAMPLE.seed(settings.seed)), analysis)
        if train.people < analysis.training_rows.people - 0.5:
            used, every = (
                f"{train.people:,.0f}",
                counted(analysis.training_rows.people, "training person", "training people"),
            )
            why = "drawn at random" if len(analysis.training_rows) > most else "who have a score"
            notes.append(
                Note(Kind.LEFT_OUT, f"The alternatives were fitted on {used} of the {every}, {why}.")
            )
        rivals = tuple(_rivals(analysis, train))
        train = replace(
            train, frame=train.frame[list(dict.fromkeys((*inputs, *source.features, *also)))], features=inputs
        )
        refitter, stands_in = refitter_of(baseline, train, settings.seed)
        audit = analysis.trying(None).audit
        return cls(
            name=baseline.name,
            training_rows=train,
            source=source,
            policy=baseline.policy,
            has_scores=baseline.has_scores,
            source_use=scorer_use(analysis, baseline),
            use=attribute_use(analysis, baseline),
            inputs=inputs,
            features=droppable_features(analysis),
            model_refitter=refitter,
            stands_in=stands_in,
            may_have_memorized=baseline.trained_on is not None or analysis.source.test is not None,
            rivals=rivals,
            share=share_in_use(analysis),
            least_gaps={c: audit.criteria[c].low or 0.0 for c in Criterion if c.definition.optimizable},
            standard=audit.standard,
            seed=settings.seed,
            notes=tuple(notes),
        )


def _inputs(analysis: Analysis) -> tuple[str, ...]:
    model = analysis.baseline.model
    return columns_read(analysis, model) if model else analysis.usable_rows.features


def droppable_features(analysis: Analysis) -> tuple[str, ...]:
    """Those that a refit learns from, or may do without: the system's own, less the protected attribute."""
    settings, inputs = analysis.settings, _inputs(analysis)
    roles = settings.label, settings.count, settings.weight, *settings.drop, *settings.withheld
    barred = {*attributes_among(analysis, inputs), *roles}
    return tuple(name for name in inputs if name not in barred)


def search_obstacle(analysis: Analysis) -> InputError | None:
    """What the analysis would need for a search, or None if it has all. Asking does not copy the table."""
    if analysis.usable_rows.labels is None:
        return InputError(
            "A search weighs what each alternative finds, and no outcome column is chosen. Choose one.",
            option="label",
        )
    if not analysis.people.holds_out:
        return InputError(_NOBODY_HELD_OUT)
    if analysis.settings.focus:
        return InputError("A search is about everyone, and a filter is on. Remove the filter to search.")
    in_use = analysis.trying(None).audit
    if in_use.standard.selective_outcomes:
        return InputError(f"A search weighs what each alternative finds. {SELECTIVE_OUTCOMES}")
    if in_use.treats_all_alike:
        return InputError(ALL_ALIKE, option="threshold")
    return None


def _scored(train: Dataset, analysis: Analysis) -> Dataset:
    """With the baseline's scores, unless they are a column that only the test file has."""
    try:
        return with_scores(train, analysis.baseline.scorer, analysis.settings)
    except InputError:
        if analysis.source.test is None or analysis.baseline.model is not None:
            raise
        return train


def _rivals(analysis: Analysis, train: Dataset) -> Iterator[Rival]:
    """What was fitted here has seen the validation people, so it can be compared but never picked."""
    for one in analysis.pinned:
        if (
            one.scorer == analysis.baseline.scorer
            or one.trained_on
            or one.tuned_on
            or analysis.out_of_date(one)
        ):
            continue
        with suppress(InputError):
            scored = with_scores(train, one.scorer, analysis.settings)
            if len(scored) == len(train):
                yield Rival(one.name, attribute_use(analysis, one), scored.without_columns(), one.policy)
