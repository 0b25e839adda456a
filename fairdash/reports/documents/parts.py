"""What a report is made of. All text is plain; each format escapes it in its own way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, Literal

import pandas as pd

from fairdash.analysis.saved import Saved
from fairdash.charts.theme import colour
from fairdash.metrics.rates import Mean, Rate
from fairdash.reports.figures import amount, rate_text

_WITH_INTERVAL = re.compile(r"(.*) (\([-+\d.,]+ to [-+\d.,]+\))(.*)")


def split_interval(cell: object) -> tuple[str, str]:
    """A cell's figure and its interval, which is set on a line of its own."""
    found = _WITH_INTERVAL.fullmatch(str(cell))
    return (found[1] + found[3], found[2]) if found else (str(cell), "")


@dataclass(frozen=True)
class Text:
    text: str
    tone: Literal["plain", "lead", "note", "heading", "unanswered"] = "plain"


@dataclass(frozen=True)
class Bullets:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Facts:
    """Names and their values."""

    rows: dict[str, str]


@dataclass(frozen=True, eq=False)
class Table:
    """`shown` is text for reading. `numbers` is the same for a spreadsheet, where that differs."""

    title: str
    shown: pd.DataFrame
    numbers: pd.DataFrame | None = None

    @property
    def sheet(self) -> pd.DataFrame:
        return self.shown if self.numbers is None else self.numbers


@dataclass(frozen=True)
class Bar:
    name: str
    rate: Rate
    colour: str

    @property
    def label(self) -> str:
        if self.rate.suppressed:
            return rate_text(self.rate)
        people = (
            f", {self.rate.of:,.0f} people" if isinstance(self.rate, Mean) else f" of {self.rate.of:,.0f}"
        )
        return rate_text(self.rate) + people * bool(self.rate.of)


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
    def numeric(self) -> bool:
        return any(isinstance(bar.rate, Mean) for bar in self.bars)

    @property
    def ends(self) -> tuple[float, float]:
        """Of the axis, which holds 0 and every interval. For rates it runs to the next tenth."""
        limits = [0.0, *(limit or 0 for bar in self.bars for limit in (bar.rate.low, bar.rate.high))]
        if self.numeric:
            low, high = (float(f"{1.1 * end:.2g}") for end in (min(limits), max(limits)))
            return low, high if high > low else 1
        return 0, max(ceil(10 * max(limits)), 1) / 10

    @property
    def end_labels(self) -> list[str]:
        return [amount(end) if self.numeric else f"{end:.0%}" for end in self.ends]

    def across(self, value: float, start: float | None = None) -> str:
        """How far along the axis `value` lies from `start`, which by default is the axis's own."""
        low, high = self.ends
        return f"{100 * abs(value - (low if start is None else start)) / (high - low):.2f}%"

    @property
    def table(self) -> Table:
        title = f"{'Mean' if self.numeric else 'Rate'} (95% interval) and people"
        shown = [{"Group": bar.name, title: bar.label} for bar in self.bars]
        numbers = [{"group": bar.name, "people": bar.rate.of, **bar.rate.to_dict()} for bar in self.bars]
        return Table(self.title, pd.DataFrame(shown), pd.DataFrame(numbers))


@dataclass(frozen=True)
class Mark:
    name: str
    gap: float
    value: float
    colour: str


@dataclass(frozen=True)
class TradeOff:
    """A `curve` of gaps, in points, and values. `ends` labels the lowest and highest value.

    A table has its figures, so formats without pictures leave it out.
    """

    title: str
    curve: tuple[tuple[float, float], ...]
    marks: tuple[Mark, ...]
    tolerance: float
    ends: dict[float, str]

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


Block = Text | Bullets | Facts | Table | Chart | TradeOff


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]

    def without_pictures(self) -> Iterator[Text | Bullets | Facts | Table]:
        for block in self.blocks:
            if not isinstance(block, Chart | TradeOff):
                yield block
            elif isinstance(block, Chart) and not block.repeats:
                yield block.table


@dataclass(frozen=True)
class Document:
    """`saved` is the analysis behind it, `results` its figures as data, and `metadata` is for Hugging Face.

    A public document's record has only the settings that are `recorded`, and no trial. `warnings` are for its author.
    """

    kind: str
    title: str
    subtitle: str
    sections: tuple[Section, ...]
    saved: Saved
    results: dict[str, Any]
    metadata: dict[str, Any] = field(default_factory=dict)
    recorded: frozenset[str] | None = None
    warnings: tuple[str, ...] = ()

    @property
    def with_settings(self) -> bool:
        """A brief is for readers to whom raw settings say nothing."""
        return self.kind != "brief"
