"""The log of a search for alternatives, as plain data."""

from typing import Literal, Self

from fairdash.criteria import Criterion
from fairdash.metrics.rates import Estimate
from fairdash.storage.envelope import Schema

Use = Literal["neither", "infers", "reads"]
Method = Literal[
    "own_model",
    "stand_in",
    "features_dropped",
    "proxies_dropped",
    "regularization",
    "reweighing",
    "correction",
    "adversarial",
    "thresholds",
    "rival",
]


class StoredEstimate(Schema):
    """A figure with its interval."""

    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, estimate: Estimate) -> Self:
        return cls(value=estimate.value, low=estimate.low, high=estimate.high)

    def restored(self) -> Estimate:
        return Estimate(value=self.value, low=self.low, high=self.high)


class StoredSearchGoal(Schema):
    """What a search was asked for."""

    criterion: Criterion
    max_gap: float
    same_rate: bool = False
    allow: tuple[Use, ...] = ("neither", "infers", "reads")


class StoredAlternative(Schema):
    """One alternative that was tried, with its figures."""

    name: str
    method: Method
    use: Use
    validation_people: float
    validation_accuracy: float
    validation_gap: float
    meets: bool
    sound: bool
    accuracy: StoredEstimate
    gap: StoredEstimate
    selection_rate: float | None
    gained: float
    lost: float


class StoredSearch(Schema):
    """A search as it ended."""

    goal: StoredSearchGoal
    protected: tuple[str, ...]
    baseline: str
    basis: str
    chosen: str
    met: bool
    tried: tuple[StoredAlternative, ...]
    notes: tuple[str, ...] = ()
    reference: str | None = None
