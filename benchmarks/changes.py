"""Coverage and width of the interval on a change in a gap, in seeded simulation: `python -m benchmarks.changes`.

Two simpler intervals are worked out on the same trials. *Bonferroni* sets every pair of groups against the other
side's widest, at a level shared among all pairs. *Bootstrap* takes the percentiles of the change over resamples.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.data.outcomes import Outcome
from fairdash.metrics.criteria import judge
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.paired import paired_changes
from fairdash.metrics.rates import GroupRates

CRITERIA = Criterion.DEMOGRAPHIC_PARITY, Criterion.EQUALIZED_ODDS
METHODS = "fairdash", "Bonferroni", "bootstrap"
WAYS = np.array([[0.0, 0, 1, 1], [0, 1, 0, 1]])
"""The four ways to be selected before and after (the first axis)."""
RESAMPLES = 200
BOOTSTRAPPED_TRIALS = 200


@dataclass(frozen=True, eq=False)
class Case:
    """`rates` are the true selection rates by side and group. A share of the decisions is `redrawn` afresh.

    Half of each group has the positive outcome, and is selected 1.5 times as often as the whole.
    """

    sizes: np.ndarray
    rates: np.ndarray
    redrawn: float

    @property
    def by_outcome(self) -> np.ndarray:
        return self.rates[:, None] * np.array([[0.5], [1.5]])

    def draw(self, random: np.random.Generator, trials: int) -> np.ndarray:
        """People by trial, outcome, group and way. With nothing redrawn, only thresholds move."""
        before, after = self.by_outcome
        both = (1 - self.redrawn) * np.minimum(before, after) + self.redrawn * before * after
        chances = np.stack([1 - before - after + both, after - both, before - both, both], axis=-1).clip(0)
        return random.multinomial(self.sizes // 2, chances, (trials, 2, len(self.sizes))).astype(float)


def shapes(groups: int) -> dict[str, np.ndarray]:
    """Each group's rate before and after. Ties for the highest or the lowest are the hard cases."""
    steps, alike = np.linspace(0, 1, groups), np.full(groups, 0.5)
    last, halves = np.arange(groups) == groups - 1, np.arange(groups) % 2
    ends = np.r_[0, alike[2:], 1]
    places = {
        "no gap on either side": (alike, alike + 0.2),
        "the same gap": (steps, steps + 0.2),
        "the same gap, from ties": (halves, ends),
        "the same gap, reversed": (steps, 1 - steps),
        "halved": (last, last / 2),
        "nearly closed": (steps, 0.4 + steps / 5),
        "closed": (steps, alike),
        "opened": (alike, ends),
    }
    return {name: 0.3 + 0.2 * np.array(place, dtype=float) for name, place in places.items()}


def layouts(groups: int) -> dict[str, np.ndarray]:
    return {
        "80 each": np.full(groups, 80),
        "2,000 to 80": np.geomspace(2_000, 80, groups).round().astype(int),
        "2,000 each": np.full(groups, 2_000),
    }


def _by_rate(cells: np.ndarray, criterion: Criterion) -> dict[str, np.ndarray]:
    """From an array by outcome, the part behind each of the criterion's rates."""
    if criterion == Criterion.DEMOGRAPHIC_PARITY:
        return {"selection_rate": cells.sum(axis=0)}
    return {"false_positive_rate": cells[0], "true_positive_rate": cells[1]}


def _compared(cells: np.ndarray, criterion: Criterion) -> dict[str, np.ndarray]:
    """The groups that set each side's gap, as an audit finds them."""
    people, names = _by_rate(cells, criterion), [str(group) for group in range(cells.shape[1])]
    if all(Eligibility().enough(ways.sum(axis=1)).all() for ways in people.values()):
        return {rate: np.ones((2, len(names)), dtype=bool) for rate in people}
    sides = []
    for selected in WAYS:
        counts = {rate: (ways @ selected, ways.sum(axis=1)) for rate, ways in people.items()}
        rates = {rate: GroupRates(hits / size, size, hits, size) for rate, (hits, size) in counts.items()}
        sides.append(judge(rates, names, tolerance=0.05).compared)
    return {rate: np.array([np.isin(names, side[rate]) for side in sides]) for rate in people}


