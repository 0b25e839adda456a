"""How often verdicts are wrong, in seeded simulation: `python -m benchmarks.verdicts`."""

import numpy as np

from fairdash.metrics.criteria import Verdict, compared_rates, judge
from fairdash.metrics.rates import shares
from fairdash.metrics.tally import Counts
from fairdash.settings import Criterion


def share_failing(cells: np.ndarray, criterion: Criterion) -> float:
    """The share of trials that read `fails` at tolerance 0. `cells` is trial by group by confusion cell."""
    names = [str(group) for group in range(cells.shape[1])]
    failures = 0
    for trial in cells.astype(float):
        rates = shares(Counts(trial, trial, trial))
        compared = {rate: rates[rate] for rate in compared_rates(criterion, adverse=False)}
        failures += judge(compared, names, tolerance=0).verdict == Verdict.FAILS
    return failures / len(cells)


def false_alarms(
    groups: int, base_rate: float, trials: int, *, largest: int = 5_000
) -> dict[Criterion, float]:
    """With the same process in groups of 5 to `largest` people, whose sizes are drawn anew in each trial."""
    random = np.random.default_rng([groups, round(100 * base_rate), largest])
    sizes = np.exp(random.uniform(np.log(5), np.log(largest), (trials, groups))).astype(int)
    false_positives = 0.3 * base_rate
    chances = [1 - base_rate - false_positives, false_positives, 0.3 * base_rate, 0.7 * base_rate]
    cells = random.multinomial(sizes, chances)
    return {criterion: share_failing(cells, criterion) for criterion in Criterion}


def power(trials: int) -> float:
    """For two groups of 500 selected at 0.30 and 0.20."""
    cells = np.random.default_rng(0).multinomial(500, [[0.7, 0.3, 0, 0], [0.8, 0.2, 0, 0]], (trials, 2))
    return share_failing(cells, Criterion.DEMOGRAPHIC_PARITY)


if __name__ == "__main__":
    print("groups, then the worst false-alarm rate of each criterion over base rates and sizes")
    for groups in (2, 3, 5, 10, 20, 50):
        runs = [
            false_alarms(groups, base_rate, 2_000, largest=largest)
            for base_rate in (0.02, 0.05, 0.2, 0.5)
            for largest in (500, 50_000)
        ]
        print(groups, *(f"{max(run[criterion] for run in runs):.1%}" for criterion in Criterion), sep="\t")
    print(f"power: {power(10_000):.1%}")
