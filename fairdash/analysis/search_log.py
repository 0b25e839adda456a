"""The record of all that a search for alternatives or a retrain tried, as plain data."""

from dataclasses import dataclass
from enum import StrEnum

from fairdash.goal import AttributeUse, Goal
from fairdash.metrics.rates import Estimate


class Method(StrEnum):
    """The way in which an alternative was made."""

    OWN = "own_model"
    STAND_IN = "stand_in"
    DROPPED = "features_dropped"
    PROXIES_DROPPED = "proxies_dropped"
    REGULARIZED = "regularization"
    REWEIGHED = "reweighing"
    CORRECTED = "correction"
    ADVERSARIAL = "adversarial"
    THRESHOLDS = "thresholds"
    SINGLE_CUT_OFF = "single_cut_off"
    RIVAL = "rival"


@dataclass(frozen=True, kw_only=True)
class Tried:
    """One alternative. `meets` is about the validation people, and the figures after it about the held-out.

    `gained`, `lost`, `selected` and `over_capacity` count everyone. `found` is the true positive rate. Older
    files lack it, `selected` and `auc`.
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
    found: Estimate | None = None
    selected: float | None = None
    over_capacity: float = 0.0
    auc: float | None = None


@dataclass(frozen=True, kw_only=True)
class SearchLog:
    """A search as it ended. `tried` begins with the system in use, and `basis` says who was held out.

    `reference` names the chosen group that a search for four fifths compared with. `gap_is_clear` says
    whether the gap of the system in use was clearly above the aim, without which nothing else is chosen.
    A retrain leaves a log too, with `retraining` set.
    """

    goal: Goal
    protected: tuple[str, ...]
    baseline: str
    basis: str
    chosen: str
    met: bool
    tried: tuple[Tried, ...]
    notes: tuple[str, ...] = ()
    reference: str | None = None
    gap_is_clear: bool = True
    retraining: bool = False

    @property
    def kind(self) -> str:
        return "retrain" if self.retraining else "search"
