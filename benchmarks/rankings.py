"""How often a ranking with no true gap `fails`, and how often exposure's interval misses the truth.

Run `python -m benchmarks.rankings`. The tolerance is 0, so any `fails` is false.
"""

import argparse

import numpy as np
import pandas as pd

import fairdash


def vacancies(
    lists: int, size: int, *, share: float = 0.5, taste: float = 0.0, penalty: float = 0.0, seed: int = 0
) -> pd.DataFrame:
    """Synthetic applicants, ranked within each vacancy. About `share` of them are women.

    Each list favours one sex at random, by an amount whose standard deviation is `taste`, and every list marks
    women down by `penalty`. Both are in standard deviations of merit.
    """
    random = np.random.default_rng(seed)
    vacancy = np.repeat(np.arange(lists), random.integers(size // 2, size * 3 // 2 + 1, lists))
    woman, merit = random.random(len(vacancy)) < share, random.normal(size=len(vacancy))
    favour = random.normal(0, taste, lists)[vacancy] - penalty
    score = pd.Series(merit + favour * (woman - 0.5))
    return pd.DataFrame(
        {
            "vacancy": [f"V{number:03}" for number in vacancy],
            "sex": np.where(woman, "female", "male"),
            "rank": score.groupby(vacancy).rank(ascending=False).astype(int),
            "qualified": (merit + random.normal(size=len(vacancy)) > 0).astype(int),
        }
    )


def errors(lists: int, size: int, top: int, share: float, taste: float, runs: int) -> tuple[float, ...]:
    """False `fails` by lists and by people, and how often the women's interval of exposure misses."""
    roles = {"protected": "sex", "tolerance": 0}
    ranking = {"score": "rank", "lower_is_better": True, "top": top}
    many = vacancies(20_000 if lists > 1 else 1, size, share=share, taste=taste, seed=runs)
    truth = (1 / np.log2(many["rank"] + 1))[many["sex"] == "female"].mean()
    found = []
    for seed in range(runs):
        frame = vacancies(lists, size, share=share, taste=taste, seed=seed)
        by_list = fairdash.audit(frame, **roles, **ranking, list="vacancy")
        by_person = fairdash.audit(frame.assign(top=frame["rank"] <= top), **roles, prediction="top")
        truth = truth if lists > 1 else (1 / np.log2(frame["rank"] + 1)).mean()
        women = by_list.exposure[0]
        fails = (one.criteria["demographic_parity"].verdict == "fails" for one in (by_list, by_person))
        found.append([*fails, not women.low <= truth <= women.high])
    return tuple(np.mean(found, axis=0))


# With unequal groups a list's taste makes a true gap, so only equal ones have a taste.
CASES = (
    (1, 500, 50, 0.5, 0),
    (1, 500, 50, 0.1, 0),
    (50, 20, 3, 0.5, 0),
    (50, 20, 3, 0.1, 0),
    (3, 100, 20, 0.5, 1),
    (10, 100, 20, 0.5, 1),
    (50, 20, 1, 0.5, 1),
    (50, 100, 20, 0.5, 1),
    (200, 40, 20, 0.5, 3),
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    runs = parser.parse_args().runs
    print(
        "| Lists | People in each | Top | Women | Taste | False `fails` | Ignoring lists | Exposure missed |"
    )
    print("|---" * 8 + "|")
    for lists, size, top, share, taste in CASES:
        rates = " | ".join(f"{rate:.1%}" for rate in errors(lists, size, top, share, taste, runs))
        print(f"| {lists} | {size} | {top} | {share:.0%} | {taste} | {rates} |", flush=True)
