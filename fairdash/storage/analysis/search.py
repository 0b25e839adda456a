"""The log of a search for alternatives, as plain data."""

from typing import Literal, Self

from pydantic import model_validator

from fairdash.metrics.rates import Estimate
from fairdash.storage.envelope import Schema
from fairdash.storage.parts import StoredGoal, Use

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
    "single_cut_off",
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
    found: StoredEstimate | None = None
    selected: float | None = None
    over_capacity: float = 0.0
    auc: float | None = None


class StoredSearch(Schema):
    """A search as it ended."""

    goal: StoredGoal
    protected: tuple[str, ...]
    baseline: str
    basis: str
    chosen: str
    met: bool
    tried: tuple[StoredAlternative, ...]
    notes: tuple[str, ...] = ()
    reference: str | None = None
    gap_is_clear: bool = True
    retraining: bool = False

    @model_validator(mode="after")
    def _has_a_criterion(self) -> Self:
        if self.goal.aim.criterion is None:
            raise ValueError("a search must aim at a criterion")
        return self
