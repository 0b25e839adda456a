"""What a lesson is made of. It describes a screen in plain data, and the dashboard draws that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from fairdash.analysis.analysis import Analysis
from fairdash.language.comparison import SentenceTrial
from fairdash.metrics.rates import Estimate


@dataclass(frozen=True)
class Control:
    """One thing that a student can change in a lesson.

    `options` maps each value to its label. The control is offered `when` others have these values.
    """

    key: str
    label: str
    options: Mapping[Any, str]
    default: Any
    slider: bool = False
    when: Mapping[str, Any] = field(default_factory=dict)

    def applies(self, values: Mapping[str, Any]) -> bool:
        return all(values[key] == value for key, value in self.when.items())


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """Answering moves the controls to `shown_at`, where the picture settles the question."""

    question: str
    options: tuple[str, ...]
    answer: str
    shown_at: Mapping[str, Any]


@dataclass(frozen=True)
class Row:
    """One share for each group, drawn as 100 dots. A `tag` singles the row out."""

    title: str
    shares: tuple[Estimate, ...]
    tag: str = ""


@dataclass(frozen=True)
class Dots:
    """A lesson's picture of people as dots."""

    groups: tuple[str, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True, eq=False)
class Plot:
    """A lesson's picture as a chart."""

    figure: go.Figure
    alt: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    """The lesson at one position of its controls. `slip` corrects a common mistake.

    `situation` is what the dashboard's `page` opens on: an analysis, or two sentences for a language model.
    `tab` is the title of the tab that has the scene's figures.
    """

    picture: Dots | Plot
    takeaway: str
    situation: Analysis | SentenceTrial
    page: str
    tab: str | None = None
    table: pd.DataFrame | None = None
    slip: str = ""


@dataclass(frozen=True)
class SlowStep:
    """Something too slow for a control, such as training. `run` takes `progress`, and runs in the background.

    If it is `needed`, it starts by itself and the lesson waits for it. Otherwise `label` is its button.
    """

    run: Callable[..., Any]
    label: str
    needed: bool


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """A question, a prediction and a scene to play with.

    `show` takes each control's value by its key, and the `result` of any work (None until it is done).

    `formulas` maps a sentence to its LaTeX, and `data` says what the lesson is measured on. `adapt` makes the same
    lesson on another analysis, or raises InputError with what that analysis lacks.
    """

    number: int
    title: str
    question: str
    prediction: Prediction
    controls: tuple[Control, ...]
    show: Callable[..., Scene]
    formulas: Mapping[str, str]
    data: str
    work: SlowStep | None = None
    adapt: "Callable[[Analysis], Lesson] | None" = None

    @property
    def defaults(self) -> dict[str, Any]:
        return {control.key: control.default for control in self.controls}

    def address(self, values: Mapping[str, Any]) -> dict[str, str]:
        """The controls that were moved, for a link."""
        return {key: _spelled(values[key]) for key, usual in self.defaults.items() if values[key] != usual}

    def values_at(self, address: Mapping[str, str]) -> dict[str, Any]:
        """Every control's value. One that the address leaves out, or puts where it cannot be, is at its default."""
        return {
            control.key: next(
                (one for one in control.options if _spelled(one) == address.get(control.key)), control.default
            )
            for control in self.controls
        }

    def scene(self, values: Mapping[str, Any], result: Any = None) -> Scene:
        return self.show(**self.defaults | dict(values), **({"result": result} if self.work else {}))


def _spelled(value: Any) -> str:
    return "-".join(map(_spelled, value)) if isinstance(value, tuple) else str(value).lower()
