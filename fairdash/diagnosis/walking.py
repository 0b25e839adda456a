"""Walking from one person to another, one input at a time, and noting what each step does to the model's answer.

Averaged over random orders of the inputs, an input's step is its Shapley value (Štrumbelj and Kononenko 2014).
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import columns_read
from fairdash.data.dataset import Dataset
from fairdash.diagnosis.live import rescore
from fairdash.errors import InputError

MOST_INPUTS = 1_000
"""A walk scores a row of all the inputs for each input, so its cost grows with their square."""
_CELLS_AT_ONCE, _LEAST_ROWS_AT_ONCE = 2_000_000, 20_000
"""A batch has a fixed cost for each column, so that of a wide table must not be short."""
_ROUNDING = 1e-6
"""A model's last digits can vary with a row's place in the batch. A step under this share of the spread is none."""


@dataclass(frozen=True)
class ModelInput:
    """One thing that a model is told of a person: a column, or the 0/1 `columns` that were joined into one."""

    name: str
    columns: tuple[str, ...]

    def codes(self, frame: pd.DataFrame) -> np.ndarray:
        """A number for each row, which rows with the same value share."""
        return frame.groupby(list(self.columns), dropna=False, sort=False, observed=True).ngroup().to_numpy()


def model_inputs(analysis: Analysis) -> tuple[ModelInput, ...]:
    if analysis.model is None:
        raise InputError("This needs a model to ask, but the table holds only its scores or decisions.")
    joins = analysis.settings.one_hot
    joined_into = {part: name for name, parts in joins.items() for part in parts}
    names = dict.fromkeys(joined_into.get(name, name) for name in columns_read(analysis, analysis.model))
    return tuple(ModelInput(name, (name, *joins.get(name, ()))) for name in names)


def mixed(
    analysis: Analysis, data: Dataset, rows: np.ndarray, donors: Mapping[ModelInput, np.ndarray]
) -> Dataset:
    """These rows with each input taken from its donors' rows, and with the scores that the model then gives."""
    people = data.take(rows)
    frame = people.frame.copy(deep=False)
    for one, donor in donors.items():
        for name in one.columns:
            frame[name] = data.frame[name].array.take(donor)
        if one.name == analysis.settings.label and data.outcome is not None:
            people = replace(people, outcome=data.outcome.take(donor))
    return replace(people, frame=frame).with_scores(*rescore(analysis, frame))


def batches(data: Dataset, rows: int) -> Iterator[slice]:
    """So many `rows` to mix, in parts that bound the memory."""
    size = max(_CELLS_AT_ONCE // data.frame.shape[1], _LEAST_ROWS_AT_ONCE)
    return (slice(first, first + size) for first in range(0, rows, size))


def walk(
    analysis: Analysis,
    data: Dataset,
    inputs: Sequence[ModelInput],
    pairs: tuple[np.ndarray, np.ndarray],
    figure: Callable[[Dataset], np.ndarray],
    random: np.random.Generator,
) -> np.ndarray:
    """By pair and input, the step in the `figure` on the way from the pair's first row to its second.

    The model is not asked about an input in which the two are alike.
    """
    if len(inputs) > MOST_INPUTS:
        raise InputError(
            f"The model reads {len(inputs):,} features, and its results can be split among {MOST_INPUTS:,} at most. "
            "Use a model with fewer features."
        )
    starts, ends = pairs
    differs = np.column_stack(
        [codes[starts] != codes[ends] for codes in (one.codes(data.frame) for one in inputs)]
    )
    order = random.random(differs.shape).argsort(axis=1)
    turns = order.argsort(axis=1)
    pair, turn = np.nonzero(np.take_along_axis(differs, order, axis=1))

    after = np.empty(len(pair))
    for now in batches(data, len(pair)):
        start, end, taken = starts[pair[now]], ends[pair[now]], turns[pair[now]] <= turn[now, None]
        donors = {one: np.where(taken[:, place], end, start) for place, one in enumerate(inputs)}
        after[now] = figure(mixed(analysis, data, start, donors))

    own = figure(data)
    is_first = np.diff(pair, prepend=-1) > 0
    change = after - np.where(is_first, own[starts[pair]], np.roll(after, 1))
    steps = np.zeros(differs.shape)
    steps[pair, order[pair, turn]] = np.where(np.abs(change) > _ROUNDING * np.ptp(own), change, 0)
    return steps
