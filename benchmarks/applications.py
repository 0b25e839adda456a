"""Synthetic job applications over departments, months and stages, with known faults."""

import numpy as np
import pandas as pd

STAGES = ("screen", "test", "interview", "offer")
DEPARTMENTS = ("Finance", "IT", "Legal", "Marketing", "Operations", "Research", "Sales", "Support")
RACES = {
    "White": 0.5,
    "Black": 0.2,
    "Hispanic": 0.16,
    "Asian": 0.1,
    "Pacific Islander": 0.01,
    "Declined": 0.03,
}


def synthetic_applications(rows: int = 24_000, *, months: int = 18, seed: int = 0) -> pd.DataFrame:
    """A row for each applicant. Ability has nothing to do with sex or race, but three faults are built in.

    The `score` marks women down in Sales throughout, and everywhere from the 13th month on. The interview passes
    women less often. Some applicants of the last month are still in progress, and in the last two months few
    outcomes (`succeeded`) are known.
    """
    random = np.random.default_rng(seed)
    woman, month = random.random(rows) < 0.5, random.integers(months, size=rows)
    department, ability = random.choice(DEPARTMENTS, rows), random.normal(size=rows)
    marked_down = woman * (0.9 * (department == "Sales") + 0.7 * (month >= 12))
    score = 1 / (1 + np.exp(marked_down - ability - random.normal(scale=0.6, size=rows)))
    known = (month < months - 2) | (random.random(rows) < 0.15)
    start = (np.datetime64("2024-01") + month).astype("datetime64[D]")
    frame = pd.DataFrame(
        {
            "applicant": np.arange(rows) + 1,
            "applied": (start + random.integers(28, size=rows)).astype(str),
            "department": department,
            "sex": np.where(woman, "Female", "Male"),
            "race": random.choice(list(RACES), rows, p=list(RACES.values())),
            "age_band": random.choice(["under 40", "40 and over"], rows),
            "score": score.round(3),
            "succeeded": pd.Series(np.where(ability > 0, "yes", "no")).where(known),
        }
    )
    going = np.full(rows, True)
    for stage in STAGES:
        going &= (month < months - 1) | (random.random(rows) < 0.8)
        passed = random.random(rows) < 0.7 - 0.2 * (woman & (stage == "interview"))
        frame[stage] = pd.Series(np.where(passed, "yes", "no")).where(going)
        going &= passed
    return frame


def planted_gap(
    size: float, *, stage: str = "interview", departments: int = 8, rows: int = 18_000, seed: int = 0
) -> pd.DataFrame:
    """The applicants of 2024, of whom each stage passes 70%. From October, IT's `stage` passes `size` fewer women."""
    random = np.random.default_rng(seed)
    woman, month = random.random(rows) < 0.5, random.integers(12, size=rows)
    department = random.choice(DEPARTMENTS[:departments], rows)
    applied = (np.datetime64("2024-01") + month).astype("datetime64[D]")
    frame = pd.DataFrame(
        {"applied": applied, "department": department, "sex": np.where(woman, "Female", "Male")}
    )
    going, held_back = np.full(rows, True), woman & (department == "IT") & (month >= 9)
    for name in STAGES:
        passed = random.random(rows) < 0.7 - size * (held_back & (name == stage))
        frame[name] = pd.Series(np.where(passed, "yes", "no")).where(going)
        going &= passed
    return frame


def as_log(applications: pd.DataFrame) -> pd.DataFrame:
    """The same table with a row for each applicant and each `stage` that they reached, and its `result`."""
    results = applications[list(STAGES)]
    reached = results.shift(axis=1, fill_value="yes") == "yes"
    words = results.replace({"yes": "passed", "no": "rejected"}).fillna("pending").where(reached)
    others = [name for name in applications if name not in STAGES]
    log = applications[others].join(words).melt(others, var_name="stage", value_name="result")
    return log.dropna(subset="result").sort_values("applicant", kind="stable", ignore_index=True)
