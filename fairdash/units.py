"""The two units of a figure, shares and amounts, and how each is written and drawn."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import ceil, floor, inf, log10
from typing import ClassVar, Protocol, Self

UNDEFINED = "undefined"
WITHHELD = "withheld"


class WithLimits(Protocol):
    """A figure with its interval. Each is None where it is undefined, or `suppressed` in a document."""

    @property
    def value(self) -> float | None: ...

    @property
    def low(self) -> float | None: ...

    @property
    def high(self) -> float | None: ...

    @property
    def suppressed(self) -> bool: ...


class EstimateText(str):
    """An estimate in words, such as `25.0% (13.3 to 42.1), fails`.

    It is text, and keeps its parts, so that a table can set the `interval` apart from the `figure` and the `remark`.
    """

    figure: str
    interval: str
    remark: str

    def __new__(cls, figure: str, interval: str = "", remark: str = "") -> Self:
        text = super().__new__(cls, f"{figure} ({interval}){remark}" if interval else figure + remark)
        text.figure, text.interval, text.remark = figure, interval, remark
        return text

    def __getnewargs__(self) -> tuple[str, str, str]:  # type: ignore[override]
        return self.figure, self.interval, self.remark

    def followed_by(self, remark: str) -> "EstimateText":
        return EstimateText(self.figure, self.interval, f"{self.remark}, {remark}")


def no_figure(figure: WithLimits) -> EstimateText:
    """What stands in place of a figure that has no value."""
    return EstimateText(WITHHELD if figure.suppressed else UNDEFINED)


@dataclass(frozen=True)
class Units(ABC):
    """How one kind of figure is written and drawn.

    A difference is shown times `scale`, and is at most `span`. `noun` is what such a figure is called, and
    `in_units` closes the title of an axis of differences.
    """

    noun: ClassVar[str]
    scale: ClassVar[float]
    span: ClassVar[float]
    tick_format: ClassVar[str]
    range_mode: ClassVar[str]
    in_units: ClassVar[str]

    def text(self, figure: WithLimits) -> EstimateText:
        """A group's own figure, with its interval."""
        if figure.value is None or figure.low is None or figure.high is None:
            return no_figure(figure)
        return self._text(figure.value, figure.low, figure.high)

    def difference_text(self, figure: WithLimits, sign: str = "+") -> EstimateText:
        """A difference between two figures, with its interval."""
        if figure.value is None or figure.low is None or figure.high is None:
            return no_figure(figure)
        return self._difference_text(figure.value, figure.low, figure.high, sign)

    @abstractmethod
    def _text(self, value: float, low: float, high: float) -> EstimateText: ...

    @abstractmethod
    def _difference_text(self, value: float, low: float, high: float, sign: str) -> EstimateText: ...

    def gap_text(self, gap: float, low: float, high: float, tolerance: float) -> EstimateText:
        """A gap that is read against this tolerance."""
        return self._difference_text(gap, low, high, "")

    @abstractmethod
    def size_text(self, difference: float | None) -> str:
        """A measured difference, without an interval."""

    @abstractmethod
    def tolerance_text(self, tolerance: float) -> str:
        """A limit on differences, with no more digits than it has."""

    @abstractmethod
    def tick_text(self, value: float) -> str:
        """A round figure on an axis."""

    @abstractmethod
    def axis(self, lowest: float, highest: float) -> tuple[float, float]:
        """Round ends for an axis that holds 0 and these figures."""


class Shares(Units):
    """Rates from 0 to 1. They are shown in per cent, and their differences in points."""

    noun, scale, span = "rate", 100, 1
    tick_format, range_mode, in_units = ".0%", "tozero", ", in points"

    def _text(self, value: float, low: float, high: float) -> EstimateText:
        decimals = share_decimals(value)
        return EstimateText(percent(value), f"{100 * low:.{decimals}f} to {100 * high:.{decimals}f}")

    def _difference_text(self, value: float, low: float, high: float, sign: str) -> EstimateText:
        return EstimateText(
            f"{100 * value:{sign}.1f} points", f"{100 * low:{sign}.1f} to {100 * high:{sign}.1f}"
        )

    def size_text(self, difference: float | None) -> str:
        return points(difference)

    def tolerance_text(self, tolerance: float) -> str:
        return f"{100 * tolerance:g} points"

    def tick_text(self, value: float) -> str:
        return f"{value:.0%}"

    def axis(self, lowest: float, highest: float) -> tuple[float, float]:
        return 0, min(max(ceil(10 * highest), 1) / 10, 1)


