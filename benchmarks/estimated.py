"""Groups known only as probabilities, in seeded simulation: `python -m benchmarks.estimated`."""

import argparse
import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

import fairdash
from fairdash.data.dataset import prepare
from fairdash.metrics.audit import Audit
from fairdash.metrics.by_method import by_method
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED
from fairdash.settings import Settings

PEOPLE, AREAS = 20_000, 200
SHARES = {2: (0.25, 0.75), 4: (0.15, 0.15, 0.1, 0.6)}


@dataclass(frozen=True)
class World:
    """Synthetic people. The chance of a yes is `base`, less so much for the first `group`, its `area` and its `name`.

    The probabilities are the true ones given area and name, with their log odds multiplied by `confidence`.
    """

    groups: int = 2
    group: float = 0.0
    area: float = 0.0
    name: float = 0.0
    confidence: float = 1.0
    base: float = 0.6

    @cached_property
    def mix(self) -> np.ndarray:
        return np.random.default_rng(0).dirichlet(2.2 * np.array(SHARES[self.groups]), AREAS).clip(1e-9)

    def draw(
        self, random: np.random.Generator, people: int = PEOPLE
    ) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """The table, each person's real group, and their chance of a yes."""
        areas = random.integers(AREAS, size=people)
        real = (
            (random.random((people, 1)) > self.mix[areas].cumsum(axis=1))
            .sum(axis=1)
            .clip(max=self.groups - 1)
        )
        evidence = random.normal(size=(people, self.groups)) + (real[:, None] == np.arange(self.groups))
        chances = softmax(self.confidence * (np.log(self.mix[areas]) + evidence), axis=1)
        by_name = softmax(evidence, axis=1)[:, 0]
        yes = self.base - self.group * (real == 0) - self.area * self.mix[areas, 0] - self.name * by_name
        table = pd.DataFrame(chances, columns=self.columns).assign(
            area=areas, yes=1 * (random.random(people) < yes)
        )
        return table, real, yes

    @property
    def columns(self) -> list[str]:
        return [f"p_{letter}" for letter in "abcd"[: self.groups]]

    @cached_property
    def rates(self) -> np.ndarray:
        _, real, yes = self.draw(np.random.default_rng(1), 2_000_000)
        return np.bincount(real, yes) / np.bincount(real)

    def audit(self, random: np.random.Generator, *, with_areas: bool = True) -> Audit:
        table = self.draw(random)[0]
        settings = Settings(
            protected=("g",), probabilities={"g": tuple(self.columns)}, area="area" if with_areas else None
        )
        return Audit.of(Tally.of(prepare(table, settings).with_scores(table["yes"])), AS_DECIDED, Standard())

    def scaled(self, factor: float, base: float) -> "World":
        return World(
            self.groups, factor * self.group, factor * self.area, factor * self.name, self.confidence, base
        )

    def at_the_limit(self, *, of_ratio: bool) -> "World":
        """With a true gap of just 5 points, or a true ratio of just 0.8."""
        if not of_ratio:
            return self.scaled(0.05 / np.ptp(self.rates), self.base)
        least, most, base = self.base - self.rates.max(), self.base - self.rates.min(), 0.3
        return self.scaled(0.2 * base / (most - 0.8 * least), base)


def worlds(groups: int) -> dict[str, World]:
    return {
        "The group": World(groups, group=0.1),
        "The area": World(groups, area=0.27),
        "Both, opposed": World(groups, group=0.1, area=-0.27),
        "The name itself": World(groups, name=0.17),
        "The group; overconfident probabilities": World(groups, group=0.1, confidence=1.4),
    }


def estimates(groups: int, trials: int) -> None:
    print(
        f"\n{groups} groups, the first against the last: truth; each method; spanned by two, and by all three"
    )
    for title, world in worlds(groups).items():
        random, found = np.random.default_rng(2), {"difference": [], "ratio": []}
        for _ in range(trials):
            methods = by_method(world.audit(random), "selection_rate").values()
            found["difference"].append([one.differences(0.05)[:, 0, -1] for one in methods])
            found["ratio"].append([one.ratios(0.05)[:, 0, -1] for one in methods])
        first, last = world.rates[[0, -1]]
        for kind, truth in (("difference", first - last), ("ratio", first / last)):
            value, low, high = np.array(found[kind]).T
            spans = [
                np.mean((low[:k].min(axis=0) <= truth) & (truth <= high[:k].max(axis=0))) for k in (2, 3)
            ]
            each = " ".join(f"{mean:+.3f}" for mean in value.mean(axis=1))
            print(f"{title:40} {kind:10} {truth:+.3f}   {each}   {spans[0]:.0%} {spans[1]:.0%}", flush=True)


def failing(world: World, criterion: str, trials: int, *, with_areas: bool = True) -> float:
    random = np.random.default_rng(3)
    audits = (world.audit(random, with_areas=with_areas) for _ in range(trials))
    return float(np.mean([audit.criteria[criterion].verdict == Verdict.FAILS for audit in audits]))


def verdicts(groups: int, trials: int) -> None:
    print(
        f"\n{groups} groups, `fails` with the truth at the limit: parity, four fifths; and the same without areas"
    )
    for title, world in worlds(groups).items():
        limits = {
            "demographic_parity": world.at_the_limit(of_ratio=False),
            "four_fifths": world.at_the_limit(of_ratio=True),
        }
        shares = [
            failing(one, name, trials, with_areas=areas)
            for areas in (True, False)
            for name, one in limits.items()
        ]
        print(f"{title:40}", *(f"{share:.1%}" for share in shares), flush=True)
    for gap in (0, 0.1, 0.15, 0.2):
        share = failing(World(groups, group=gap), "demographic_parity", trials)
        print(f"A gap of {gap} by group fails parity in {share:.0%}")


def speed() -> None:
    world, random = World(4, group=0.1), np.random.default_rng(4)
    table, _, yes = world.draw(random, 1_000_000)
    table = table.assign(score=(yes + random.normal(0, 0.2, len(table))).clip(0, 1), repaid=table.pop("yes"))
    roles = {"score": "score", "label": "repaid", "threshold": 0.5, "adverse": False, "confirm": "repaid"}
    times = []
    for _ in range(5):
        start = time.perf_counter()
        fairdash.audit(table, probabilities={"race": world.columns}, area="area", **roles).to_dict()
        times.append(time.perf_counter() - start)
    print(f"A million rows, four groups, areas, scores and outcomes: {np.median(times):.2f} s (median of 5)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    trials = parser.parse_args().trials
    speed()
    for groups in SHARES:
        estimates(groups, trials)
        verdicts(groups, trials)


if __name__ == "__main__":
    main()
