"""The parts of a gap: `python -m benchmarks.causes shap` or `coverage [TRIALS]`.

`shap` needs the shap package, which is no dependency of fairdash.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

import fairdash
from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.criteria import Criterion
from fairdash.data.demos import DEMOS
from fairdash.diagnosis.causes.subject import GapSubject
from fairdash.diagnosis.causes.waterfall import waterfall_of

SHIFTS = {"x": -0.5, "z": -0.2, "idle": 1.0}
"""How far each normal feature of group b lies from that of group a."""


def people(sizes: tuple[int, int], seed: int, *, weighted: bool = False, rows: int = 1) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    in_b = np.repeat([False, True], sizes)
    frame = pd.DataFrame({name: random.normal(shift * in_b) for name, shift in SHIFTS.items()})
    frame = frame.assign(
        group=np.where(in_b, "b", "a"), noise=random.normal(size=len(frame)), person=frame.index
    )
    frame["weight"] = random.lognormal(0, 0.7, len(frame)) if weighted else 1.0
    return pd.concat([frame] * rows, ignore_index=True)


def true_parts(cut: float) -> dict[str, float]:
    """The Shapley values of the gap in the share with x + z at or above the cut, from the normal distribution."""

    def share(*shifted: str) -> float:
        return float(ndtr((sum(SHIFTS[name] for name in shifted) - cut) / 2**0.5))

    return {own: (share(own) - share() + share(own, other) - share(other)) / 2 for own, other in ("xz", "zx")}


def _parts(frame: pd.DataFrame, **options: Any) -> dict[str, dict[str, float]]:
    found = fairdash.explain(
        frame, protected="group", group="b", reference="a", adverse=False, **options
    ).to_dict()
    return {part["column"]: part for part in found["parts"]} | {"unexplained": found["unexplained"]}


def _of_model(cut: float, **roles: str) -> tuple[Callable[[pd.DataFrame], Any], dict[str, float]]:
    def run(frame: pd.DataFrame) -> Any:
        return _parts(
            frame, model=lambda rows: rows["x"] + rows["z"], feature=list(SHIFTS), threshold=cut, **roles
        )

    return run, true_parts(cut)


def _of_log_pay(frame: pd.DataFrame) -> Any:
    logs = 10 + 0.2 * frame["x"] + 0.1 * frame["z"] - 0.05 * (frame["group"] == "b") + 0.3 * frame["noise"]
    return _parts(frame.assign(pay=np.exp(logs)), numeric=True, score="pay", control=["x", "z"], log=True)


def _of_decisions(frame: pd.DataFrame) -> Any:
    approved = frame["x"] + 0.3 * frame["noise"] > 0
    return _parts(frame.assign(approved=approved), prediction="approved", control="x")


def _of_percentages(frame: pd.DataFrame) -> Any:
    table = frame.assign(pay=np.exp(10 + 0.6 * frame["x"]))
    audit = fairdash.audit(table, numeric=True, protected="group", score="pay", reference="a", adverse=False)
    return audit.to_dict()["groups"][1]["versus_reference"]


def coverage(trials: int) -> None:
    by_model = float(ndtr(SHIFTS["x"] / 1.09**0.5) - 0.5)
    in_per_cent = dict.fromkeys(
        ["mean_gap_percent", "median_gap_percent"], -100 * np.expm1(0.6 * SHIFTS["x"])
    )
    cases: dict[str, tuple[Callable[[pd.DataFrame], Any], dict[str, float], dict[str, Any]]] = {
        "A model that selects half": (*_of_model(0), {}),
        "A model that selects 4%": (*_of_model(2.5), {}),
        "With uneven weights": (*_of_model(0, weight="weight"), {"weighted": True}),
        "Three rows a person": (*_of_model(0, person="person"), {"rows": 3}),
        "Log pay over controls": (_of_log_pay, {"x": -0.1, "z": -0.02, "unexplained": -0.05}, {}),
        "Decisions over a control": (_of_decisions, {"x": by_model, "unexplained": 0}, {}),
        "Mean and median gaps in per cent": (_of_percentages, in_per_cent, {}),
    }
    for title, (run, truth, drawing) in cases.items():
        cells = []
        for sizes in ((300, 30), (500, 500)):
            runs = (run(people(sizes, seed, **drawing)) for seed in range(trials))
            covered = [
                [found[n]["low"] <= true <= found[n]["high"] for n, true in truth.items()] for found in runs
            ]
            cells.append(", ".join(f"{share:.1%}" for share in np.mean(covered, axis=0)))
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


def beside_shap(batches_of_people: int = 20) -> None:
    """In each batch, shap explains 40 women against 100 men. Its error comes from the spread among the batches."""
    import shap

    analysis = analyse(Source.of_demo("adult"), DEMOS["adult"].settings)
    subject = GapSubject.of(analysis.audit, Criterion.DEMOGRAPHIC_PARITY)
    start = time.process_time()
    found = waterfall_of(analysis, subject)
    print(f"fairdash: {time.process_time() - start:.2f} CPU seconds, for {analysis.audit.people:,.0f} people")

    model, data = analysis.model, analysis.audited_rows
    assert model is not None
    table = data.frame[list(model.features)]
    coded = [pd.factorize(table[name], use_na_sentinel=False) for name in table]
    codes = np.column_stack([own for own, _ in coded]).astype(float)

    def decide(rows: np.ndarray) -> np.ndarray:
        columns = {
            name: values.take(own.astype(int))
            for name, (_, values), own in zip(table, coded, rows.T, strict=True)
        }
        return (model.predict_proba(pd.DataFrame(columns))[:, 1] >= analysis.policy.threshold).astype(float)

    random, start, batches = np.random.default_rng(0), time.process_time(), []
    group, reference = (codes[data.groups.codes == side] for side in (subject.group, subject.reference))
    for _ in range(batches_of_people):
        explainer = shap.PermutationExplainer(decide, random.choice(reference, 100, replace=False), seed=0)
        values = explainer(
            random.choice(group, 40, replace=False), max_evals=2 * len(coded) + 1, silent=True
        ).values
        batches.append(values.mean(axis=0))
    print(f"shap {shap.__version__}: {time.process_time() - start:.0f} CPU seconds")
    means, errors = np.mean(batches, axis=0), np.std(batches, axis=0, ddof=1) / len(batches) ** 0.5
    theirs = dict(zip(table, zip(means, errors, strict=True), strict=True))
    for part in found.parts:
        mean, error = theirs[part.name]
        print(
            f"| {part.name} | {found.units.difference_text(part.size)} | {100 * mean:+.1f} ± {100 * error:.1f} |"
        )


if __name__ == "__main__":
    if sys.argv[1] == "shap":
        beside_shap()
    else:
        coverage(int(sys.argv[2]) if sys.argv[2:] else 300)
