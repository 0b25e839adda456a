"""What a search for alternatives is asked for, and the record of all that it tried. Both are plain data."""

from dataclasses import dataclass
from enum import StrEnum

from fairdash.criteria import Criterion
from fairdash.errors import InputError, listed
from fairdash.metrics.rates import Estimate


class AttributeUse(StrEnum):
    """What deciding about one person does with the protected attribute. Fitting may use it in any case."""

    NEITHER = "neither"
    INFERS = "infers"
    READS = "reads"

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f'There is no use of the attribute called "{value}". Choose among {listed(cls)}.')


class Method(StrEnum):
    OWN = "own_model"
    STAND_IN = "stand_in"
    DROPPED = "features_dropped"
    PROXIES_DROPPED = "proxies_dropped"
    REGULARIZED = "regularization"
    REWEIGHED = "reweighing"
    CORRECTED = "correction"
    ADVERSARIAL = "adversarial"
    THRESHOLDS = "thresholds"
    RIVAL = "rival"


@dataclass(frozen=True, kw_only=True)
class SearchGoal:
    """For four fifths, `max_gap` is how far a ratio that it compares may fall below 1.

    With `same_rate`, every alternative selects as many people as the system in use. Only alternatives whose
    use of the attribute is among `allow` are tried.
    """

    criterion: Criterion
    max_gap: float
    same_rate: bool = False
    allow: tuple[AttributeUse, ...] = tuple(AttributeUse)

    def __post_init__(self) -> None:
        if not 0 <= self.max_gap < 1:
            raise InputError(f"The allowed gap is {self.max_gap:g}. Give a share from 0 to 1, such as 0.02.")
        Criterion.named(self.criterion, optimized_by="alternatives")
        if not self.allow:
            raise InputError(f"No kind of alternative is allowed. Allow one of {listed(AttributeUse)}.")

    @property
    def by_ratio(self) -> bool:
        return self.criterion.definition.compared_by == "ratio"

    @property
    def rates_of(self) -> Criterion:
        """The criterion that compares the same rates by their difference."""
        return Criterion.DEMOGRAPHIC_PARITY if self.by_ratio else self.criterion


@dataclass(frozen=True, kw_only=True)
class Tried:
    """One alternative. `meets` is about the validation people, and the figures after it about the held-out.

    `gained` and `lost` count everyone.
    """

    name: str
    method: Method
    use: AttributeUse
    validation_people: float
    validation_accuracy: float
    validation_gap: float
    meets: bool
    sound: bool
    accuracy: Estimate
    gap: Estimate
    selection_rate: float | None
    gained: float
    lost: float


@dataclass(frozen=True, kw_only=True)
class SearchLog:
    """A search as it ended. `tried` begins with the system in use, and `basis` says who was held out.

    `reference` names the chosen group that a search for four fifths compared with.
    """

    goal: SearchGoal
    protected: tuple[str, ...]
    baseline: str
    basis: str
    chosen: str
    met: bool
    tried: tuple[Tried, ...]
    notes: tuple[str, ...] = ()
    reference: str | None = None
