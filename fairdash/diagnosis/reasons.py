"""Why one person got their result, and which small changes would reverse their decision."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import attributes_among
from fairdash.data.dataset import Dataset
from fairdash.data.guessing import protected_columns
from fairdash.data.splits import Split
from fairdash.data.suspects import looks_like_id
from fairdash.diagnosis.levels import amounts_of
from fairdash.diagnosis.people import at_most
from fairdash.diagnosis.person import PersonResult, distances, value_at
from fairdash.diagnosis.walking import ModelInput, batches, mixed, model_inputs, walk
from fairdash.metrics.decisions import chances

MOST_CHANGES = 3
_COMPARED_PEOPLE, _MOST_VALUES = 1_000, 200
_PAIRED_INPUTS, _PAIRED_VALUES = 6, 12


@dataclass(frozen=True)
class Reason:
    """How far one input's `value` moves the person's score from the average score."""

    name: str
    value: object
    effect: float


@dataclass(frozen=True)
class Reversal:
    """New `values` with which the model decides the other way, and the `result` that it then gives."""

    values: dict[str, object]
    result: PersonResult


def reasons_for(analysis: Analysis, position: int) -> tuple[Reason, ...]:
    """The Shapley values of the person's score against up to 1,000 people, the largest first."""
    all_rows, inputs = analysis.scoring.all_rows, model_inputs(analysis)
    seed = Split.SAMPLE.seed(analysis.settings.seed)
    others = at_most(all_rows, _COMPARED_PEOPLE, seed)
    data = all_rows.take(np.r_[all_rows.frame.index.get_indexer(others.frame.index), position])
    starts = np.tile(np.arange(len(others)), max(_COMPARED_PEOPLE // len(others), 1))
    pairs = starts, np.full(len(starts), len(others))
    steps = walk(
        analysis, data, inputs, pairs, lambda people: np.asarray(people.scores), np.random.default_rng(seed)
    )
    effects = np.average(steps, axis=0, weights=others.mass[starts]).tolist()
    found = (
        Reason(one.name, value_at(all_rows.frame[one.name], position), effect)
        for one, effect in zip(inputs, effects, strict=True)
    )
    return tuple(sorted(found, key=lambda reason: -abs(reason.effect)))


def changeable_inputs(analysis: Analysis) -> tuple[ModelInput, ...]:
    """Neither ids, nor protected attributes, audited or not, nor columns that restate one."""
    inputs, frame = model_inputs(analysis), analysis.scoring.all_rows.frame
    columns = tuple(name for one in inputs for name in one.columns)
    protected = {*attributes_among(analysis, columns), *protected_columns(list(columns))}
    return tuple(
        one for one in inputs if protected.isdisjoint(one.columns) and not looks_like_id(frame[one.name])
    )


@dataclass(frozen=True, eq=False)
class _Trial:
    """The person with some inputs taken from `donors`' rows. `size` adds up how far the values move."""

    donors: dict[ModelInput, int]
    size: float
    result: PersonResult


def changes_for(analysis: Analysis, position: int) -> tuple[Reversal, ...]:
    """The smallest changes of one input and, if there are too few, of two. Each was put to the model."""
    analysis.task.require_decisions("Reversing a decision")
    data = analysis.scoring.all_rows
    was_selected = chances(data.take(np.array([position])), analysis.policy)[0] >= 0.5
    inputs = [one for one in changeable_inputs(analysis) if one.name not in analysis.settings.fixed]

    def reversing(trials: list[_Trial]) -> list[_Trial]:
        """The smallest for each set of inputs."""
        smallest: dict[tuple[ModelInput, ...], _Trial] = {}
        for trial in sorted(trials, key=lambda trial: trial.size):
            if trial.result.chance == (not was_selected):
                smallest.setdefault(tuple(trial.donors), trial)
        return list(smallest.values())

    singles = _tried(analysis, position, [edit for one in inputs for edit in _edits(data, position, one)])
    found = reversing(singles)
    if len(found) < MOST_CHANGES:
        enough = {one for trial in found for one in trial.donors}
        rest = [trial for trial in singles if enough.isdisjoint(trial.donors)]
        found += reversing(_tried(analysis, position, _paired(rest, upward=not was_selected)))
    return tuple(
        Reversal(
            {one.name: value_at(data.frame[one.name], row) for one, row in trial.donors.items()}, trial.result
        )
        for trial in found[:MOST_CHANGES]
    )


_Edit = tuple[dict[ModelInput, int], float]


def _edits(data: Dataset, position: int, one: ModelInput) -> list[_Edit]:
    """Other values in the table: the commonest of a text, and of a number the nearest and others up to its ends."""
    values, codes = data.frame[one.name], one.codes(data.frame)
    _, rows, counts = np.unique(codes, return_index=True, return_counts=True)
    usable = values.iloc[rows].notna().to_numpy() & (codes[rows] != codes[position])
    rows, counts, apart = rows[usable], counts[usable], distances(values, position, data.mass, most=np.inf)
    if (amounts := amounts_of(values)) is None:
        rows = rows[np.argsort(-counts, kind="stable")[:_MOST_VALUES]]
    else:
        rows = rows[np.argsort(apart[rows], kind="stable")]
        rows = rows[~np.isnan(amounts[rows])]
        if len(rows) > _MOST_VALUES:
            rows = rows[np.unique(np.geomspace(1, len(rows), _MOST_VALUES).astype(int)) - 1]
    return [({one: row}, float(apart[row])) for row in rows.tolist()]


def _tried(analysis: Analysis, position: int, edits: list[_Edit]) -> list[_Trial]:
    parts = batches(analysis.scoring.all_rows, len(edits))
    return [trial for part in parts for trial in _tried_at_once(analysis, position, edits[part])]


def _tried_at_once(analysis: Analysis, position: int, edits: list[_Edit]) -> list[_Trial]:
    inputs = dict.fromkeys(one for donors, _ in edits for one in donors)
    donors = {one: np.array([edit.get(one, position) for edit, _ in edits]) for one in inputs}
    people = mixed(analysis, analysis.scoring.all_rows, np.full(len(edits), position), donors)
    results = map(PersonResult, np.asarray(people.scores).tolist(), chances(people, analysis.policy).tolist())
    return [_Trial(*edit, result) for edit, result in zip(edits, results, strict=True)]


def _paired(singles: list[_Trial], *, upward: bool) -> list[_Edit]:
    """Pairs of the inputs that move the score furthest, each with values that do more than any nearer one."""

    def gain(trial: _Trial) -> float:
        return trial.result.score if upward else -trial.result.score

    ladders: dict[tuple[ModelInput, ...], list[_Trial]] = {}
    for trial in sorted(singles, key=lambda trial: (trial.size, -gain(trial))):
        ladder = ladders.setdefault(tuple(trial.donors), [])
        if not ladder or gain(trial) > gain(ladder[-1]):
            ladder.append(trial)
    furthest = sorted(ladders.values(), key=lambda ladder: -gain(ladder[-1]))[:_PAIRED_INPUTS]
    rungs = [
        [ladder[rung] for rung in np.unique(np.linspace(0, len(ladder) - 1, _PAIRED_VALUES).astype(int))]
        for ladder in furthest
    ]
    return [
        (first.donors | second.donors, first.size + second.size)
        for ladders_of_two in combinations(rungs, 2)
        for first, second in product(*ladders_of_two)
    ]
