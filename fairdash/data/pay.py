"""Synthetic employees, among whom women hold lower-paid jobs and are also paid less in the same job."""

import numpy as np
import pandas as pd

# Each job's share of the staff, its share of women, its starting pay, and the share who get a bonus.
JOBS = {
    "Customer service": (0.27, 0.66, 29_000, 0.3),
    "Operations": (0.25, 0.42, 35_000, 0.4),
    "Sales": (0.2, 0.44, 42_000, 0.9),
    "Engineering": (0.2, 0.28, 54_000, 0.5),
    "Management": (0.08, 0.3, 72_000, 0.95),
}


def make_pay(size: int = 2_400, *, unexplained: float = 0.04, seed: int = 0) -> pd.DataFrame:
    """Draw full-time yearly pay from the job, the years of service and the site.

    At the same three, women are paid less by the share `unexplained`.
    """
    random = np.random.default_rng(seed)
    shares, women, starting_pay, with_bonus = np.array(list(JOBS.values())).T
    job = random.choice(len(JOBS), size, p=shares)
    is_woman = random.random(size) < women[job]
    years = np.minimum(random.gamma(2, np.where(is_woman, 3.2, 3.9)), 35).round().astype(int)
    at_head_office = random.random(size) < 0.4
    raises = 0.014 * years + 0.07 * at_head_office + random.normal(0, 0.09, size)
    pay = starting_pay[job] * np.exp(raises) * np.where(is_woman, 1 - unexplained, 1)
    bonus = np.where(random.random(size) < with_bonus[job], 0.06 * pay * random.lognormal(0, 0.5, size), 0)
    return pd.DataFrame(
        {
            "sex": np.where(is_woman, "Women", "Men"),
            "job": np.array(list(JOBS))[job],
            "years_of_service": years,
            "site": np.where(at_head_office, "Head office", "Branch"),
            "pay": pay.round(-1).astype(int),
            "bonus": bonus.round(-1).astype(int),
        }
    )
