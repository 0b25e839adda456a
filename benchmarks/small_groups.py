"""Verdicts on tables with small groups beside large ones, in seeded simulation: `python -m benchmarks.small_groups`.

Errors are counted where they are likeliest: with no gap and no tolerance, and with the truth exactly on the limit.
A `holds` speaks only for groups of `min_group` people or more, so a smaller group's missed gap is counted apart.
"""

import argparse
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from benchmarks.amounts import SHAPES, Draw, lognormal
from fairdash.criteria import Criterion
from fairdash.metrics.criteria import Verdict, judge, judge_ratio
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.measures import GroupMeans, Sums
from fairdash.metrics.rates import GroupRates

LAYOUTS = (
    (12, 5_000),
    (32, 5_000),
    (2, 12, 32, 45),
    (2, 5_000, 5_000),
    (12, 5_000, 5_000),
    (29, 29, 29, 29, 5_000, 5_000),
    (2, 12, 32, 45, 500, 5_000),
)
AMOUNT_LAYOUTS = (32, 5_000), (100, 5_000), (500, 5_000), (12, 5_000, 5_000), (2, 12, 32, 45)
AMOUNT_SHAPES = (
    "lognormal 0.5",
    "lognormal 1.5",
    "90% zeros",
    "0.5, smallest group 1.5",
    "the same, as residuals",
    "0.5, smallest group with windfalls",
)
POPULATION = 200_000

Simulation = Callable[[Sequence[int], float, np.ndarray, float, int], np.ndarray]
"""Takes the sizes, the usual rate, how far each group falls short, the limit and the number of trials."""


def _shares(verdicts: list[Verdict]) -> np.ndarray:
    """Of `fails` and of `holds`."""
    return np.array([verdicts.count(Verdict.FAILS), verdicts.count(Verdict.HOLDS)]) / len(verdicts)


def _names(sizes: Sequence[int]) -> list[str]:
    return [str(group) for group in range(len(sizes))]


def _rates(sizes: Sequence[int], truth: np.ndarray, trials: int) -> list[GroupRates]:
    people = np.array(sizes, dtype=float)
    random = np.random.default_rng([*sizes, *(1_000 * truth).astype(int)])
    return [
        GroupRates(hits / people, people, hits, people)
        for hits in random.binomial(sizes, truth, (trials, len(sizes)))
    ]


def difference(sizes: Sequence[int], rate: float, short: np.ndarray, limit: float, trials: int) -> np.ndarray:
    """A rate under a half is moved up, so that there is room."""
    drawn = _rates(sizes, rate + short if rate < 0.5 else rate - short, trials)
    return _shares([judge({"": one}, _names(sizes), tolerance=limit).verdict for one in drawn])


def ratio(sizes: Sequence[int], rate: float, short: np.ndarray, limit: float, trials: int) -> np.ndarray:
    drawn = _rates(sizes, rate * (1 - short), trials)
    return _shares([judge_ratio("", one, _names(sizes), min_ratio=1 - limit).verdict for one in drawn])


def errors(simulation: Simulation, sizes: Sequence[int], limits: Sequence[float], trials: int) -> np.ndarray:
    """The worst shares of false `fails` and `holds`. On a limit, every second group falls short by it."""
    second = np.arange(len(sizes)) % 2
    found = []
    for rate in (0.05, 0.5, 0.95):
        found.append(simulation(sizes, rate, 0 * second, 0, trials) * [1, 0])
        for limit, moved in product(limits, (second, 1 - second)):
            found.append(simulation(sizes, rate, limit * moved, limit, trials))
    return np.max(found, axis=0)