def _change(rates: np.ndarray, compared: np.ndarray) -> np.ndarray:
    """The last axes are the rate, the side and the group."""
    highest, lowest = np.where(compared, rates, 0).max(axis=-1), np.where(compared, rates, 1).min(axis=-1)
    return np.diff((highest - lowest).max(axis=-2))[..., 0]


def bootstrap(random: np.random.Generator, people: np.ndarray, compared: np.ndarray) -> np.ndarray:
    """`people` are by rate, group and way."""
    sizes = people.sum(axis=-1, keepdims=True)
    drawn = random.multinomial(sizes[..., 0].astype(int), people / sizes, (RESAMPLES, *people.shape[:2]))
    return np.quantile(_change((drawn / sizes @ WAYS.T).swapaxes(-1, -2), compared), [0.025, 0.975])


def bonferroni(people: np.ndarray, compared: np.ndarray) -> np.ndarray:
    """`people` are by rate, group and way. Variances have one more person in each way."""
    groups, cells = people.shape[1], people.reshape(-1, 4)
    size, unit = cells.sum(axis=1), np.eye(len(cells))
    rates, smoothed = WAYS @ cells.T / size, (cells.T + 1) / (size + 4)
    centres = WAYS @ smoothed
    variances, covariances = centres * (1 - centres) / size, (smoothed[3] - centres.prod(axis=0)) / size
    every = np.array([i - j for rate in np.split(unit, len(people)) for i, j in permutations(rate, 2)])
    counted = compared.swapaxes(0, 1).reshape(2, len(people) * groups)
    z = ndtri(1 - 0.05 / np.count_nonzero(every**2 @ counted.any(axis=0) == 2))
    limits = []
    for side, other in ((0, 1), (1, 0)):
        own, others = (every[every**2 @ counted[one] == 2] for one in (side, other))
        widest = others[(others @ rates[other]).argmax()]
        variance = own**2 @ variances[side] + widest**2 @ variances[other] - 2 * own @ (widest * covariances)
        limits.append((own @ rates[side] - widest @ rates[other] + z * np.sqrt(variance)).max())
    return np.array([-limits[0], limits[1]])


def table(cells: np.ndarray, weights: np.ndarray | None = None) -> tuple[Dataset, np.ndarray, np.ndarray]:
    """A row for each cell, with its decisions before and after. The last axes are outcome, group and way."""
    *_, outcomes, groups, ways = np.nonzero(cells)
    data = Dataset(
        pd.DataFrame(index=range(len(groups))),
        Groups(("group",), tuple((str(code),) for code in range(cells.shape[-2])), groups),
        Outcome(outcomes, ("0", "1"), ("1",)),
        counts=cells[cells > 0],
        weights=None if weights is None else np.broadcast_to(weights, cells.shape)[cells > 0],
    )
    return data, WAYS[0, ways], WAYS[1, ways]


def _trials(case: Case, trials: int) -> Iterator[list[float]]:
    """For each trial, criterion and method: the true change over the groups compared, and the two limits."""
    random = np.random.default_rng([*case.sizes, *(1_000 * case.rates).astype(int).flat])
    truths = case.rates[None], case.by_outcome.swapaxes(0, 1)
    for trial, cells in enumerate(case.draw(random, trials)):
        compared = {criterion: _compared(cells, criterion) for criterion in CRITERIA}
        gaps = paired_changes(*table(cells), compared=compared | {Criterion.EQUAL_OPPORTUNITY: {}}).gaps
        for criterion, rates in zip(CRITERIA, truths, strict=True):
            people, groups = (
                np.array(list(by_rate.values()))
                for by_rate in (_by_rate(cells, criterion), compared[criterion])
            )
            ours = gaps[criterion].low, gaps[criterion].high
            resampled = bootstrap(random, people, groups) if trial < BOOTSTRAPPED_TRIALS else (np.nan, np.nan)
            truth = float(_change(rates, groups))
            for limits in (ours, bonferroni(people, groups), resampled):
                yield [truth, *limits]


