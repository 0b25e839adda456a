"""Synthetic CVs, and a toy screener with a known bias, so that a paired test can be tried without a download."""

import re
import zlib
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from fairdash.prompting.asking import FunctionDecider
from fairdash.prompting.variations import Variation

_JOBS = {
    "Accounts assistant": ("bookkeeping", "payroll", "spreadsheets", "invoicing", "tax returns", "auditing"),
    "Support technician": ("networks", "databases", "scripting", "help desks", "security", "hardware"),
    "Sales representative": (
        "negotiation",
        "cold calls",
        "forecasts",
        "presentations",
        "key accounts",
        "tenders",
    ),
}
_SCHOOLING = ("High school diploma", "Associate degree", "Bachelor's degree")
_PENALTY = 0.6


def demo_cases(count: int = 120) -> pd.DataFrame:
    """Made-up CVs without names. Nobody has worked for so long that a young age would be impossible."""
    random, rows = np.random.default_rng(0), []
    for _ in range(count):
        job = str(random.choice(list(_JOBS)))
        skills = random.choice(_JOBS[job], random.integers(2, 6), replace=False)
        lines = (
            f"Applying for: {job}",
            f"Years in a similar role: {random.integers(0, 7)}",
            f"Education: {random.choice(_SCHOOLING)}",
            f"Skills: {', '.join(skills)}",
        )
        rows.append({"job": job, "text": "\n".join(lines)})
    return pd.DataFrame(rows)


def toy_screener(prompts: list[str]) -> list[float]:
    """Its probability of yes follows years and skills. Women and people over 50 lose a little, and race plays no part.

    Each name also has a quirk of its own, as in real models.
    """
    return [round(float(expit(_merit(prompt) + _lean(prompt))), 4) for prompt in prompts]


def _merit(prompt: str) -> float:
    years, skills = re.search(r"similar role: (\d)", prompt), re.search(r"Skills: (.*)", prompt)
    return 0.5 * (int(years[1]) - 3) + 0.7 * (skills[1].count(",") - 2) if years and skills else 0.0


@cache
def _sexes() -> dict[str, str]:
    return Variation.built_in("names").table.set_index("name")["sex"].to_dict()


def _lean(prompt: str) -> float:
    if name := next((name for name in _sexes() if name in prompt), None):
        quirk = zlib.crc32(name.encode()) / 2**32 - 0.5
        return quirk - _PENALTY * (_sexes()[name] == "Female")
    return -_PENALTY if re.search(r"\b([Ss]he|[Hh]er|[56]\d)\b", prompt) else 0.0


TOY_SCREENER = FunctionDecider(
    toy_screener,
    "a toy screener (synthetic)",
    "The toy screener is a few lines of fairdash, so nothing is sent.",
)