def powers(
    simulation: Simulation, sizes: Sequence[int], limit: float, gap: float, trials: int
) -> list[float]:
    """At a rate of 0.5: `holds` with no gap, and `fails` where the smallest group of `min_group` has this `gap`.

    Then, where the largest of the groups under `min_group` has it, the shares of not `fails` and of `holds`.
    """
    groups, small = np.arange(len(sizes)), np.count_nonzero(~Eligibility().enough(np.array(sizes)))
    _, holds = simulation(sizes, 0.5, 0 * groups, limit, trials)
    fails, _ = simulation(sizes, 0.5, gap * (groups == small), limit, trials)
    if not small:
        return [holds, fails]
    caught, passed = simulation(sizes, 0.5, gap * (groups == small - 1), limit, trials)
    return [holds, fails, 1 - caught, passed]


def amounts(
    sizes: Sequence[int], draw: Draw, gaps: Sequence[tuple[int, float, float]], trials: int
) -> np.ndarray:
    """The shares of `fails` and `holds` for each of the `gaps`: a group, how far it is above the rest, and the limit.

    Both figures are in standard deviations of the last group. Amounts are only ever added to, and keep their sign.
    """
    random, codes = np.random.default_rng(sizes), np.repeat(np.arange(len(sizes)), sizes)
    deviation = float(draw(random, np.ones(POPULATION, dtype=int)).std())
    starts, verdicts = np.cumsum([0, *sizes[:-1]]), []
    for _ in range(trials):
        drawn = draw(random, codes)
        for group, gap, limit in gaps:
            values = drawn + deviation * (gap * (codes == group) - min(gap, 0))
            squares = values * values
            sums = [sizes, *(np.add.reduceat(power, starts) for power in (values, squares, squares * values))]
            means = GroupMeans(Sums(np.array([sums] * 3)), one_signed=bool(values.min() >= 0))
            found = judge({Criterion.MEAN_PREDICTION: means}, _names(sizes), tolerance=limit * deviation)
            verdicts.append(found.verdict)
    return np.array([_shares(verdicts[at :: len(gaps)]) for at in range(len(gaps))])


def amount_errors(sizes: Sequence[int], draw: Draw, trials: int) -> np.ndarray:
    """As `errors`. The smallest group of `min_group` is above or below the rest by a limit of 0.1 or 0.5."""
    group = int(Eligibility().enough(np.array(sizes)).argmax())
    on_limit = [(group, sign * limit, limit) for limit in (0.1, 0.5) for sign in (1, -1)]
    return amounts(sizes, draw, [(0, 0, 0), *on_limit], trials).max(axis=0)


def _row(*titles: object, figures: Sequence[float]) -> None:
    print(*titles, *(f"{figure:.1%}" for figure in figures), sep="\t", flush=True)


def rates_table(trials: int) -> None:
    print(
        "false fails, false holds; power of holds, of fails; a small group's gap is missed, and reads holds"
    )
    for simulation, limits, gap in ((difference, (0.05, 0.3), 0.3), (ratio, (0.2, 0.6), 0.6)):
        for sizes in LAYOUTS:
            wrong, right = (
                errors(simulation, sizes, limits, trials),
                powers(simulation, sizes, limits[0], gap, trials),
            )
            _row(simulation.__name__, sizes, figures=[*wrong, *right])


def amounts_table(trials: int) -> None:
    print("false fails; false holds", *AMOUNT_LAYOUTS, sep="\t")
    for name in AMOUNT_SHAPES:
        found = (amount_errors(sizes, SHAPES[name], trials) for sizes in AMOUNT_LAYOUTS)
        print(name, *(f"{fails:.1%}; {holds:.1%}" for fails, holds in found), sep="\t", flush=True)
    print("lognormal 1: holds with no gap at limits of 0.1 and 0.5; the first group is 1 lower: fails, holds")
    for sizes in AMOUNT_LAYOUTS:
        found = amounts(sizes, lognormal(1), [(0, 0, 0.1), (0, 0, 0.5), (0, -1, 0.1)], trials)
        _row(sizes, figures=[*found[:2, 1], *found[2]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=("rates", "amounts"))
    parser.add_argument("--trials", type=int, default=1_000)
    arguments = parser.parse_args()
    {"rates": rates_table, "amounts": amounts_table}[arguments.table](arguments.trials)
