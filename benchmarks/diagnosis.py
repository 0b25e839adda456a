"""Speed and trustworthiness of the pages that explain a gap: `python -m benchmarks.diagnosis speed|findings`."""

import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.diagnosis import representation
from fairdash.diagnosis.features import find_proxies
from fairdash.diagnosis.flipping import flip_groups
from fairdash.diagnosis.intersections import cross
from fairdash.diagnosis.person import edited, near_miss, nearest_opposite
from fairdash.diagnosis.subgroups.discovery import Discovery, discover, sized
from fairdash.diagnosis.subgroups.plan import plan_search
from fairdash.mitigation.remedies.drop_one import plan_drop, refit
from fairdash.settings import Settings

PLANTED = {"age", "region"}
ROLES = {"protected": ("sex",), "label": "outcome", "prediction": "decision"}


def synthetic(
    rows: int, seed: int, *, columns: int = 10, error: float = 0.1, times: float = 1
) -> pd.DataFrame:
    """People whose decision is wrong with the chance `error`, or `times` that for 3% picked by age and region.

    The outcome depends on two of the columns, so rejections differ among subgroups for a good reason.
    """
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "sex": random.choice(["female", "male"], rows),
            "age": random.integers(20, 80, rows),
            "region": random.choice(["north", "south", "east", "west", "centre"], rows),
            "income": random.lognormal(10, 0.6, rows).round(),
        }
    )
    for extra in range(columns - 4):
        text = extra % 2
        frame[f"x{extra}"] = random.choice(list("abcdef"), rows) if text else random.normal(size=rows)
    outcome = np.log(frame["income"]) - 10 + 0.5 * frame["x0"] + random.normal(size=rows) > 0.2
    inside = (frame["age"] >= 71) & (frame["region"] == "north")
    wrong = random.random(rows) < np.where(inside, times * error, error)
    return frame.assign(outcome=outcome, decision=outcome != wrong)


def among_model_errors(rows: int, seed: int) -> pd.DataFrame:
    """Decisions that follow four columns, as a model's do, with errors tripled in the planted subgroup."""
    frame, random = synthetic(rows, seed), np.random.default_rng([seed, 1])
    merit = np.log(frame["income"]) - 10 + frame["x0"] + frame["x2"] + frame["x4"]
    outcome = merit + random.normal(scale=0.6, size=rows) > 0
    wrong = (merit > 0) != outcome
    inside = (frame["age"] >= 71) & (frame["region"] == "north")
    wrong |= inside & (random.random(rows) < 2 * wrong.mean() / (1 - wrong.mean()))
    return frame.assign(outcome=outcome, decision=outcome != wrong)


def analysis_of(frame: pd.DataFrame, seed: int = 0, **settings: object) -> Analysis:
    return analyse(Source("Synthetic", frame), Settings(**ROLES, seed=seed, **settings))


def search(frame: pd.DataFrame, seed: int = 0, **settings: object) -> Discovery:
    analysis = analysis_of(frame, seed, **settings)
    return sized(discover(plan_search(analysis)), analysis.audited_rows)


def is_planted(found: Discovery) -> bool:
    """Whether a subgroup is reported on exactly the planted columns, at about the planted size."""
    return any(set(s.columns) == PLANTED and 0.02 < s.n / found.audited < 0.045 for s in found.subgroups)


def _weighted(seed: int) -> Discovery:
    weights = np.random.default_rng([seed, 2]).lognormal(0, 1, 20_000)
    return search(synthetic(20_000, seed).assign(weight=weights), seed, weight="weight")


def _counted(seed: int) -> Discovery:
    people = synthetic(20_000, seed)[["sex", "region", "x1", "outcome", "decision"]]
    return search(people.value_counts().reset_index(), seed, count="count")


def findings() -> None:
    planted = {
        "10% errors": lambda seed: synthetic(20_000, seed, times=3),
        "5% errors": lambda seed: synthetic(20_000, seed, error=0.05, times=3),
        "among a model's own errors": lambda seed: among_model_errors(20_000, seed),
    }
    for name, make in planted.items():
        runs = [search(make(seed), seed) for seed in range(20)]
        print(f"Planted, {name}: found in {sum(map(is_planted, runs))} of {len(runs)}", flush=True)
    nothing = {
        "20,000 rows": lambda seed: search(synthetic(20_000, seed), seed),
        "500 rows": lambda seed: search(synthetic(500, seed), seed),
        "survey weights": _weighted,
        "a table of counts": _counted,
    }
    for name, run in nothing.items():
        results = [run(seed) for seed in range(100)]
        false = sum(bool(found.subgroups or found.expected) for found in results)
        print(f"Nothing planted, {name}: a finding in {false} of {len(results)}", flush=True)


def _timed(name: str, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    print(f"{name}: {time.perf_counter() - start:.2f} s", flush=True)


def speed() -> None:
    adult = analyse(Source.of_demo("adult"), DEMOS["adult"].settings)
    data, someone = adult.usable_rows, near_miss(adult)
    reading_sex = adult.with_settings(features=(*data.features, "sex"))
    views = {
        "Causes, the five tabs on the data": lambda: (
            representation.group_shares(data),
            representation.base_rates(data, adult.standard),
            representation.missing_values(data, adult.standard),
            representation.distribution(data, "occupation"),
            cross(adult, "native-country"),
        ),
        "Proxies": lambda: find_proxies(adult),
        "Drop and refit": lambda: refit(plan_drop(adult, "relationship")),
        "Hidden subgroups": lambda: sized(discover(plan_search(adult)), adult.audited_rows),
        "One person, all tabs": lambda: (
            edited(reading_sex, someone, {"age": 50.0}),
            nearest_opposite(reading_sex, someone),
            flip_groups(reading_sex),
        ),
    }
    for name, view in views.items():
        _timed(f"Adult, {name}", view)
    # Errors that follow the columns keep the search going for all its rounds, which is its slowest case.
    others = synthetic(1_000_000, 1, columns=14).iloc[:, 4:14].add_prefix("other_")
    large = pd.concat([among_model_errors(1_000_000, 0), others], axis=1)
    _timed(
        "Search of 1,000,000 rows by 20 columns", lambda: print("Planted found:", is_planted(search(large)))
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "findings"):
        {"speed": speed, "findings": findings}[part]()
