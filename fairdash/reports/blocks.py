"""What a view is made of. The terminal, notebooks, pages and documents each render these same blocks.

All text is plain, and each renderer escapes it in its own way.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from fairdash.charts.causes import Step, span_of
from fairdash.charts.theme import colour
from fairdash.metrics.rates import Rate
from fairdash.reports.figures import rate_text
from fairdash.units import EstimateText, Units


@dataclass(frozen=True)
class Text:
    """A paragraph or a heading. A "lead" is the sentence that stands out."""

    text: str
    tone: Literal["plain", "lead", "note", "heading", "unanswered"] = "plain"


@dataclass(frozen=True)
class Bullets:
    """A list of sentences. A terminal closes each `Note` among them with its flags."""

    lines: tuple[str, ...]


@dataclass(frozen=True)
class Facts:
    """Names and their values."""

    rows: dict[str, str]

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(f"{name}: {value}" for name, value in self.rows.items())


@dataclass(frozen=True, eq=False)
class Table:
    """A titled table. `shown` is for reading, and `numbers` is the same for a spreadsheet, where that differs."""

    title: str
    shown: pd.DataFrame
    numbers: pd.DataFrame | None = None

    @property
    def sheet(self) -> pd.DataFrame:
        return self.shown if self.numbers is None else self.numbers


@dataclass(frozen=True)
class Bar:
    """One group's rate or mean in a chart."""

    name: str
    rate: Rate
    colour: str

    @property
    def label(self) -> str:
        text = rate_text(self.rate)
        return text if self.rate.suppressed or not self.rate.of else text + self.rate.base_text


@dataclass(frozen=True)
class Chart:
    """A rate or a mean for each group. Formats without pictures leave it out, unless no table `repeats` it."""

    title: str
    bars: tuple[Bar, ...]
    repeats: bool = True

    @classmethod
    def of(cls, title: str, names: Sequence[str], rates: Sequence[Rate]) -> "Chart":
        return cls(title, tuple(map(Bar, names, rates, map(colour, range(len(names))))))

    @property
    def units(self) -> Units:
        return self.bars[0].rate.units

    @property
    def ends(self) -> tuple[float, float]:
        """Of the axis, which holds 0 and every interval."""
        limits = [
            0.0,
            *(end for bar in self.bars for end in (bar.rate.low, bar.rate.high) if end is not None),
        ]
        return self.units.axis(min(limits), max(limits))

    @property
    def end_labels(self) -> list[str]:
        return list(map(self.units.tick_text, self.ends))

    def across(self, value: float, start: float | None = None) -> str:
        return _across(self.ends, value, start)

    @property
    def table(self) -> Table:
        title = f"{self.units.noun.capitalize()} (95% interval) and people"
        shown = [{"Group": bar.name, title: bar.label} for bar in self.bars]
        numbers = [{"group": bar.name, "people": bar.rate.of, **bar.rate.to_dict()} for bar in self.bars]
        return Table(self.title, pd.DataFrame(shown), pd.DataFrame(numbers))


@dataclass(frozen=True)
class Mark:
    """One option in a trade-off."""

    name: str
    gap: float
    value: float
    colour: str


@dataclass(frozen=True)
class TradeOff:
    """Options on a `curve` of gaps, in points, and values, whose axes are `of_gap` and `of_value`.

    `ends` labels the lowest and highest value. A table has its figures, so formats without pictures leave it out.
    """

    of_value: str
    of_gap: str
    curve: tuple[tuple[float, float], ...]
    marks: tuple[Mark, ...]
    tolerance: float
    ends: dict[float, str]

    @property
    def title(self) -> str:
        return f"{self.of_value} against the {self.of_gap}"

    @property
    def widest(self) -> float:
        """The end of the axis of gaps: the next multiple of 5."""
        gaps = (*(gap for gap, _ in self.curve), *(mark.gap for mark in self.marks), self.tolerance)
        return 5 * (max(gaps) // 5 + 1)

    def across(self, gap: float) -> str:
        return f"{100 * gap / self.widest:.2f}%"

    def down(self, value: float) -> str:
        low, high = min(self.ends), max(self.ends)
        return f"{90 - 80 * (value - low) / (high - low) if high > low else 50:.2f}%"


@dataclass(frozen=True)
class Steps:
    """A waterfall. A table has its figures, so formats without pictures leave it out."""

    title: str
    steps: tuple[Step, ...]

    def across(self, value: float, start: float | None = None) -> str:
        return _across(span_of(self.steps), value, start)


def _across(axis: tuple[float, float], value: float, start: float | None) -> str:
    """How far along the axis `value` lies from `start`, which by default is the axis's own."""
    low, high = axis
    return f"{100 * abs(value - (low if start is None else start)) / (high - low):.2f}%"


Block = Text | Bullets | Facts | Table | Chart | TradeOff | Steps


def without_pictures(blocks: Iterable[Block]) -> Iterator[Text | Bullets | Facts | Table]:
    """For a renderer that has only text. A chart that no table repeats becomes one."""
    for block in blocks:
        if not isinstance(block, Chart | TradeOff | Steps):
            yield block
        elif isinstance(block, Chart) and not block.repeats:
            yield block.table


def split_interval(cell: object) -> tuple[str, str]:
    """A cell's figure and its interval, which is set on a line of its own."""
    if isinstance(cell, EstimateText) and cell.interval:
        return cell.figure + cell.remark, f"({cell.interval})"
    return str(cell), ""
