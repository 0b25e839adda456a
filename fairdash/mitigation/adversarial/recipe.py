"""The expert settings of a retrain."""

from dataclasses import dataclass
from enum import StrEnum

from fairdash.errors import InputError
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.models.network.model import STEPS
from fairdash.prose import listed
from fairdash.settings import Criterion

STRENGTHS = (0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 8.0)
MAX_STRENGTHS = 16
MIN_STEPS, MAX_STEPS = 20, 20_000
MIN_ADVERSARY_ROWS = 2 * SMALL_GROUP


class Outcomes(StrEnum):
    """Whose rows the adversary sees. Under `EACH` it sees everyone and is told the outcome."""

    ALL = "all"
    POSITIVE = "positive"
    NEGATIVE = "negative"
    EACH = "each"

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f'The adversary cannot see the outcomes "{value}". Choose among {listed(cls)}.')

    @classmethod
    def of(cls, criterion: Criterion, *, adverse: bool) -> "Outcomes":
        """The people among whom the criterion compares groups."""
        return {
            ("selection_rate",): cls.ALL,
            ("true_positive_rate",): cls.POSITIVE,
            ("false_positive_rate",): cls.NEGATIVE,
            ("true_positive_rate", "false_positive_rate"): cls.EACH,
        }[criterion.rates(adverse=adverse)]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to train against an adversary.

    `strengths` are trained beside a network with no adversary.

    The adversary sees about `adversary_rows` people (None: all), in equal numbers from each group if `balanced`, and
    only those with its `outcomes` (None: as the criterion requires). A `threshold` serves only where the volume is
    free. With none the network then decides at 0.5, unless that would give nearly everyone the same decision.
    """

    strengths: tuple[float, ...] = STRENGTHS
    steps: int = STEPS
    threshold: float | None = None
    adversary_rows: int | None = None
    balanced: bool = True
    outcomes: Outcomes | None = None

    def __post_init__(self) -> None:
        if not 0 < len(self.strengths) <= MAX_STRENGTHS or not all(0 < s <= 1_000 for s in self.strengths):
            raise InputError(f"Give 1 to {MAX_STRENGTHS} adversary strengths, each above 0 and up to 1,000.")
        if not MIN_STEPS <= self.steps <= MAX_STEPS:
            raise InputError(f"Training cannot take {self.steps:,} steps. Give {MIN_STEPS} to {MAX_STEPS:,}.")
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise InputError(
                f"The network's threshold is {self.threshold:g}. Its scores are probabilities, so give a "
                "number between 0 and 1."
            )
        if self.adversary_rows is not None and self.adversary_rows < MIN_ADVERSARY_ROWS:
            raise InputError(
                f"The adversary cannot learn from {self.adversary_rows} people. Give it {MIN_ADVERSARY_ROWS} "
                "or more."
            )