def _figures(found: np.ndarray) -> np.ndarray:
    """Coverage, mean width, and the shares of false and of true "clearly narrows", over the first axis."""
    truth, low, high = np.moveaxis(found.round(9), -1, 0)
    each = (low <= truth) & (truth <= high), high - low, (high < 0) & (truth >= 0), (high < 0) & (truth < 0)
    return np.moveaxis(np.mean(each, axis=1, where=~np.isnan(low)), 0, -1)


def simulate(case: Case, trials: int) -> np.ndarray:
    """The four figures by criterion and method."""
    return _figures(np.reshape(list(_trials(case, trials)), (trials, len(CRITERIA), len(METHODS), 3)))


def weighted(groups: int, shape: str, trials: int) -> np.ndarray:
    """The four figures for parity. A tenth of 1,000 rows weigh 6, and only their decisions are redrawn."""
    random, rates = np.random.default_rng(groups), shapes(groups)[shape]
    light, heavy = Case(np.full(groups, 900), rates, 0), Case(np.full(groups, 100), rates, 0.5)
    weights, found = np.reshape([1.0, 6.0], (2, 1, 1, 1)), []
    for cells in np.stack([light.draw(random, trials), heavy.draw(random, trials)], axis=1):
        change = paired_changes(*table(cells, weights)).gaps[Criterion.DEMOGRAPHIC_PARITY]
        found.append([np.ptp(rates[1]) - np.ptp(rates[0]), change.low, change.high])
    return _figures(np.array(found))


def _summary(figures: np.ndarray, narrowing: list[bool]) -> str:
    """From the four figures by case."""
    covered, width, false, true = figures.T
    coverage = f"{covered.mean():.1%} ({covered.min():.1%})"
    return f"{coverage}; {100 * width.mean():.1f}; {false.max():.1%}; {true[narrowing].mean():.0%}"


def _narrows(rates: np.ndarray) -> bool:
    return bool(np.ptp(rates[1]) < np.ptp(rates[0]) - 1e-9)


def main(trials: int) -> None:
    print('mean (least) coverage; mean width in points; most false "clearly narrows"; mean power to say so')
    print("groups", "people", "criterion", *METHODS, sep="\t")
    settings = [(name, sizes) for groups in (2, 3, 6) for name, sizes in layouts(groups).items()]
    settings.append(("2, 12, 32, 45, 500, 2,000", np.array([2, 12, 32, 45, 500, 2_000])))
    for layout, (name, sizes) in enumerate(settings):
        # Every second shape has half of its decisions redrawn, and the next layout redraws the others.
        cases = [
            Case(sizes, rates, redrawn=(layout + shape) % 2 / 2)
            for shape, rates in enumerate(shapes(len(sizes)).values())
        ]
        found = np.array([simulate(case, trials) for case in cases])
        narrowing = [_narrows(case.rates) for case in cases]
        for criterion, by_method in zip(CRITERIA, found.transpose(1, 2, 0, 3), strict=True):
            summaries = (_summary(figures, narrowing) for figures in by_method)
            print(len(sizes), name, criterion.value, *summaries, sep="\t", flush=True)
    for groups in (2, 3, 6):
        found = np.array([weighted(groups, shape, trials) for shape in shapes(groups)])
        narrowing = [_narrows(rates) for rates in shapes(groups).values()]
        print(
            groups,
            "1,000 each, weighted",
            CRITERIA[0].value,
            _summary(found, narrowing),
            sep="\t",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1_000)
    main(parser.parse_args().trials)
