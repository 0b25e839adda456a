"""False verdicts on skewed amounts, in seeded simulation: `python -m benchmarks.amounts`.

Every group has the same mean and the tolerance is 0, so each `fails` is false, except in the rows for power.
"""

import argparse
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

import fairdash
from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.metrics.amounts import means_by
from fairdash.metrics.criteria import Verdict, judge

Draw = Callable[[np.random.Generator, np.ndarray], np.ndarray]
SIZES = (
    (10, 10),
    (10, 100),
    (10, 5_000),
    (30, 5_000),
    (100, 5_000),
    (5_000, 5_000),
    (10, 30, 100, 1_000, 5_000),
)


def lognormal(spread: float, smallest: float | None = None) -> Draw:
    """With a mean of 1. The first group, which is the smallest, may have another spread."""

    def draw(random: np.random.Generator, codes: np.ndarray) -> np.ndarray:
        sigma = np.where(codes == 0, smallest or spread, spread)
        return np.exp(sigma * random.normal(size=len(codes)) - sigma**2 / 2)

    return draw


def claims(random: np.random.Generator, codes: np.ndarray) -> np.ndarray:
    """Nine in ten people have 0."""
    return (random.random(len(codes)) < 0.1) * lognormal(1)(random, codes)


def weibull(random: np.random.Generator, codes: np.ndarray) -> np.ndarray:
    """The first group is Weibull with shape 0.5, and so has a skewness of 6.6."""
    return np.where(codes == 0, random.weibull(0.5, len(codes)) / 2, lognormal(0.5)(random, codes))


def windfalls(random: np.random.Generator, codes: np.ndarray) -> np.ndarray:
    """One in twenty of the first group gets eleven times as much as the rest of it."""
    lucky = random.random(len(codes)) < 0.05
    return lognormal(0.5)(random, codes) * np.where(codes == 0, (1 + 10 * lucky) / 1.5, 1)


def paid_less(spread: float, share: float) -> Draw:
    """The first group gets this share of what the others get."""
    return lambda random, codes: lognormal(spread)(random, codes) * np.where(codes == 0, share, 1)


SHAPES: dict[str, Draw] = {
    "normal": lambda random, codes: random.normal(size=len(codes)),
    "lognormal 0.5": lognormal(0.5),
    "lognormal 1": lognormal(1),
    "lognormal 1.5": lognormal(1.5),
    "90% zeros": claims,
    "1, smallest group 1.25": lognormal(1, 1.25),
    "1, smallest group 1.5": lognormal(1, 1.5),
    "0.5, smallest group 1.5": lognormal(0.5, 1.5),
    "the same, above a base of 5": lambda random, codes: 5 + lognormal(0.5, 1.5)(random, codes),
    "the same, as residuals": lambda random, codes: 1 - lognormal(0.5, 1.5)(random, codes),
    "0.5, smallest group Weibull": weibull,
    "0.5, smallest group with windfalls": windfalls,
}


def failing(
    trials: int, sizes: Sequence[int], draw: Draw, *, weighted: bool = False, rows: int = 1, shift: float = 0
) -> float:
    """The share of trials that read `fails`. With several `rows`, half of an amount is the person's own."""
    random, failures = np.random.default_rng(0), 0
    own = np.repeat(np.arange(len(sizes)), sizes)
    codes, persons = np.repeat(own, rows), np.repeat(np.arange(len(own)), rows) if rows > 1 else None
    groups = Groups(("group",), tuple((str(code),) for code in range(len(sizes))), codes)
    frame = pd.DataFrame(index=range(len(codes)))
    for _ in range(trials):
        values = draw(random, codes) + (draw(random, own)[persons] if rows > 1 else 0) + shift * (codes == 0)
        weights = random.lognormal(0, 1, len(codes)) if weighted else None
        means = means_by(Dataset(frame, groups, weights=weights, persons=persons), values, codes, len(sizes))
        failures += (
            judge({Criterion.MEAN_PREDICTION: means}, groups.names, tolerance=0).verdict == Verdict.FAILS
        )
    return failures / trials


def alike(trials: int, sizes: Sequence[int]) -> np.ndarray:
    """The shares of trials with a clear difference at the same prediction, and after adjusting for the control.

    The small group has the higher predictions, and the outcome is a curve of them with skewed noise.
    """
    random, codes, found = np.random.default_rng(0), np.repeat([0, 1], sizes), np.zeros(2)
    for _ in range(trials):
        control = random.lognormal(0.5 * (codes == 0), 0.5)
        predicted = control + lognormal(1)(random, codes)
        actual = predicted**0.5 + lognormal(1)(random, codes)
        frame = pd.DataFrame({"group": codes, "control": control, "predicted": predicted, "actual": actual})
        roles = {"protected": "group", "label": "actual", "score": "predicted", "control": "control"}
        result = fairdash.audit(frame, numeric=True, reference=1, **roles).to_dict()
        for at, (group,) in enumerate((result["at_same_prediction"]["groups"], result["controlled"])):
            found[at] += group["difference"]["low"] * group["difference"]["high"] > 0
    return found / trials


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2_000)
    trials = parser.parse_args().trials
    cases = {name: (draw, {}) for name, draw in SHAPES.items()}
    cases["lognormal 1, weights"] = lognormal(1), {"weighted": True}
    cases["lognormal 1, 3 rows a person"] = lognormal(1), {"rows": 3}
    cases["power: lognormal 1, half an SD apart"] = lognormal(1), {"shift": 0.5 * (np.e - 1) ** 0.5}
    cases["power: lognormal 0.5, a quarter less"] = paid_less(0.5, 0.75), {}
    cases["power: lognormal 0.7, a fifth less"] = paid_less(0.7, 0.8), {}
    print("amounts", *(" and ".join(map(str, sizes)) for sizes in SIZES), sep="\t")
    for name, (draw, options) in cases.items():
        print(
            name, *(f"{failing(trials, sizes, draw, **options):.1%}" for sizes in SIZES), sep="\t", flush=True
        )
    print("sizes", "at the same prediction", "with a control", sep="\t")
    for pair in ((30, 30), (30, 1_000), (1_000, 1_000)):
        print(*pair, *(f"{share:.1%}" for share in alike(trials // 4, pair)), sep="\t", flush=True)
