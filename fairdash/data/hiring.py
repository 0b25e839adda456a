"""Synthetic job applicants with a known bias against older people."""

import numpy as np
import pandas as pd

BRACKETS = ("under 40", "40 to 54", "55 and over")
PROXY = "graduation_year"


def make_hiring(
    size: int = 12_000,
    *,
    label_bias: float = 0.4,
    oldest_share: float = 0.1,
    proxy_strength: float = 0.95,
    seed: int = 0,
) -> pd.DataFrame:
    """Draw applicants whose ability has nothing to do with their age.

    `qualified` is the truth and `hired` the biased record of it: a qualified applicant of 55 and over was
    passed over with the chance `label_bias`, and one of 40 to 54 with half that chance. The oldest bracket
    is `oldest_share` of the applicants. `graduation_year` says nothing about ability, but for the share
    `proxy_strength` of the applicants it follows from their age.
    """
    random = np.random.default_rng(seed)
    rest = 1 - oldest_share
    bracket = random.choice(3, size=size, p=[0.6 * rest, 0.4 * rest, oldest_share])
    age = random.integers(np.array([23, 40, 55])[bracket], np.array([40, 55, 67])[bracket])
    ability = random.normal(size=size)

    def sign_of_ability(noise: float) -> np.ndarray:
        return (ability + random.normal(scale=noise, size=size)) / np.hypot(1, noise)

    qualified = ability > 0.15
    passed_over = random.random(size) < label_bias * bracket / 2
    apparent_age = np.where(random.random(size) < proxy_strength, age, random.permutation(age))
    education = np.digitize(sign_of_ability(2.0), [-0.6, 0.7])
    return pd.DataFrame(
        {
            "age_bracket": np.array(BRACKETS)[bracket],
            "skills_test": np.clip(60 + 14 * sign_of_ability(0.6), 0, 100).round().astype(int),
            "interview": np.clip(5.5 + 1.8 * sign_of_ability(0.9), 1, 10).round(1),
            "work_sample": np.clip(3 + sign_of_ability(0.8), 1, 5).round().astype(int),
            "education": np.array(["school", "bachelor", "master"])[education],
            PROXY: 2025 - apparent_age + random.integers(19, 24, size=size),
            "referred": np.where(random.random(size) < 0.2, "yes", "no"),
            "hired": np.where(qualified & ~passed_over, "yes", "no"),
            "qualified": np.where(qualified, "yes", "no"),
        }
    )
