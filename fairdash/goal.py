"""What a remedy is asked for."""

from dataclasses import dataclass, replace
from enum import StrEnum

from fairdash.criteria import Criterion
from fairdash.errors import InputError
from fairdash.prose import listed


class Aim(StrEnum):
    """The presets. Each earns the most that its constraint allows."""

    SINGLE_THRESHOLD = "single_threshold"
    MAXIMUM_PROFIT = "none"
    DEMOGRAPHIC_PARITY = "demographic_parity"
    EQUAL_OPPORTUNITY = "equal_opportunity"
    EQUALIZED_ODDS = "equalized_odds"
    FOUR_FIFTHS = "four_fifths"

    @property
    def label(self) -> str:
        special = {Aim.SINGLE_THRESHOLD: "Best single threshold", Aim.MAXIMUM_PROFIT: "Maximum profit"}
        return special.get(self) or self.value.replace("_", " ").capitalize()

    @property
    def criterion(self) -> Criterion | None:
        """The criterion whose figure shows whether this aim is reached."""
        return Criterion(self.value) if self.value in list(Criterion) else None

    @property
    def rates_of(self) -> Criterion | None:
        """The criterion that compares the same rates by their difference."""
        return Criterion.DEMOGRAPHIC_PARITY if self == Aim.FOUR_FIFTHS else self.criterion

    @property
    def needs_outcomes(self) -> bool:
        return self.rates_of != Criterion.DEMOGRAPHIC_PARITY

    def default_gap(self, tolerance: float, min_ratio: float) -> float:
        """Half the tolerance, because a fit on the verdict's own limit nearly always reads inconclusive."""
        return round(1 - min_ratio, 10) if self == Aim.FOUR_FIFTHS else tolerance / 2


class AttributeUse(StrEnum):
    """What deciding about one person does with the protected attribute. Fitting may use it in any case."""

    NEITHER = "neither"
    INFERS = "infers"
    READS = "reads"

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f'There is no use of the attribute called "{value}". Choose among {listed(cls)}.')


@dataclass(frozen=True)
class Goal:
    """What presets, a search and a retrain aim for.

    For four fifths, `max_gap` is how far a ratio that it compares may fall below 1. With `same_rate`, the remedy
    selects the same share of people as the system in use.

    Presets also take a `floor`, the least share in every group of those who merit the beneficial decision who
    must get it, and may `randomize`. A search tries only what uses the attribute as `allow` says, and drops none
    of the features in `keep`.
    """

    aim: Aim
    max_gap: float = 0.025
    floor: float = 0.0
    randomize: bool = False
    same_rate: bool = False
    allow: tuple[AttributeUse, ...] = tuple(AttributeUse)
    keep: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.max_gap <= 1:
            raise InputError(
                f"The allowed gap is {self.max_gap:g}, but gaps lie from 0 to 1. Give a share such as 0.025."
            )
        if not 0 <= self.floor <= 1:
            raise InputError(f"The floor is {self.floor:g}. Give a share from 0 to 1, such as 0.7.")
        if not self.allow:
            raise InputError(f"No kind of alternative is allowed. Allow one of {listed(AttributeUse)}.")

    @property
    def criterion(self) -> Criterion:
        """Of a goal that has one, as every search's and retrain's does."""
        return Criterion(self.aim.value)

    @property
    def by_ratio(self) -> bool:
        return self.aim == Aim.FOUR_FIFTHS

    @property
    def rates_of(self) -> Criterion:
        """The criterion that compares the same rates by their difference."""
        return self.aim.rates_of or self.criterion


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The user's saved choices, from which `Settings.goal` makes a goal for any aim.

    By default `max_gap` is half the tolerance, and `ratio_gap` 1 - `min_ratio`. `any_rate` frees the volume even
    where both errors cost the same.
    """

    max_gap: float | None = None
    ratio_gap: float | None = None
    floor: float = 0.0
    randomize: bool = False
    any_rate: bool = False

    def showing(self, goal: Goal) -> "Limits":
        """With this goal's gap and floor. A lottery taken once is not allowed from then on."""
        if goal.aim == Aim.FOUR_FIFTHS:
            return replace(self, ratio_gap=goal.max_gap, floor=goal.floor)
        return replace(self, max_gap=goal.max_gap if goal.aim.criterion else self.max_gap, floor=goal.floor)


def aims_for(*, labelled: bool, costed: bool = True) -> list[Aim]:
    """The presets that can be fitted with outcomes, or without. Those with no criterion need costs to go by."""
    return [aim for aim in Aim if (labelled or not aim.needs_outcomes) and (costed or aim.criterion)]
