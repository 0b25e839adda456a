"""The one description of an analysis that the pages, the command line, saved files and reports share."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

from fairdash.criteria import Criterion
from fairdash.errors import InputError, listed
from fairdash.goal import Limits
from fairdash.policy import MOST_PLACES


class Builtin(StrEnum):
    LOGISTIC = "logistic"
    LINEAR = "linear"
    BOOSTING = "boosting"
    NETWORK = "network"

    @classmethod
    def offered(cls, *, numeric: bool) -> list["Builtin"]:
        return [cls.LINEAR, cls.BOOSTING] if numeric else [cls.LOGISTIC, cls.BOOSTING, cls.NETWORK]

    def suited(self, *, numeric: bool) -> "Builtin":
        """Linear regression is to amounts what logistic regression is to a yes or no."""
        offered = self.offered(numeric=numeric)
        if self == Builtin.NETWORK and numeric:
            raise InputError(f"The network does not predict amounts. Choose {listed(offered)} (--builtin).")
        return self if self in offered else offered[0]


class Period(StrEnum):
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


@dataclass(frozen=True, kw_only=True)
class Condition:
    """A test on one column: its value is one of `values`, or else lies in `low <= value < high`.

    None among `values` stands for a missing value. `negated` turns the test round. With `period`, the column
    holds dates and the values name periods, such as "2024-03".
    """

    column: str
    values: tuple[str | None, ...] = ()
    low: float | None = None
    high: float | None = None
    negated: bool = False
    period: Period | None = None


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How a file becomes a table. Whatever is None is worked out from the file."""

    sheet: str | None = None
    header: bool | None = None
    names: tuple[str, ...] = ()
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    missing: tuple[str, ...] = ()
    types: dict[str, Literal["number", "text"]] = field(default_factory=dict)
    join_on: str | None = None
    day_first: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Costs:
    """What each kind of decision is worth, and at most how many positive ones can be made."""

    true_positive_value: float = 0.0
    true_negative_value: float = 0.0
    false_positive_cost: float = 1.0
    false_negative_cost: float = 1.0
    capacity: float | None = None


