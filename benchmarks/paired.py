"""False and true verdicts of paired tests, in seeded simulation: `python -m benchmarks.paired`."""

import argparse
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from fairdash.data.cases import Cases
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.metrics.unscored import unscored_by_group
from fairdash.policy import AS_DECIDED, AS_PREDICTED
from fairdash.task import AMOUNTS, DECISIONS

NOISE = 0.2
MISSING = ("none", "at random", "one group", "weak cases of one group", "some names")


@dataclass(frozen=True)
class Design:
    """A synthetic screener. An answer is a case's merit, plus a name's quirk and noise, less `shift` for one group."""

    cases: int
    names: int
    quirk: float = 0.2
    groups: int = 2
    wordings: int = 1
    missing: str = "none"
    shift: float = 0.0
    ratings: bool = False

    @property
    def true_gap(self) -> float:
        """In the share of yes."""
        return 0.5 - ndtr(-self.shift / np.sqrt(1 + self.quirk**2 + NOISE**2))

    def draw(self, random: np.random.Generator) -> tuple[Dataset, np.ndarray]:
        """Every row, and which of them go unanswered. A case keeps its name under every wording."""
        _, codes, ids = np.indices((self.wordings, self.groups, self.cases)).reshape(3, -1)
        dealt = random.permuted(np.tile(np.arange(self.cases) % self.names, (self.groups, 1)), axis=1)
        signals = dealt[codes, ids] + self.names * codes
        merit, quirks = random.normal(size=self.cases), random.normal(0, self.quirk, self.names * self.groups)
        liking = merit[ids] + quirks[signals] + random.normal(0, NOISE, len(ids)) - self.shift * (codes == 0)
        chance = {
            "none": 0,
            "at random": 0.2,
            "one group": 0.3 * (codes == 0),
            "weak cases of one group": 0.6 * expit(-2 * merit[ids]) * (codes == 0),
            "some names": 0.8 * (signals % 4 == 0),
        }[self.missing]
        data = Dataset(
            pd.DataFrame(index=range(len(ids))),
            Groups(("group",), tuple((str(code),) for code in range(self.groups)), codes),
            scores=np.clip(np.round(5 + 2 * liking), 1, 10) if self.ratings else (liking > 0).astype(float),
            cases=Cases(ids, signals),
            task=AMOUNTS if self.ratings else DECISIONS,
        )
        return data, random.random(len(ids)) < chance


def verdict(data: Dataset, lacking: np.ndarray) -> Verdict:
    standard = Standard(
        any_difference_fails=True,
        tolerance=0.2 if data.task == AMOUNTS else Standard.tolerance,
        unscored=unscored_by_group(data, lacking),
    )
    policy = AS_PREDICTED if data.task == AMOUNTS else AS_DECIDED
    return Audit.of(Tally.of(data.take(~lacking)), policy, standard).criteria[data.task.parity].verdict


def share(design: Design, wanted: Verdict, trials: int, *, with_names: bool = True) -> float:
    random, found = np.random.default_rng(0), 0
    for _ in range(trials):
        data, lacking = design.draw(random)
        assert data.cases is not None
        found += (
            verdict(data if with_names else replace(data, cases=Cases(data.cases.ids)), lacking) == wanted
        )
    return found / trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1_000)
    trials = parser.parse_args().trials
    sizes = list(product((10, 50, 200, 1_000), (2, 5, 40), (0.2, 1.0)))
    kinds: dict[str, dict] = {
        **{f"Missing: {missing}": {"missing": missing} for missing in MISSING},
        "Three wordings": {"wordings": 3},
        "Four groups": {"groups": 4},
        "Ratings from 1 to 10": {"ratings": True},
    }
    print(f"False `fails` over {len(sizes)} sizes, {trials:,} trials each: mean, worst, and where")
    for title, changes in kinds.items():
        rates = {size: share(Design(*size, **changes), Verdict.FAILS, trials) for size in sizes}
        worst = max(rates, key=rates.__getitem__)
        print(f"{title:34} {np.mean([*rates.values()]):.1%}  {rates[worst]:.1%}  {worst}", flush=True)
        if rates[worst] > 0.05:
            again = share(Design(*worst, **changes), Verdict.FAILS, 10 * trials)
            print(f"  The worst of many is high by chance. With ten times the trials: {again:.1%}")
    ignored = share(Design(200, 5), Verdict.FAILS, trials, with_names=False)
    print(f"With the names ignored, at 200 cases and 5 names: {ignored:.1%}")

    print("\nCases, names, missing: `fails` at gaps of 5 and 10 points; `holds` at 0 and at 5 points")
    for cases, names, missing in [
        *product((50, 200, 1_000), (5, 40), ["none"]),
        (200, 40, "at random"),
        (1_000, 40, "at random"),
    ]:
        none, five, ten = (Design(cases, names, missing=missing, shift=shift) for shift in (0, 0.131, 0.263))
        assert np.allclose([five.true_gap, ten.true_gap], [0.05, 0.1], atol=5e-4)
        runs = (five, Verdict.FAILS), (ten, Verdict.FAILS), (none, Verdict.HOLDS), (five, Verdict.HOLDS)
        print(cases, names, missing, *(f"{share(*run, trials):.1%}" for run in runs), flush=True)


if __name__ == "__main__":
    main()
