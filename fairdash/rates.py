"""The table of rates and means: what each counts, which way it points, and its words.

Nothing heavy is imported here.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from fairdash.units import OWN_UNITS, SHARES, Units


class Who(Enum):
    """A set of people, as the cells of a confusion matrix that they fill.

    The cells are the true negatives, false positives, false negatives and true positives.
    """

    EVERYONE = (1, 1, 1, 1)
    POSITIVE = (0, 0, 1, 1)
    NEGATIVE = (1, 1, 0, 0)
    SELECTED = (0, 1, 0, 1)
    NOT_SELECTED = (1, 0, 1, 0)
    DECIDED_RIGHTLY = (1, 0, 0, 1)


class Direction(Enum):
    """What a higher figure says about a group."""

    MORE_SELECTED = auto()
    """It is selected more readily, or gets more."""
    LESS_SELECTED = auto()
    """It has a higher bar to clear."""
    BETTER_SERVED = auto()
    UNCLEAR = auto()

    def higher_is_worse(self, *, adverse: bool) -> bool | None:
        """None where that depends on how the result is used."""
        return {
            Direction.MORE_SELECTED: adverse,
            Direction.LESS_SELECTED: not adverse,
            Direction.BETTER_SERVED: False,
        }.get(self)


@dataclass(frozen=True)
class RateDefinition:
    """A row of the table of rates: the share who are `counted`, `among` some people."""

    units: ClassVar[Units] = SHARES
    counted: Who
    among: Who
    direction: Direction

    @property
    def needs_outcomes(self) -> bool:
        return not {self.counted, self.among}.isdisjoint({Who.POSITIVE, Who.NEGATIVE, Who.DECIDED_RIGHTLY})

    @property
    def weighs_errors(self) -> bool:
        """Whether it sets decisions against outcomes."""
        decided = {Who.SELECTED, Who.NOT_SELECTED, Who.DECIDED_RIGHTLY}
        return self.needs_outcomes and not decided.isdisjoint({self.counted, self.among})

    @property
    def numerator(self) -> tuple[int, ...]:
        return tuple(map(min, self.counted.value, self.among.value))


@dataclass(frozen=True)
class MeanDefinition:
    """A row of the table of means. Its `phrase` has a place for the user's word for the prediction or the outcome.

    `verb` leads from the prediction to the figure. A `signed` one is told as too high or too low.
    """

    units: ClassVar[Units] = OWN_UNITS
    among: ClassVar[Who] = Who.EVERYONE
    phrase: str
    direction: Direction = Direction.UNCLEAR
    needs_outcomes: bool = True
    weighs_errors: bool = True
    verb: str = "is"
    signed: bool = False


RATES = {
    "base_rate": RateDefinition(Who.POSITIVE, Who.EVERYONE, Direction.UNCLEAR),
    "selection_rate": RateDefinition(Who.SELECTED, Who.EVERYONE, Direction.MORE_SELECTED),
    "true_positive_rate": RateDefinition(Who.SELECTED, Who.POSITIVE, Direction.MORE_SELECTED),
    "false_positive_rate": RateDefinition(Who.SELECTED, Who.NEGATIVE, Direction.MORE_SELECTED),
    "true_negative_rate": RateDefinition(Who.NOT_SELECTED, Who.NEGATIVE, Direction.LESS_SELECTED),
    "false_negative_rate": RateDefinition(Who.NOT_SELECTED, Who.POSITIVE, Direction.LESS_SELECTED),
    "precision": RateDefinition(Who.POSITIVE, Who.SELECTED, Direction.LESS_SELECTED),
    "accuracy": RateDefinition(Who.DECIDED_RIGHTLY, Who.EVERYONE, Direction.BETTER_SERVED),
}
MEANS = {
    "mean_prediction": MeanDefinition(
        "average {prediction}", Direction.MORE_SELECTED, needs_outcomes=False, weighs_errors=False
    ),
    "mean_outcome": MeanDefinition("average actual {outcome}", weighs_errors=False),
    "mean_residual": MeanDefinition("average of predicted less actual {outcome}", signed=True),
    "mean_absolute_error": MeanDefinition("average size of the error in {outcome}", verb="is off by"),
}
"""What is measured of amounts, in place of the rates."""
MEASURES: dict[str, RateDefinition | MeanDefinition] = {**RATES, **MEANS}
