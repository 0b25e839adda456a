"""What a search starts from: the system in use, and the training people."""

from dataclasses import dataclass

from fairdash.data.dataset import Dataset
from fairdash.mitigation.alternatives.goal import AttributeUse
from fairdash.mitigation.alternatives.refitting import Refitter
from fairdash.models.sources import ScoreSource
from fairdash.policy import Policy


@dataclass(frozen=True, eq=False, kw_only=True)
class Start:
    name: str
    train: Dataset
    source: ScoreSource
    policy: Policy
    has_scores: bool
    source_use: AttributeUse
    use: AttributeUse
    refitter: Refitter
    stands_in: str | None
    learned_from_train: bool
    attribute_columns: tuple[str, ...]
    guessed_from: tuple[str, ...]
    adverse: bool
    seed: int
