"""For each feature: how much it reveals the group, how much the model relies on it, and the gap that goes with it."""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.leaks import repeats
from fairdash.data.splits import Split
from fairdash.diagnosis.levels import Levels, levels_of
from fairdash.diagnosis.live import input_columns, rescore
from fairdash.diagnosis.people import at_most
from fairdash.diagnosis.proxies import MOST_ROWS, GroupGuesser
from fairdash.metrics.amounts import averaged, sums_by
from fairdash.metrics.decisions import chances
from fairdash.metrics.intervals import ALPHA, wilson
from fairdash.metrics.measures import GroupMeans
from fairdash.metrics.rates import Estimate, shown_means
from fairdash.rates import RATES, Who
from fairdash.settings import Criterion
from fairdash.task import AMOUNTS
from fairdash.units import Units

SHUFFLED_ROWS = 3_000
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class FeatureRole:
    """One feature's part in revealing the group and in the decisions.

    `reliance` is the share of decisions that change when the feature is shuffled; None without a model.

    For amounts it is how far they change, on average. `gap` is the part of the explained gap that goes with the
    feature: an association, not a cause.
    """

    feature: str
    reveals: Estimate
    reliance: Estimate | None
    gap: Estimate | None


@dataclass(frozen=True)
class ExplainedGap:
    """The difference in `rate` between the clearest pair of groups, of which a chosen reference is one."""

    rate: str
    higher: str
    lower: str
    size: float
    units: Units


@dataclass(frozen=True)
class ProxyFindings:
    """What the features reveal of the group.

    `features` has the most revealing first. `read_directly` are protected columns that the model is given.
    """

    together: Estimate
    features: tuple[FeatureRole, ...]
    read_directly: tuple[str, ...]
    explained: ExplainedGap | None
    sampled: bool


def proxy_candidates(analysis: Analysis) -> tuple[str, ...]:
    """The model's inputs, apart from the protected attributes themselves.

    No model trained here learns from a copy of an attribute, but whatever gave a column of scores may have.
    """
    data, protected = analysis.usable_rows, analysis.settings.protected
    attributes = [data.frame[name] for name in protected if name in data.frame and analysis.model is None]
    copies = (name for name in data.withheld if any(repeats(data.frame[name], one) for one in attributes))
    return tuple(name for name in (*input_columns(analysis), *copies) if name not in protected)


def find_proxies(analysis: Analysis, criterion: Criterion) -> ProxyFindings:
    """Study each feature, against the surest difference in this criterion's rates."""
    seed, names = analysis.settings.seed, proxy_candidates(analysis)
    data = replace(analysis.usable_rows, features=names)
    guesser = GroupGuesser.of(data, seed=seed)
    relied = reliance(analysis, names) if analysis.model else {}
    explained, parts = gap_by_feature(analysis, criterion, names)
    return ProxyFindings(
        together=guesser.together(),
        features=tuple(
            FeatureRole(p.feature, p.reveals, relied.get(p.feature), parts.get(p.feature))
            for p in guesser.ranked()
        ),
        read_directly=tuple(name for name in input_columns(analysis) if name not in names),
        explained=explained,
        sampled=len(data) > MOST_ROWS,
    )


