"""All that an audit is judged by, as one object, so that no part of it can be forgotten."""

from dataclasses import dataclass, field, replace

from fairdash.criteria import Criterion
from fairdash.data.wording import Phrases, phrases
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.unscored import Unscored
from fairdash.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Standard:
    """The fields of `Settings` that change a verdict or how it is told, but no decision.

    `looks` is the number of audits whose intervals must hold together, such as one for each stratum.
    The people were `seen_in_training` if the model was trained on them, and have `selective_outcomes` if those are
    known only for the selected. Either withholds verdicts, for the whole and for every part of it.
    For amounts, `percent_tolerance` of the reference's mean takes the place of `tolerance`. In a document, no figure
    tells of under `min_cell` people.
    In a paired test with no stated tolerance `any_difference_fails`, and the tolerance only bounds what holds.
    `unscored` tells how much of each group is left out for want of a score, if anybody is.
    """

    tolerance: float = Settings.tolerance
    percent_tolerance: float | None = None
    any_difference_fails: bool = False
    min_cell: int = 1
    min_ratio: float = Settings.min_ratio
    adverse: bool = False
    min_group: int = Settings.min_group
    reference: str | None = None
    lead_with: Criterion | None = None
    controls: tuple[str, ...] = ()
    words: Phrases = field(default_factory=Phrases)
    looks: int = 1
    seen_in_training: bool = False
    selective_outcomes: bool = False
    unscored: tuple[Unscored, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, settings: Settings) -> "Standard":
        standard = cls(**{name: getattr(settings, name) for name in JUDGING}, words=phrases(settings))
        if settings.pair is not None:
            stated = settings.paired_tolerance
            standard = replace(standard, tolerance=cls.tolerance if stated is None else stated)
        return replace(
            standard, adverse=bool(settings.adverse), any_difference_fails=settings.any_difference_fails
        )

    @property
    def alpha(self) -> float:
        return ALPHA / self.looks

    def shared_among(self, looks: int) -> "Standard":
        return replace(self, looks=self.looks * looks)


JUDGING = ("tolerance", "min_ratio", "adverse", "min_group", "reference", "lead_with", "controls")
