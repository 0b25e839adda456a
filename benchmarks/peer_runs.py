"""One library's part of `benchmarks.peers`, in that library's own environment. Prints JSON."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

POINTS = 30
MAX_GAP = 0.02


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median seconds of `repeats` calls, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds)), result


def achieved(frame: pd.DataFrame, decisions: Any) -> dict[str, float]:
    """Accuracy and equalized-odds gap of the decisions really made."""
    made = frame.assign(decision=np.asarray(decisions, dtype=float))
    rates = made.groupby(["label", "group"])["decision"].mean().unstack()
    return {
        "accuracy": float((made["decision"] == made["label"]).mean()),
        "gap": float((rates.max(axis=1) - rates.min(axis=1)).max()),
    }


def fairdash(frame: pd.DataFrame) -> dict[str, Any]:
    from fairdash import audit, optimize
    from fairdash.api.audit import analysis_of
    from fairdash.goal import Aim, Goal
    from fairdash.mitigation.thresholds.frontier import frontier
    from fairdash.mitigation.thresholds.optimizer import Optimizer

    roles: dict[str, Any] = {"protected": "group", "label": "label", "score": "score"}
    # An audit works its figures out on first use, so they are all asked for.
    first, _ = timed(lambda: audit(frame, **roles).to_dict(), 7)
    result = audit(frame, **roles)
    further, _ = timed(lambda: result.at(0.4).to_dict(), 101)

    def fit(max_gap: float) -> Any:
        return optimize(
            frame,
            criterion="equalized_odds",
            max_gap=max_gap,
            randomize=True,
            any_rate=True,
            holdout=0,
            **roles,
        )

    def curve() -> Any:
        optimizer = Optimizer.of(analysis_of(frame, partial(replace, policy_holdout=0), **roles))
        return frontier(optimizer, Goal(Aim.EQUALIZED_ODDS, randomize=True), points=POINTS)

    optimum, fitted = timed(lambda: fit(MAX_GAP), 5)
    return {
        "seconds": {"audit": first, "further": further, "optimum": optimum, "frontier": timed(curve, 3)[0]},
        "rates": result.to_frame()[["true_positive_rate", "false_positive_rate"]].to_numpy().tolist(),
        "within_gap": achieved(frame, fitted.policy.apply(frame)["decision"]),
        "no_gap": achieved(frame, fit(0).policy.apply(frame)["decision"]),
    }


def aequitas(frame: pd.DataFrame) -> dict[str, Any]:
    from aequitas.group import Group

    groups = frame["group"].astype(object)

    def audit(threshold: float) -> pd.DataFrame:
        decisions = (frame["score"] >= threshold).astype(int)
        table = pd.DataFrame({"group": groups, "label_value": frame["label"], "score": decisions})
        return Group().get_crosstabs(table)[0]

    first, table = timed(lambda: audit(0.5), 7)
    return {
        "seconds": {"audit": first, "further": timed(lambda: audit(0.4), 7)[0]},
        "rates": table.sort_values("attribute_value")[["tpr", "fpr"]].to_numpy().tolist(),
    }


def fairlearn(frame: pd.DataFrame) -> dict[str, Any]:
    from fairlearn import metrics
    from fairlearn.postprocessing import ThresholdOptimizer
    from sklearn.base import BaseEstimator
    from sklearn.metrics import accuracy_score, precision_score

    class Scores(BaseEstimator):
        fitted_ = True

        def fit(self, *_: Any) -> "Scores":
            return self

        def predict(self, table: pd.DataFrame) -> np.ndarray:
            return table["score"].to_numpy()

    def audit() -> pd.DataFrame:
        rates = (metrics.true_positive_rate, metrics.false_positive_rate, metrics.selection_rate)
        return metrics.MetricFrame(
            metrics={rate.__name__: rate for rate in (*rates, precision_score, accuracy_score)},
            y_true=frame["label"],
            y_pred=(frame["score"] >= 0.5).astype(int),
            sensitive_features=frame["group"],
        ).by_group

    first, table = timed(audit)
    model = ThresholdOptimizer(
        estimator=Scores(), constraints="equalized_odds", prefit=True, predict_method="predict"
    )
    optimum, _ = timed(lambda: model.fit(frame[["score"]], frame["label"], sensitive_features=frame["group"]))
    decisions = model.predict(frame[["score"]], sensitive_features=frame["group"], random_state=0)
    return {
        "seconds": {"audit": first, "optimum": optimum},
        "rates": table.iloc[:, :2].to_numpy().tolist(),
        "no_gap": achieved(frame, decisions),
    }


def error_parity(frame: pd.DataFrame) -> dict[str, Any]:
    from error_parity import RelaxedThresholdOptimizer

    scores, labels = frame["score"].to_numpy(), frame["label"].to_numpy()

    def fit(gap: float) -> Any:
        groups = pd.factorize(frame["group"], sort=True)[0]
        model = RelaxedThresholdOptimizer(predictor=lambda x: x, constraint="equalized_odds", tolerance=gap)
        return model.fit(X=scores, y=labels, group=groups), groups

    optimum, (model, groups) = timed(lambda: fit(MAX_GAP), 3)
    # Only the fits are timed. Its own curve function also scores every row at each point, and is slower.
    curve, _ = timed(lambda: [fit(float(gap)) for gap in np.linspace(0, 0.3, POINTS)])
    return {
        "seconds": {"optimum": optimum, "frontier": curve},
        "within_gap": achieved(frame, model(scores, group=groups)),
    }


if __name__ == "__main__":
    run = {"fairdash": fairdash, "aequitas": aequitas, "fairlearn": fairlearn, "error-parity": error_parity}
    print(json.dumps(run[sys.argv[1]](pd.read_parquet(sys.argv[2]))))
