"""What the optimizer is asked for."""

from dataclasses import dataclass, replace
from enum import StrEnum

from fairdash.criteria import Criterion
from fairdash.errors import InputError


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
        """The criterion whose rates this aim brings together."""
        if self == Aim.FOUR_FIFTHS:
            return Criterion.DEMOGRAPHIC_PARITY
        return Criterion(self.value) if self.value in list(Criterion) else None

    @property
    def judged_by(self) -> Criterion | None:
        """The criterion whose figure shows whether this aim is reached."""
        return Criterion(self.value) if self.criterion else None

    @property
    def needs_outcomes(self) -> bool:
        return self.criterion != Criterion.DEMOGRAPHIC_PARITY

    def default_gap(self, tolerance: float, min_ratio: float) -> float:
        """Half the tolerance, because a fit on the verdict's own limit nearly always reads inconclusive."""
        return round(1 - min_ratio, 10) if self == Aim.FOUR_FIFTHS else tolerance / 2


@dataclass(frozen=True)
class Goal:
    """For four fifths, `max_gap` is how far a ratio that it compares may fall below 1.

    `floor` is the least share, in every group, of those who merit the beneficial decision who must get it.
    """

    aim: Aim
    max_gap: float = 0.025
    floor: float = 0.0
    randomize: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.max_gap <= 1:
            raise InputError(
                f"The allowed gap is {self.max_gap:g}, but gaps lie from 0 to 1. Give a share such as 0.025."
            )
        if not 0 <= self.floor <= 1:
            raise InputError(f"The floor is {self.floor:g}. Give a share from 0 to 1, such as 0.7.")


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What the presets work under. By default `max_gap` is half the tolerance, and `ratio_gap` 1 - `min_ratio`."""

    max_gap: float | None = None
    ratio_gap: float | None = None
    floor: float = 0.0
    randomize: bool = False

    def goal(self, aim: Aim, tolerance: float, min_ratio: float = 0.8) -> Goal:
        gap = self.ratio_gap if aim == Aim.FOUR_FIFTHS else self.max_gap
        return Goal(
            aim, aim.default_gap(tolerance, min_ratio) if gap is None else gap, self.floor, self.randomize
        )

    def showing(self, goal: Goal) -> "Limits":
        """With this goal's gap and floor. A lottery taken once is not allowed from then on."""
        if goal.aim == Aim.FOUR_FIFTHS:
            return replace(self, ratio_gap=goal.max_gap, floor=goal.floor)
        return replace(self, max_gap=goal.max_gap if goal.aim.criterion else self.max_gap, floor=goal.floor)


def aims_for(*, labelled: bool) -> list[Aim]:
    """The presets that can be fitted with outcomes, or without."""
    return [aim for aim in Aim if labelled or not aim.needs_outcomes]
