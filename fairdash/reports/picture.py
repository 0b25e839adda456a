"""A picture in rows, each with its name and its figure as real text beside a strip of boxes and dots.

Every format draws those two shapes in its own way, so names wrap, can be edited, and may be in any script.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from fairdash.charts.causes import Step, span_of
from fairdash.metrics.rates import Estimate

INK = "#3A414B"
"""For intervals. A dark page replaces it."""
INTERVALS = "Thin lines and brackets: 95% intervals."


@dataclass(frozen=True)
class Box:
    """A rectangle around the strip's middle line. Its edges and `height` are shares of the strip's own."""

    left: float
    right: float
    colour: str
    height: float = 0.8


@dataclass(frozen=True)
class Dot:
    """A circle, `at` a share of the strip's width."""

    at: float
    colour: str
    hollow: bool = False


@dataclass(frozen=True)
class Strip:
    """One row. The `note` follows its `label` in smaller type, and a screen shows the `detail` on hover."""

    name: str
    label: str
    boxes: tuple[Box, ...] = ()
    dots: tuple[Dot, ...] = ()
    note: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Picture:
    """Strips over one axis, with the labels of its `ends` and a `key` to the marks.

    Text or a table beside it has its figures, so formats without pictures leave it out.
    """

    title: str
    strips: tuple[Strip, ...]
    ends: tuple[str, str] = ("", "")
    key: str = INTERVALS


@dataclass(frozen=True)
class Axis:
    """The values at a strip's two ends."""

    low: float
    high: float

    def at(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def box(self, start: float, end: float, colour: str, height: float = 0.8) -> Box:
        return Box(self.at(min(start, end)), self.at(max(start, end)), colour, height)

    def interval(self, figure: Estimate) -> Box:
        return self.box(*figure.with_limits[1:], INK, 0.08)


def waterfall_picture(title: str, steps: Sequence[Step]) -> Picture:
    axis = Axis(*span_of(steps))

    def strip(step: Step) -> Strip:
        interval = axis.interval(Estimate(step.end, step.low, step.high))
        if step.start is None:
            return Strip(step.name, str(step.label), (interval,), (Dot(axis.at(step.end), step.colour),))
        return Strip(step.name, str(step.label), (axis.box(step.start, step.end, step.colour), interval))

    return Picture(
        title, tuple(map(strip, steps)), key=f"The bars lead from one group to the other. {INTERVALS}"
    )
