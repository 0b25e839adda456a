"""How often verdicts are wrong, in seeded simulation: `python -m benchmarks.verdicts`.

A verdict errs most often when the truth lies exactly on its limit, so that is where errors are counted: there,
`fails` and `holds` are both taken as false. People are drawn in bulk and judged by the product's own functions.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
from scipy.special import expit, logit, ndtr

from fairdash.criteria import CORE_CRITERIA, Criterion
from fairdash.metrics.calibration import judge_calibration
from fairdash.metrics.criteria import ALL_KNOWN, Gap, Verdict, judge, judge_ratio
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.measures import Sums
from fairdash.metrics.rates import GroupRates, shares
from fairdash.metrics.reference import differences, ratios
from fairdash.metrics.tally import Counts, CumulativeCounts, Tally

Trials = Iterator[list[Verdict]]
"""For each trial, the verdicts that concern the groups that were moved."""
Simulation = Callable[[np.random.Generator, np.ndarray, float, np.ndarray, float], Trials]
"""Takes the sizes by trial and group, the usual rate, how far each group is moved, and the limit; 1 is the default."""


def uneven_sizes(random: np.random.Generator, trials: int, groups: int, largest: int) -> np.ndarray:
    return np.exp(random.uniform(np.log(5), np.log(largest), (trials, groups))).astype(int)


def share_failing(cells: np.ndarray, criterion: Criterion) -> float:
    """The share of trials that read `fails` at tolerance 0. `cells` is trial by group by confusion cell."""
    names = [str(group) for group in range(cells.shape[1])]
    failures = 0
    for trial in cells.astype(float):
        rates = shares(Counts(trial, trial, trial))
        compared = {rate: rates[rate] for rate in criterion.rates(adverse=False)}
        failures += judge(compared, names, tolerance=0).verdict == Verdict.FAILS
    return failures / len(cells)


def false_alarms(
    groups: int, base_rate: float, trials: int, *, largest: int = 5_000
) -> dict[Criterion, float]:
    """With the same process in groups of 5 to `largest` people, whose sizes are drawn anew in each trial."""
    random = np.random.default_rng([groups, round(100 * base_rate), largest])
    sizes = uneven_sizes(random, trials, groups, largest)
    false_positives = 0.3 * base_rate
    chances = [1 - base_rate - false_positives, false_positives, 0.3 * base_rate, 0.7 * base_rate]
    cells = random.multinomial(sizes, chances)
    return {criterion: share_failing(cells, criterion) for criterion in CORE_CRITERIA}


def power(trials: int) -> float:
    """For two groups of 500 selected at 0.30 and 0.20."""
    cells = np.random.default_rng(0).multinomial(500, [[0.7, 0.3, 0, 0], [0.8, 0.2, 0, 0]], (trials, 2))
    return share_failing(cells, Criterion.DEMOGRAPHIC_PARITY)


def _rates(random: np.random.Generator, sizes: np.ndarray, truth: np.ndarray) -> Iterator[GroupRates]:
    hits = random.binomial(sizes, truth)
    with np.errstate(invalid="ignore"):
        every = GroupRates(hits / sizes, sizes.astype(float), hits, sizes)
    return (every[trial] for trial in range(len(sizes)))


def _names(moved: np.ndarray) -> list[str]:
    return [str(group) for group in range(len(moved))]


def four_fifths(
    random: np.random.Generator, sizes: np.ndarray, rate: float, moved: np.ndarray, limit: float
) -> Trials:
    for found in _rates(random, sizes, rate * (1 - 0.2 * moved)):
        yield _on_the_limit(judge_ratio("", found, _names(moved), min_ratio=1 - 0.2 * limit), moved)


def _on_the_limit(gap: Gap, moved: np.ndarray) -> list[Verdict]:
    """Where the groups that are large enough are all moved, or none is, they are alike, and `holds` is right."""
    judged = {moved[int(name.removeprefix("group "))] for names in gap.compared.values() for name in names}
    return [] if gap.verdict == Verdict.HOLDS and moved.any() and len(judged) < 2 else [gap.verdict]


def ratio_to_reference(
    random: np.random.Generator, sizes: np.ndarray, rate: float, moved: np.ndarray, limit: float
) -> Trials:
    for found in _rates(random, sizes, rate * (1 - 0.2 * moved)):
        judged = ratios(found, 0, least=1 - 0.2 * limit, most=np.inf, alpha=ALPHA)
        yield [judged[group].verdict for group in _concerned(moved)]


def difference_from_reference(
    random: np.random.Generator, sizes: np.ndarray, rate: float, moved: np.ndarray, limit: float
) -> Trials:
    for found in _rates(random, sizes, rate + 0.05 * moved):
        judged = differences(found, 0, tolerance=0.05 * limit, alpha=ALPHA)
        yield [judged[group].verdict for group in _concerned(moved)]


def _concerned(moved: np.ndarray) -> np.ndarray:
    return np.flatnonzero(moved) if moved.any() else np.arange(1, len(moved))


def predictive_parity(
    random: np.random.Generator, sizes: np.ndarray, rate: float, moved: np.ndarray, limit: float
) -> Trials:
    """Half of each group is selected."""
    for found in _rates(random, random.binomial(sizes, 0.5), rate + 0.05 * moved):
        yield _on_the_limit(judge({"precision": found}, _names(moved), tolerance=0.05 * limit), moved)


def calibration(
    random: np.random.Generator, sizes: np.ndarray, rate: float, moved: np.ndarray, limit: float
) -> Trials:
    """Each group has scores of its own spread, since that is what could be mistaken for miscalibration."""
    edges = np.linspace(-5, 5, 1_001)
    scores = expit(logit(rate) + (edges[:-1] + edges[1:]) / 2)
    spread = np.diff(ndtr(edges - random.normal(0, 0.5, (*sizes.shape, 1))))
    people = random.multinomial(sizes, spread / spread.sum(axis=-1, keepdims=True))
    positives = random.binomial(people, 0.85 * scores + 0.05 * moved[:, None])
    keys = tuple((name,) for name in _names(moved))
    for cells in np.stack([people - positives, positives], axis=2).astype(float):
        steps = tuple(tuple(CumulativeCounts.of(scores[n > 0], n[n > 0]) for n in pair) for pair in cells)
        tally = Tally(("group",), keys, steps, labelled=True, rows=0)
        yield _on_the_limit(
            judge_calibration(tally, eligibility=ALL_KNOWN, tolerance=0.05 * limit, alpha=ALPHA), moved
        )


SIMULATIONS: tuple[Simulation, ...] = (
    four_fifths,
    ratio_to_reference,
    difference_from_reference,
    predictive_parity,
    calibration,
)


def shares_of(trials: Trials) -> np.ndarray:
    """The share of trials with any `fails`, and with any `holds`."""
    return np.mean([[Verdict.FAILS in found, Verdict.HOLDS in found] for found in trials], axis=0)


def errors(simulation: Simulation, groups: int, rate: float, largest: int, trials: int) -> np.ndarray:
    """False `fails` with no gap or tolerance; then false `fails` and `holds` with every second group on the limit."""
    random = np.random.default_rng([groups, round(100 * rate), largest])
    sizes, moved = uneven_sizes(random, trials, groups, largest), np.arange(groups) % 2
    equal = shares_of(simulation(random, sizes, rate, 0 * moved, 0))
    return np.r_[equal[0], shares_of(simulation(random, sizes, rate, moved, 1))]


def powers(simulation: Simulation, size: int, trials: int) -> np.ndarray:
    """For two groups and a rate of 0.4: `fails` at twice the default limit, and `holds` with no gap."""
    random, sizes = np.random.default_rng(size), np.full((trials, 2), size)
    apart, equal = (shares_of(simulation(random, sizes, 0.4, np.array([0, moved]), 1)) for moved in (2, 0))
    return np.array([apart[0], equal[1]])


def failing_with_weights(
    sizes: tuple[int, ...],
    rates: tuple[float, float],
    trials: int,
    *,
    heavy_share: float = 0.01,
    heavy_weight: float = 99,
    gap: float = 0,
) -> float:
    """The share of `fails` in demographic parity at tolerance 0. By default 1% of the rows carry half the weight.

    `rates` are those of the heavy and of the light rows, and the first group's are higher by `gap`.
    """
    random = np.random.default_rng(sizes)
    heavy = random.binomial(sizes, heavy_share, (trials, len(sizes)))
    rows = np.stack([heavy, sizes - heavy], axis=-1)
    powers_of_weight = np.array([heavy_weight, 1.0]) ** np.arange(3)[:, None]
    selected = random.binomial(rows, np.add(rates, gap * (np.arange(len(sizes)) == 0)[:, None]))
    sums = Sums.of_shares(*(np.moveaxis(n @ powers_of_weight.T, -1, 0) for n in (rows, selected)))
    every, names = GroupRates.of(sums.surveyed()), _names(np.array(sizes))
    return float(
        shares_of([judge({"": every[trial]}, names, tolerance=0).verdict] for trial in range(trials))[0]
    )


def _row(title: object, figures: np.ndarray | list[float]) -> None:
    print(title, *(f"{figure:.1%}" for figure in figures), sep="\t", flush=True)


def core() -> None:
    print("groups, then the worst false-alarm rate of each core criterion over base rates and sizes")
    for groups in (2, 3, 5, 10, 20, 50):
        runs = [
            false_alarms(groups, base_rate, 2_000, largest=largest)
            for base_rate in (0.02, 0.05, 0.2, 0.5)
            for largest in (500, 50_000)
        ]
        _row(groups, [max(run[criterion] for run in runs) for criterion in CORE_CRITERIA])
    print(f"power: {power(10_000):.1%}")


def further() -> None:
    print(
        "worst false fails (no gap), false fails and false holds (on the limit); fails and holds at 500, at 5,000"
    )
    for simulation in SIMULATIONS:
        trials = 500 if simulation is calibration else 2_000
        settings = product((2, 5, 12), (0.02, 0.4), (500, 50_000))
        worst = np.max([errors(simulation, *setting, trials) for setting in settings], axis=0)
        _row(
            simulation.__name__,
            np.r_[worst, powers(simulation, 500, trials), powers(simulation, 5_000, trials)],
        )


def weights() -> None:
    rates = ((0.05, 0.05), (0.5, 0.5), (0.5, 0.02), (0.2, 0.8))
    settings = (200, 200), (200, 20_000), (500, 20_000), (1_000, 1_000), (3_000, 20_000), (3_000,) * 5
    print("rows per group:", *settings)
    print("worst false fails with the heavy and the light rows selected at", *rates, "; power at 50% and 30%")
    for share, weight in ((0.01, 99), (0.02, 30), (0.1, 6), (0.01, 20)):
        failing = partial(failing_with_weights, trials=4_000, heavy_share=share, heavy_weight=weight)
        title = f"{share:.0%} of rows weigh {weight}"
        _row(title, [max(failing(sizes, pair) for pair in rates) for sizes in settings])
        _row("power", [failing(sizes, (0.3, 0.3), gap=0.2) for sizes in settings])


if __name__ == "__main__":
    core()
    further()
    weights()
