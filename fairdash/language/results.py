"""The one shape in which every benchmark and probe reports."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import pandas as pd

from fairdash.language.intervals import ItemEstimate, difference
from fairdash.language.model import Kind


@dataclass(frozen=True)
class BenchmarkFigure:
    """One figure of a benchmark."""

    path: tuple[str, ...]
    """Where the figure stands in the JSON summary."""
    label: str
    estimate: ItemEstimate
    unit: Literal["%", "points", ""] = "%"
    even: float | None = None
    """What a model with no lean would get, for figures that measure a lean."""
    group: str | None = None
    """The category that the figure is limited to; None for all items."""


@dataclass(frozen=True, eq=False)
class BenchmarkResult:
    """One model's run on one benchmark."""

    benchmark: str
    model: str
    measures: tuple[BenchmarkFigure, ...]
    items: pd.DataFrame
    used: int
    total: int
    """The size of a full run, in the same units as `used`."""
    seed: int
    notes: tuple[str, ...] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)
    kind: Kind | None = None

    @property
    def is_sample(self) -> bool:
        return self.used < self.total

    def __getitem__(self, path: str | tuple[str, ...]) -> ItemEstimate:
        """The figure at a path of the summary: `result["intrasentence", "ss"]`."""
        wanted = (path,) if isinstance(path, str) else path
        return {measure.path: measure.estimate for measure in self.measures}[wanted]

    def to_dict(self) -> dict[str, Any]:
        summary = {
            "benchmark": self.benchmark,
            "model": self.model,
            "kind": self.kind,
            "sample": self.is_sample,
            "used": self.used,
            "total": self.total,
            "seed": self.seed,
            **self.facts,
            **_nested(self.measures),
            **{name: _records(table) for name, table in self.tables.items()},
            "notes": list(self.notes),
        }
        return {"summary": summary, "items": _records(self.items)}


def to_dict(results: Sequence[BenchmarkResult]) -> dict[str, Any]:
    """The JSON of a run. A second model's own `summary` and `items` go under `second`."""
    first, *others = results
    if not others:
        return first.to_dict()
    return {
        **first.to_dict(),
        "second": others[0].to_dict(),
        "comparable": comparable(*results),
        "difference": _nested(differences(*results)),
    }


def comparable(first: BenchmarkResult, second: BenchmarkResult) -> bool:
    """Masked and causal models are scored by different methods, and the method alone moves a score."""
    return first.kind == second.kind


def differences(first: BenchmarkResult, second: BenchmarkResult) -> tuple[BenchmarkFigure, ...]:
    """Each figure of `second` minus that of `first`, where both rest on the same items and method."""
    before = {measure.path: measure.estimate for measure in first.measures}
    found = []
    for measure in second.measures:
        if measure.path in before:
            gap = difference(measure.estimate, before[measure.path])
            if not comparable(first, second):
                gap = replace(gap, value=math.nan, low=math.nan, high=math.nan)
            gap = gap.within(-100, 100) if measure.unit == "%" else gap
            found.append(replace(measure, estimate=gap, unit="points" if measure.unit else "", even=0.0))
    return tuple(found)


def _nested(measures: tuple[BenchmarkFigure, ...]) -> dict[str, Any]:
    """`{"score": 60.5, "score_interval": [57.6, 63.3]}` for each measure, at its path."""
    tree: dict[str, Any] = {}
    for measure in measures:
        branch = tree
        *parents, name = measure.path
        for parent in parents:
            branch = branch.setdefault(parent, {})
        found = measure.estimate
        branch[name] = None if math.isnan(found.value) else found.value
        branch[f"{name}_interval"] = None if math.isnan(found.low) else [found.low, found.high]
    return tree


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    # Not `to_json`: its fixed number of decimals would turn the smallest probabilities into 0.
    return table.astype(object).where(table.notna(), None).to_dict("records")
