"""For each feature: how much it reveals the group, and how much the model relies on it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.leaks import repeats
from fairdash.data.splits import Split
from fairdash.diagnosis.live import input_columns, rescore
from fairdash.diagnosis.people import at_most
from fairdash.diagnosis.proxies import MOST_ROWS, GroupGuesser
from fairdash.metrics.amounts import sums_by
from fairdash.metrics.decisions import chances
from fairdash.metrics.intervals import wilson
from fairdash.metrics.measures import GroupMeans
from fairdash.metrics.rates import Estimate, shown_means
from fairdash.task import AMOUNTS

SHUFFLED_ROWS = 3_000
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class FeatureRole:
    """One feature's part in revealing the group and in the decisions.

    `reliance` is the share of decisions that change when the feature is shuffled; None without a model.
    For amounts it is how far they change, on average.
    """

    feature: str
    reveals: Estimate
    reliance: Estimate | None


@dataclass(frozen=True)
class ProxyFindings:
    """What the features reveal of the group.

    `features` has the most revealing first. `read_directly` are protected columns that the model is given.
    """

    together: Estimate
    features: tuple[FeatureRole, ...]
    read_directly: tuple[str, ...]
    sampled: bool


def proxy_candidates(analysis: Analysis) -> tuple[str, ...]:
    """The model's inputs, apart from the protected attributes themselves.

    No model trained here learns from a copy of an attribute, but whatever gave a column of scores may have.
    """
    data, protected = analysis.usable_rows, analysis.settings.protected
    attributes = [data.frame[name] for name in protected if name in data.frame and analysis.model is None]
    copies = (name for name in data.withheld if any(repeats(data.frame[name], one) for one in attributes))
    return tuple(name for name in (*input_columns(analysis), *copies) if name not in protected)


def find_proxies(analysis: Analysis) -> ProxyFindings:
    seed, names = analysis.settings.seed, proxy_candidates(analysis)
    data = replace(analysis.usable_rows, features=names)
    guesser = GroupGuesser.of(data, seed=seed)
    relied = reliance(analysis, names) if analysis.model else {}
    return ProxyFindings(
        together=guesser.together(),
        features=tuple(FeatureRole(p.feature, p.reveals, relied.get(p.feature)) for p in guesser.ranked()),
        read_directly=tuple(name for name in input_columns(analysis) if name not in names),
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
