"""False verdicts when people have several rows, in seeded simulation: `python -m benchmarks.persons`."""

import argparse
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.data.outcomes import Outcome
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.policy import ThresholdPolicy

CRITERIA = (Criterion.DEMOGRAPHIC_PARITY, Criterion.EQUALIZED_ODDS)


def panel(
    random: np.random.Generator, groups: int, each: int, likeness: float, uneven: bool, shift: float = 0
) -> Dataset:
    """Synthetic people with 12 rows each, or 1 to about 100. `likeness` is the correlation of a person's rows."""
    sizes = np.ceil(random.lognormal(1.5, 1.2, groups * each)).astype(int) if uneven else 12
    persons = np.repeat(np.arange(groups * each), sizes)
    own, noise = random.normal(size=(2, groups * each))[:, persons], random.normal(size=(2, len(persons)))
    score, luck = likeness**0.5 * own + (1 - likeness) ** 0.5 * noise
    codes = persons % groups
    return Dataset(
        pd.DataFrame(index=range(len(persons))),
        Groups(("group",), tuple((str(code),) for code in range(groups)), codes),
        Outcome((score + luck > 0).astype(int), ("0", "1"), ("1",)),
        scores=score + shift * codes,
        persons=persons,
    )


def failing(trials: int, *shape: int | float | bool, shift: float = 0) -> np.ndarray:
    """The share of trials that read `fails` at tolerance 0: without and with the person column, by criterion."""
    random, failures = np.random.default_rng(0), np.zeros((2, len(CRITERIA)))
    for _ in range(trials):
        data = panel(random, *shape, shift=shift)
        for counted, rows in zip(failures, (replace(data, persons=None), data), strict=True):
            audit = Audit.of(Tally.of(rows), ThresholdPolicy.single(0.5), Standard(tolerance=0))
            counted += [audit.criteria[criterion].verdict == Verdict.FAILS for criterion in CRITERIA]
    return failures / trials


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1_000)
    trials = parser.parse_args().trials
    print(
        f"groups, people in each, likeness, uneven rows; false fails without and with --person: {', '.join(CRITERIA)}"
    )
    for shape in product((2, 5), (10, 100), (0.3, 0.9), (False, True)):
        print(*shape, *(f"{share:.1%}" for share in failing(trials, *shape).flat), sep="\t", flush=True)
    print(
        f"power for a gap of 11 points, 100 people each: {failing(trials, 2, 100, 0.3, False, shift=0.3)[1, 0]:.1%}"
    )
