"""Held-out accuracy, gaps and leakage before and after the sweep, at its default settings.

python -m benchmarks.retrain [CASE ...] [--seeds 5]
"""

import argparse
import time

from benchmarks.retrain_cases import CASES, MAX_GAP, Case, report
from fairdash.goal import Aim, Goal
from fairdash.mitigation.adversarial.probes import probe, probe_rows
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.sweep import sweep


def run(case: Case, seed: int) -> list[dict[str, float]]:
    """The figures before and after."""
    (train, test), adverse = case.split(seed), bool(case.settings.adverse)
    wall, cpu = time.perf_counter(), time.process_time()
    swept = sweep(train, Goal(Aim(case.criterion), MAX_GAP), Recipe(), adverse=adverse, seed=seed)
    times = {"seconds": time.perf_counter() - wall, "CPU seconds": time.process_time() - cpu}
    probed, outcomes = (
        probe_rows(train, seed=seed),
        Outcomes.of(case.criterion, adverse=adverse),
    )
    sides = []
    for checkpoint in (swept.checkpoints[0], swept.checkpoints[swept.chosen]):
        network = checkpoint.network
        unseen = network.represent(test.frame)
        leakage = probe(probed, test, network.represent(probed.frame), unseen, outcomes, seed=seed)
        figures = case.figures(test, network.score(unseen) >= network.threshold)
        sides.append(
            figures | {"linear AUC": leakage.linear.value, "non-linear AUC": leakage.nonlinear.value}
        )
    sides[1] |= {"strength": checkpoint.strength, **times}
    return sides


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    for name in arguments.cases or CASES:
        runs = [run(CASES[name], seed) for seed in range(arguments.seeds)]
        report(f"{name}, before", [before for before, _ in runs])
        report(f"{name}, after", [after for _, after in runs])


if __name__ == "__main__":
    main()
