"""What a view is made of. The terminal, notebooks, pages and documents each render these same blocks.

All text is plain, and each renderer escapes it in its own way.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from fairdash.charts.theme import colour
from fairdash.metrics.rates import Rate
from fairdash.reports.figures import rate_text
from fairdash.reports.picture import Axis, Picture, Strip
from fairdash.units import EstimateText, Units

_NARROW_TABLE = 5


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

    @property
    def rows(self) -> list[list[str]]:
        """With the headings first. In a wide table each interval has a line of its own."""
        rows = [list(self.shown.columns), *self.shown.to_numpy().tolist()]
        if len(rows[0]) <= _NARROW_TABLE:
            return [list(map(str, row)) for row in rows]
        return [["\n".join(split_interval(cell)).rstrip() for cell in row] for row in rows]

    @property
    def widths(self) -> list[int]:
        """Each column's share of a page: for its longest line up to a limit, and for its heading's longest word."""
        parts = (
            [*heading.split(), *"\n".join(cells).splitlines()]
            for heading, *cells in zip(*self.rows, strict=True)
        )
        return [4 + min(max(map(len, texts), default=0), 26) for texts in parts]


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
    def picture(self) -> Picture:
        """Its axis holds 0 and every interval."""
        limits = [
            0.0,
            *(end for bar in self.bars for end in (bar.rate.low, bar.rate.high) if end is not None),
        ]
        axis = Axis(*self.units.axis(min(limits), max(limits)))

        def strip(bar: Bar) -> Strip:
            if bar.rate.value is None:
                return Strip(bar.name, str(bar.label))
            return Strip(
                bar.name, bar.label, (axis.box(0, bar.rate.value, bar.colour), axis.interval(bar.rate))
            )

        ends = self.units.tick_text(axis.low), self.units.tick_text(axis.high)
        return Picture(self.title, tuple(map(strip, self.bars)), ends)

    @property
    def table(self) -> Table:
        title = f"{self.units.noun.capitalize()} (95% interval) and people"
        shown = [{"Group": bar.name, title: bar.label} for bar in self.bars]
        numbers = [{"group": bar.name, "people": bar.rate.of, **bar.rate.to_dict()} for bar in self.bars]
        return Table(self.title, pd.DataFrame(shown), pd.DataFrame(numbers))


@dataclass(frozen=True)
class Card:
    """One option under a plain `title`, with its technical name as the `subtitle`, and a few named `lines`."""

    title: str
    subtitle: str
    lines: dict[str, str]


@dataclass(frozen=True)
class Cards:
    """Options side by side. Formats that cannot lay them out take the `table`."""

    title: str
    cards: tuple[Card, ...]

    @property
    def table(self) -> Table:
        rows = [{"Option": card.title, "Technical name": card.subtitle, **card.lines} for card in self.cards]
        return Table(self.title, pd.DataFrame(rows))


TextBlock = Text | Bullets | Facts | Table
Block = TextBlock | Chart | Picture | Cards


def without_pictures(blocks: Iterable[Block]) -> Iterator[TextBlock]:
    """For a renderer that has only text. Cards, and a chart that no table repeats, become tables."""
    for block in blocks:
        if isinstance(block, Cards) or (isinstance(block, Chart) and not block.repeats):
            yield block.table
        elif not isinstance(block, Chart | Picture):
            yield block


def with_pictures(blocks: Iterable[Block]) -> Iterator[TextBlock | Picture | Cards]:
    """For a renderer that draws."""
    return (block.picture if isinstance(block, Chart) else block for block in blocks)


def split_interval(cell: object) -> tuple[str, str]:
    """A cell's figure and its interval, which is set on a line of its own."""
    if isinstance(cell, EstimateText) and cell.interval:
        return cell.figure + cell.remark, f"({cell.interval})"
    return str(cell), ""