@dataclass(frozen=True, kw_only=True)
class Wording:
    """The user's words in "Of 100 `people` who `outcome`, 83 were `decision`". Whatever is None is guessed.

    `opposite` is what the people without the outcome did, such as "did not repay".
    """

    people: str | None = None
    decision: str | None = None
    outcome: str | None = None
    opposite: str | None = None


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Column roles, groups, the source of scores and the cut-off in use.

    `positive` holds the label values that a high score predicts; `label_cut` instead makes a numeric label
    positive at or above it. `merges` renames values per column, so that several can share a name.
    `filters` leave rows out of everything. `focus` only narrows the view, so models and splits stay as they are.
    `subgroups` defines further columns, by name, that say whether a row meets all their conditions.
    `one_hot` defines further columns too, each joined from columns of 0s and 1s. `selected` holds the values of
    `prediction` that select. Rows with one value in `person` are one person.
    `strata` and `controls` name legitimate factors, to compare within and to adjust for by regression.
    `by` names the columns whose values divide the people into segments, a date among them by `period`.
    `stages` names a funnel's columns in order, or with `stage_log` that column's values, whose results are then in
    `stage_result`. `passed` holds the results that pass a stage.
    `reference` names the group that the others are compared with. A rate needs `min_group` people behind it
    to set a gap. `min_ratio` is the four fifths; `lead_with` the criterion of the main finding.
    With `numeric`, score and label are amounts. `amount_tolerance` is then the tolerance in their units (None for
    a tenth of their standard deviation), and `other_outcome` a column to compare at the same prediction.
    A ranking selects the `top` of each list, which the column `list_by` names. With `lower_is_better` the lowest
    score comes first, and a `threshold` selects the scores at or below it.
    `seen_in_training` is the user's answer to whether a loaded model was trained on these rows.
    `holdout` is the share of people kept from a model trained here; `policy_holdout` the share of the
    audited people kept from a threshold optimizer.
    """

    protected: tuple[str, ...] = ()
    bins: dict[str, tuple[float, ...]] = field(default_factory=dict)
    merges: dict[str, dict[str, str]] = field(default_factory=dict)
    subgroups: dict[str, tuple[Condition, ...]] = field(default_factory=dict)
    filters: tuple[Condition, ...] = ()
    focus: tuple[Condition, ...] = ()
    strata: str | tuple[str, ...] | None = None
    controls: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    period: Period | None = None
    stages: tuple[str, ...] = ()
    stage_log: str | None = None
    stage_result: str | None = None
    passed: tuple[str, ...] = ()
    label: str | None = None
    positive: tuple[str, ...] = ()
    label_cut: float | None = None
    numeric: bool = False
    other_outcome: str | None = None
    adverse: bool = False
    count: str | None = None
    weight: str | None = None
    person: str | None = None
    one_hot: dict[str, tuple[str, ...]] = field(default_factory=dict)
    score: str | None = None
    prediction: str | None = None
    selected: tuple[str, ...] = ()
    builtin: Builtin = Builtin.BOOSTING
    features: tuple[str, ...] | None = None
    drop: tuple[str, ...] = ()
    seen_in_training: bool | None = None
    threshold: float | None = None
    top: int | None = None
    lower_is_better: bool = False
    list_by: str | None = None
    costs: Costs = Costs()
    limits: Limits = field(default_factory=Limits)
    tolerance: float = 0.05
    amount_tolerance: float | None = None
    min_ratio: float = 0.8
    min_group: int = 30
    reference: str | None = None
    lead_with: Criterion | None = None
    holdout: float = 0.3
    policy_holdout: float = 0.5
    seed: int = 0
    reading: Reading = field(default_factory=Reading)
    wording: Wording = Wording()

    def __post_init__(self) -> None:
        if self.score is not None and self.prediction is not None:
            raise InputError("Both a score column and a decision column were given. Choose one of them.")
        if self.threshold is not None and self.threshold != self.threshold:
            raise InputError("The threshold is not a number. Give one on the scale of the scores.")
        if not 0 <= self.tolerance < 1:
            raise InputError(f"The tolerance is {self.tolerance:g}. Give a share from 0 to 1, such as 0.05.")
        if self.amount_tolerance is not None and not 0 <= self.amount_tolerance < float("inf"):
            raise InputError(f"The tolerance is {self.amount_tolerance:g}. Give an amount of 0 or more.")
        if self.ranking:
            self._check_ranking()
        if not 0 < self.min_ratio <= 1:
            raise InputError(
                f"The lowest ratio is {self.min_ratio:g}. Give one above 0 and up to 1, such as 0.8."
            )
        if not self.min_group >= 1:
            raise InputError(f"The smallest group is {self.min_group}. Give a number of people, such as 30.")
        for share in (self.holdout, self.policy_holdout):
            if not 0 <= share < 1:
                raise InputError(f"The held-out share is {share:g}. Give a share below 1, such as 0.3.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed is {self.seed}. Give a whole number from 0 to {2**32 - 1}.")

    def _check_ranking(self) -> None:
        if self.numeric or self.prediction:
            other = "amounts (--numeric)" if self.numeric else "decisions (--prediction)"
            raise InputError(
                f"A ranking (--top, --lower-is-better, --list) orders people by a score, but these are {other}. "
                "Leave out one or the other."
            )
        if self.lower_is_better and self.score is None:
            raise InputError("Only a column can be ranked with the lowest first. Name it (--score).")
        if self.top is not None and not 1 <= self.top <= MOST_PLACES:
            raise InputError(f"The top is {self.top}. Give the number of people taken, such as 10 (--top).")
        if self.threshold is not None and (self.top or self.list_by):
            raise InputError(
                "A threshold selects by score, and the top of a list by place. Give either the threshold "
                "(--threshold), or the number taken from each list (--top)."
            )

    def regrouped_from(self, old: "Settings") -> "Settings":
        """Without what `old` chose for other groups: its reference, and a control that now makes the groups."""
        if [*map(str.casefold, self.protected)] == [*map(str.casefold, old.protected)]:
            return self
        reference = None if self.reference == old.reference else self.reference
        controls = tuple(name for name in self.controls if name not in self.protected)
        return replace(self, reference=reference, controls=controls)

    @property
    def ranking(self) -> bool:
        return self.top is not None or self.lower_is_better or self.list_by is not None

    @property
    def role_columns(self) -> set[str | None]:
        """The columns that can be neither a feature nor a protected attribute."""
        return {self.label, self.score, self.prediction, self.count, self.weight, self.person}

    @property
    def strata_columns(self) -> tuple[str, ...]:
        """Several mean their crossing."""
        return (self.strata,) if isinstance(self.strata, str) else self.strata or ()