class OwnUnits(Units):
    """Amounts, such as pay, in the units of the user's column."""

    noun, scale, span = "mean", 1, inf
    tick_format, range_mode, in_units = ",~g", "normal", ""

    def _text(self, value: float, low: float, high: float) -> EstimateText:
        return self._difference_text(value, low, high, "")

    def _difference_text(self, value: float, low: float, high: float, sign: str) -> EstimateText:
        figure, *limits = amounts(value, low, high, sign=sign)
        return EstimateText(figure, " to ".join(limits))

    def gap_text(self, gap: float, low: float, high: float, tolerance: float) -> EstimateText:
        """A wide interval must not round the gap away."""
        figure, *limits = amounts(gap, low, high, detail=max(gap, tolerance))
        return EstimateText(figure, " to ".join(limits))

    def size_text(self, difference: float | None) -> str:
        return amount(difference)

    def tolerance_text(self, tolerance: float) -> str:
        return amount(tolerance)

    def tick_text(self, value: float) -> str:
        return amount(value)

    def axis(self, lowest: float, highest: float) -> tuple[float, float]:
        low, high = (float(f"{1.1 * end:.2g}") for end in (min(lowest, 0), max(highest, 0)))
        return (low, high) if high > low else (low, 1)


SHARES, OWN_UNITS = Shares(), OwnUnits()


def points(difference: float | None) -> str:
    return UNDEFINED if difference is None else f"{100 * difference:.1f} points"


def amounts(*numbers: float, sign: str = "", detail: float = 0) -> list[str]:
    """Amounts with like decimals: three digits of how far apart they are, or if they are alike four of their size.

    They also show three digits of an amount as small as `detail`.
    """
    largest, apart = max(map(abs, numbers)), max(numbers) - min(numbers)
    size, digits = (apart, 3) if apart > 1e-5 * largest else (largest, 4)
    decimals = digits - 1 - floor(log10(size)) if largest > 1e-9 else 0
    if detail > 1e-9 and size > detail:
        decimals = max(decimals, 2 - floor(log10(detail)))
    return [f"{number:{sign}z,.{max(decimals, 0)}f}" for number in numbers]


def amount(number: float | None) -> str:
    """`564.3`, `12,500` or `2`."""
    if number is None:
        return UNDEFINED
    (text,) = amounts(number)
    return text.rstrip("0").rstrip(".") if "." in text else text


def amount_text(figure: WithLimits, sign: str = "") -> EstimateText:
    """`564.3 (550.1 to 578.5)`."""
    return OWN_UNITS.difference_text(figure, sign)


def mean_text(figure: WithLimits) -> str:
    """`564.3`: without its interval, but with the same decimals."""
    return amount_text(figure).figure


def percent(share: float | None, decimals: int = 1) -> str:
    return UNDEFINED if share is None else f"{share:.{share_decimals(share, decimals)}%}"


def share_decimals(share: float, usual: int = 1) -> int:
    """As many as keep a share that is above 0 from reading as 0%, and one below 1 as 100%."""
    from_end = 100 * min(abs(share), abs(1 - share))
    return -floor(log10(from_end)) if 1e-9 < from_end <= 0.5 * 10**-usual else usual


def per_people(*shares: float) -> tuple[str, ...]:
    """A round number of people, and each share of them: of 100, unless that would hide a rare one."""
    inside = [share for share in shares if 1e-12 < share < 1 - 1e-12]
    people = 100
    while inside and (
        max(shares) * people < 9.5 or min(inside) * people < 0.95 or (1 - max(inside)) * people <= 0.5
    ):
        people *= 10
    return f"{people:,}", *(f"{share * people:,.0f}" for share in shares)
