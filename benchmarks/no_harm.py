"""Whether remedies on small tables leave new people better off: `python -m benchmarks.no_harm [--runs 40]`.

The system in use is a logistic model of a synthetic table. It and its remedy are judged on 50,000 more people from
the same generator. Where its gap is not clearly above the aim it stays whatever is fitted, so nothing is.
"""

import argparse
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.goal import Aim, Goal
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.remedies.remedy import TrainingPeople
from fairdash.mitigation.remedies.result import candidate_of
from fairdash.mitigation.remedies.retraining import RetrainingInput, retrain
from fairdash.mitigation.remedies.search import search
from fairdash.settings import Settings

SIZES = (300, 1_000, 5_000)
SHARES = {2: (0.8, 0.2), 5: (0.4, 0.25, 0.15, 0.12, 0.08)}
NEAR_0, WIDE = 0.005, 0.2
GOAL = Goal(Aim.DEMOGRAPHIC_PARITY, 0.02, same_rate=True)
FEATURES = ("income", "skill", "area", "noise")
NEW_PEOPLE, NEW_SEED = 50_000, 10**6


def people(rows: int, groups: int, lag: float, seed: int) -> pd.DataFrame:
    """Every second group has less income, and lives in other areas. Income and skill alone make the outcome."""
    random = np.random.default_rng(seed)
    group = random.choice(groups, rows, p=SHARES[groups])
    behind = group % 2
    income, skill, area, noise = (random.normal(mean * behind, 1) for mean in (-lag, 0, 1.5, 0))
    chance = expit(1.2 * income + skill - 0.3)
    columns = dict(zip(FEATURES, (income, skill, area, noise), strict=True))
    outcome = random.random(rows) < chance
    return pd.DataFrame({"group": group, "outcome": outcome, "chance": chance, **columns})


def gap_of(frame: pd.DataFrame, selected: np.ndarray) -> float:
    return float(np.ptp(pd.Series(selected, dtype=float).groupby(frame["group"]).mean()))


@cache
def lag_for(gap: float) -> float:
    """At which selecting by the true chances leaves this gap."""

    def excess(lag: float) -> float:
        frame = people(1_000_000, 2, lag, NEW_SEED)
        rates = (frame["chance"] >= 0.5).groupby(frame["group"]).mean()
        return rates[0] - rates[1] - gap

    return brentq(excess, -0.1, 2, xtol=1e-3)


def remedied(analysis: Analysis, task: RetrainingInput, remedy: str) -> Candidate:
    found = search(task.start, GOAL) if remedy == "search" else retrain(task, GOAL, Recipe()).search
    return candidate_of(found.fitted[found.chosen], analysis)


def run(
    remedies: list[str], rows: int, groups: int, gap: float, seed: int, new: pd.DataFrame
) -> Iterator[dict]:
    train, test = people(rows, groups, lag_for(gap), seed), people(300, groups, lag_for(gap), NEW_SEED + 1)
    settings = Settings(
        protected=("group",), label="outcome", features=FEATURES, builtin=Builtin.LOGISTIC, seed=seed
    )
    analysis = analyse(Source("synthetic", train, test), settings)

    def decisions(candidate: Candidate) -> np.ndarray:
        return candidate.model.predict_proba(new)[:, 1] >= candidate.policy.threshold

    task, before = RetrainingInput.of(analysis), decisions(analysis.baseline)
    clear = TrainingPeople(task.start, GOAL).gap_is_clear
    for remedy in remedies:
        chosen = remedied(analysis, task, remedy) if clear else analysis.baseline
        changed = chosen is not analysis.baseline
        after = decisions(chosen) if changed else before
        gaps = {"before": gap_of(new, before), "after": gap_of(new, after)}
        yield {"remedy": remedy, "changed": changed, "volume": after.sum() / before.sum() - 1, **gaps}


def summary(runs: pd.DataFrame) -> str:
    narrowed, volume = runs["before"] - runs["after"], runs.loc[runs["changed"], "volume"]
    closed = narrowed / runs["before"].mean()
    return (
        f"{len(runs)} runs, changed {runs['changed'].mean():.1%}, grew by over 2 points "
        f"{(narrowed < -0.02).mean():.1%}, "
        f"gap {runs['before'].mean():.3f} to {runs['after'].mean():.3f}, closed {closed.mean():.1%} "
        f"(SE {closed.sem():.1%}), volume {volume.mean():+.1%} (SD {volume.std():.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--remedy", nargs="+", default=["search", "retrain"], choices=["search", "retrain"])
    parser.add_argument("--groups", nargs="+", type=int, default=list(SHARES), choices=list(SHARES))
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--gaps", nargs="+", type=float, default=[NEAR_0, WIDE])
    asked = parser.parse_args()
    for groups, gap, rows in product(asked.groups, asked.gaps, asked.sizes):
        new = people(NEW_PEOPLE, groups, lag_for(gap), NEW_SEED)
        runs = (one for seed in range(asked.runs) for one in run(asked.remedy, rows, groups, gap, seed, new))
        for remedy, own in pd.DataFrame(runs).groupby("remedy"):
            print(f"{remedy}, {groups} groups, true gap {gap}, {rows:,} people: {summary(own)}", flush=True)


if __name__ == "__main__":
    main()
