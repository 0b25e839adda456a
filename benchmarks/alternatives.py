"""What a whole search chooses, at its default settings, and fairlearn's reductions on the same boosted model.

python -m benchmarks.alternatives [CASE ...] [--seeds 5] [--any-rate] [--fairlearn]
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.retrain_cases import CASES, MAX_GAP, SHARED, report, source
from benchmarks.retrain_fairlearn import CONSTRAINTS
from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.scoring import with_model_scores
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.criteria import Criterion
from fairdash.goal import Aim, Goal
from fairdash.metrics.audit import Audit
from fairdash.metrics.tally import Tally
from fairdash.mitigation.remedies.result import find_alternatives
from fairdash.models.builtin.model import feature_matrix
from fairdash.policy import AS_DECIDED
from fairdash.settings import Settings

RACES = ("black", "asian", "white", "amind", "hipac")
APPROVED = 0.8
Setup = Callable[[int], tuple[Analysis, Goal]]


def retraining_case(name: str) -> Setup:
    def setup(seed: int) -> tuple[Analysis, Goal]:
        case = CASES[name]
        # Naming the features gives it those of the networks, with the attributes that set-up would withhold.
        features = case.split(seed)[0].features
        settings = replace(
            case.settings, seed=seed, builtin=Builtin.BOOSTING, threshold=None, features=features
        )
        return analyse(source(case.source), settings), Goal(Aim(case.criterion), max_gap=MAX_GAP)

    return setup


@cache
def _mortgages() -> pd.DataFrame:
    return pd.read_csv(SHARED / "hmda" / "hmda_train_preprocessed.zip")


def hmda(seed: int) -> tuple[Analysis, Goal]:
    """Boosting on half of the loans, which flags the riskiest fifth of them."""
    frame = _mortgages()
    settings = Settings(
        protected=("race",),
        one_hot={"race": RACES},
        label="high_priced",
        builtin=Builtin.BOOSTING,
        adverse=True,
        features=tuple(frame.loc[:, "term_360":"debt_to_income_ratio_std"]),
        holdout=0.5,
        seed=seed,
    )
    analysis = analyse(Source("hmda", frame), settings)
    cut = np.quantile(with_model_scores(analysis.training_rows, analysis.model).scores, APPROVED)
    goal = Goal(Aim(Criterion.FOUR_FIFTHS), max_gap=0.2)
    return analysis.with_settings(threshold=float(cut)), goal


SETUPS: dict[str, Setup] = {
    **{name: retraining_case(name) for name in CASES},
    "hmda": hmda,
}


def figures(audit: Audit, criterion: Criterion) -> dict[str, float]:
    found = {"accuracy": audit.overall["accuracy"].value, "gap": audit.criteria[criterion].gap}
    found |= {
        "found": audit.overall["true_positive_rate"].value,
        "selected": audit.overall["selection_rate"].value,
    }
    if criterion != Criterion.FOUR_FIFTHS:
        return found
    black, white = (1 - audit.group(name).rates["selection_rate"].value for name in ("black", "white"))
    approved = audit.counts.people.sum(axis=0)[:, 0]
    return found | {
        "Black to White": black / white,
        "precision": approved[0] / approved.sum(),
    }


def searched(name: str, seeds: int, *, any_rate: bool) -> None:
    before, after, blind, chosen = [], [], [], []
    for seed in range(seeds):
        analysis, goal = SETUPS[name](seed)
        wall, cpu = time.perf_counter(), time.process_time()
        result = find_alternatives(analysis, replace(goal, same_rate=not any_rate))
        result.to_dict()
        times = {"seconds": time.perf_counter() - wall, "CPU seconds": time.process_time() - cpu}
        before.append(figures(result.effect.before, goal.criterion))
        after.append(figures(result.effect.after, goal.criterion) | {"met": float(result.met)} | times)
        blind.append(figures(result.comparison.effects[result.search.best_blind or 0].after, goal.criterion))
        chosen.append(result.chosen.name)
    report(f"{name}, in use", before)
    report(f"{name}, chosen: {'; '.join(chosen)}", after)
    report(f"{name}, best without the attribute", blind)


def reduced(name: str) -> None:
    """ExponentiatedGradient, once, on the learner that the built-in boosting is. Half the gap bounds each group."""
    from fairlearn.reductions import ExponentiatedGradient
    from sklearn.ensemble import HistGradientBoostingClassifier

    analysis, goal = SETUPS[name](0)
    model, train, test = analysis.model, analysis.training_rows, analysis.held_out_rows
    train = train.take(train.groups.known)
    seen, unseen = (
        feature_matrix(part.frame, model.features, model.categories, model.dates) for part in (train, test)
    )
    learner = HistGradientBoostingClassifier(
        categorical_features=[feature in model.categories for feature in model.features],
        max_leaf_nodes=int(np.clip(train.people // 500, 4, 31)),
        early_stopping=False,
    )
    wall, cpu = time.perf_counter(), time.process_time()
    fitted = ExponentiatedGradient(learner, CONSTRAINTS[goal.criterion](difference_bound=MAX_GAP / 2))
    fitted.fit(seen, train.labels.astype(int), sensitive_features=train.groups.codes)
    decisions = fitted.predict(unseen, random_state=0)
    times = {"seconds": time.perf_counter() - wall, "CPU seconds": time.process_time() - cpu}
    audit = Audit.of(Tally.of(test.with_scores(decisions)), AS_DECIDED, analysis.standard)
    report(f"{name}, fairlearn's reductions", [figures(audit, goal.criterion) | times])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(SETUPS))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--any-rate", action="store_true", help="Free the volume.")
    parser.add_argument("--fairlearn", action="store_true", help="Run its reductions instead of the search.")
    arguments = parser.parse_args()
    for name in arguments.cases or (
        ("adult-parity", "adult-odds", "adult-race") if arguments.fairlearn else SETUPS
    ):
        if arguments.fairlearn:
            reduced(name)
        else:
            searched(name, arguments.seeds, any_rate=arguments.any_rate)


if __name__ == "__main__":
    main()
