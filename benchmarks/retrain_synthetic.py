"""Whether a closed gap stays closed for new people: `python -m benchmarks.retrain_synthetic`.

Each network is trained on a small synthetic table and judged on 60,000 more people from the same generator.
"""

import numpy as np
import pandas as pd

from benchmarks.retrain_cases import MAX_GAP, Case, report
from fairdash.data.dataset import Dataset, prepare
from fairdash.goal import Aim, Goal
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.sweep import sweep
from fairdash.settings import Criterion, Settings

SEEDS = 5
SETTINGS = Settings(protected=("group",), label="outcome")
# Training people, the groups' shares, and the number of features that are pure noise.
TABLES = [
    (1_500, (0.7, 0.3), 2, Criterion.DEMOGRAPHIC_PARITY),
    (5_600, (0.5, 0.3, 0.15, 0.05), 2, Criterion.DEMOGRAPHIC_PARITY),
    (5_600, (0.5, 0.3, 0.15, 0.05), 2, Criterion.EQUAL_OPPORTUNITY),
    (5_600, (0.7, 0.3), 10, Criterion.EQUAL_OPPORTUNITY),
    (15_000, (0.6, 0.25, 0.15), 4, Criterion.EQUALIZED_ODDS),
]


def people(rows: int, shares: tuple[float, ...], idle: int, seed: int) -> Dataset:
    """Every second group is worse off in three of the four features that predict the outcome."""
    random = np.random.default_rng(seed)
    group = random.choice(len(shares), rows, p=shares)
    behind = group % 2
    income, savings, skill = (random.normal(-lag * behind, 1) for lag in (0.6, 0.7, 0))
    job = (1.5 * random.normal(0.8 * behind, 1) + 3).clip(0, 6).astype(int)
    chance = 1 / (1 + np.exp(0.15 * job - 1.1 * income - 0.7 * savings - 0.9 * skill - 0.2))
    columns = {"income": np.exp(income / 2), "savings": savings, "skill": skill, "job": job.astype(str)}
    noise = {f"noise {number}": random.normal(size=rows) for number in range(idle)}
    frame = pd.DataFrame({"group": group, "outcome": random.random(rows) < chance, **columns, **noise})
    return prepare(frame, SETTINGS)


def main() -> None:
    for rows, shares, idle, criterion in TABLES:
        case, new = Case("synthetic", SETTINGS, criterion), people(60_000, shares, idle, seed=SEEDS)
        goal = Goal(Aim(criterion), MAX_GAP)
        sweeps = [sweep(people(rows, shares, idle, seed), goal, Recipe(), seed=seed) for seed in range(SEEDS)]
        for side in ("before", "after"):
            networks = [s.checkpoints[0 if side == "before" else s.chosen].network for s in sweeps]
            runs = [case.figures(new, n.predict_proba(new.frame)[:, 1] >= n.threshold) for n in networks]
            report(f"{rows:,} people, {len(shares)} groups, {idle} idle features, {criterion}, {side}", runs)


if __name__ == "__main__":
    main()