def reliance(analysis: Analysis, features: tuple[str, ...]) -> dict[str, Estimate]:
    """The share of decisions that change when a person is given a random other person's value."""
    random = np.random.default_rng(analysis.settings.seed)
    people = at_most(analysis.audited_rows, SHUFFLED_ROWS, Split.SAMPLE.seed(analysis.settings.seed))
    size = min(people.mass.sum() ** 2 / people.squared_mass.sum(), SHUFFLED_ROWS)
    # Each row of a small table gets several other people's values, so that the draw adds little noise.
    asked = people.take(np.tile(np.arange(len(people)), max(round(SHUFFLED_ROWS / len(people)), 1)))
    donors = random.choice(len(people), len(asked), p=people.mass / people.mass.sum())
    before = chances(asked, analysis.policy)
    found: dict[str, Estimate] = {}
    # Several features go to the model in one call, since a call can cost more than its rows.
    step = max(_CELLS_AT_ONCE // asked.frame.size, 1)
    for names in (features[start : start + step] for start in range(0, len(features), step)):
        frames = [asked.frame.assign(**{name: people.frame[name].array.take(donors)}) for name in names]
        repeated = asked.without_columns().take(np.tile(np.arange(len(asked)), len(names)))
        decided = chances(repeated.with_scores(*rescore(analysis, pd.concat(frames))), analysis.policy)
        for name, after in zip(names, np.split(decided, len(names)), strict=True):
            if analysis.task == AMOUNTS:
                moved = np.abs(after - before).reshape(-1, len(people)).mean(axis=0)
                found[name] = shown_means(
                    GroupMeans(sums_by(people, moved, np.zeros(len(people), dtype=int), 1))
                )[0]
                continue
            share = np.average(np.abs(after - before), weights=asked.mass)
            found[name] = Estimate(float(share), *map(float, wilson(share, np.array(size))))
    return found


def gap_by_feature(
    analysis: Analysis, criterion: Criterion, features: tuple[str, ...]
) -> tuple[ExplainedGap | None, dict[str, Estimate]]:
    """The criterion's surest difference, and how much of it each feature alone would lead one to expect."""
    audit = analysis.audit
    data = analysis.audited_rows if criterion.definition.needs_outcomes else analysis.result.decided_rows
    if (clearest := audit.criteria[criterion].clearest) is None:
        return None, {}
    rate, higher, lower = clearest
    high, low = (data.groups.names.index(name) for name in (higher, lower))
    rows = np.isin(data.groups.codes, (high, low))
    if audit.task == AMOUNTS:
        values = averaged(data)[rate]
    else:
        values = chances(data, analysis.policy)
        if RATES[rate].among != Who.EVERYONE:
            rows &= data.labels == (RATES[rate].among == Who.POSITIVE)
    assert values is not None
    pair = data.with_scores(values).take(rows)
    size = (audit.groups[high].rates[rate].value or 0) - (audit.groups[low].rates[rate].value or 0)
    parts = {name: _expected_gap(pair, name, pair.groups.codes == high) for name in features}
    return ExplainedGap(rate, higher, lower, size, audit.task.units), parts


def _expected_gap(pair: Dataset, feature: str, higher: np.ndarray) -> Estimate:
    """The gap there would be if everyone had the average decision of the people at their level of the feature.

    The interval comes from each person's influence on that figure.
    """
    assert pair.scores is not None
    mass = pair.mass
    # Few people per level would let a level's average stand in for their own decisions.
    levels = levels_of(pair.frame[feature], mass, most=int(np.clip(pair.people**0.5 / 4, 2, 50)))
    contrast = np.where(higher, 1 / mass[higher].sum(), -1 / mass[~higher].sum())
    average, lean = (_level_average(pair, levels, each) for each in (pair.scores, contrast))
    centre = np.where(higher, *(np.average(average[side], weights=mass[side]) for side in (higher, ~higher)))
    influence = contrast * (average - centre) + lean * (pair.scores - average)
    value = float(mass @ (contrast * average))
    half = NormalDist().inv_cdf(1 - ALPHA / 2) * float(pair.squared_mass @ influence**2) ** 0.5
    span = pair.task.units.span
    return Estimate(value, max(value - half, -span), min(value + half, span))


def _level_average(data: Dataset, levels: Levels, values: np.ndarray) -> np.ndarray:
    """The average at each row's level or, where levels lump values, among the other people with the row's value."""
    mass = data.mass
    average = (
        np.bincount(levels.codes, mass * values)[levels.codes] / np.bincount(levels.codes, mass)[levels.codes]
    )
    if levels.exact is None:
        return average
    own = mass / np.maximum(data.heads, 1)
    person = np.arange(len(data)) if data.persons is None else data.persons
    same = pd.factorize(person * (levels.exact.max() + 1) + levels.exact)[0]
    total, others = (
        np.bincount(levels.exact, mass * each)[levels.exact] - np.bincount(same, own * each)[same]
        for each in (values, 1.0)
    )
    return np.divide(total, others, out=average, where=others > 1e-9 * mass)
