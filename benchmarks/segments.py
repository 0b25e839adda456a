"""False alarms, power and speed of segments and periods: `python -m benchmarks.segments [alarms|onset|speed]`."""

import contextlib
import io
import sys
from itertools import pairwise

import numpy as np
import pandas as pd

from benchmarks.applications import STAGES, planted_gap
from benchmarks.peer_runs import timed
from benchmarks.people import synthetic_people
from fairdash import audit
from fairdash.cli.gate import Demand, passes
from fairdash.criteria import Criterion
from fairdash.metrics.breakdown.change import Episode, Monitor, window_alpha
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.measures import Sums

MONTHS = 24


def episodes(people: np.ndarray, hits: np.ndarray, alpha: float = ALPHA) -> list[Episode]:
    """The changes in counts by month and group."""
    sums = Sums.of_shares(np.array([people] * 3, dtype=float), np.array([hits] * 3, dtype=float))
    counted, alpha = np.full(hits.shape[1], True), window_alpha(alpha, max(MONTHS, len(hits)))
    return list(Monitor.of({"selection_rate": sums}, counted, alpha=alpha).episodes())


def simulated(
    trials: int, shifts: list[float], *, groups: int = 2, size: int = 500, rate: float = 0.3
) -> list[list[Episode]]:
    """Each trial's changes, where the first group's rate is lower by one of the `shifts` in each month."""
    random, chances = np.random.default_rng([groups, size, len(shifts)]), np.full((len(shifts), groups), rate)
    chances[:, 0] -= shifts
    people = np.full(chances.shape, size)
    return [episodes(people, hits) for hits in random.binomial(size, chances, (trials, *chances.shape))]


def alarms(
    trials: int, *, shift: float, steady: int = 12, groups: int = 2, size: int = 500, rate: float = 0.3
) -> float:
    """The share of trials with an alarm in 24 months, or with a `shift`, in the year after the `steady` months."""
    found = simulated(trials, [0.0] * steady + [shift] * 12, groups=groups, size=size, rate=rate)
    return float(np.mean([any(one.alarm >= steady or not shift for one in each) for each in found]))


def still_failing(trials: int, shifts: list[float]) -> tuple[float, float]:
    """The share of trials with an alarm, and of those, the share in which a change lasts into the last month."""
    raised = [each for each in simulated(trials, shifts) if each]
    return len(raised) / trials, float(np.mean([each[-1].ongoing for each in raised]))


def dated(trials: int, size: float, *, stage: str = "interview", departments: int = 8) -> np.ndarray:
    """For `planted_gap`, drawn as the counts of its one faulty stage and tested with that stage's share of the 5%.

    The shares of trials in which it is found, found with October as its onset, and with October in the onset's range.
    """
    random, chances = np.random.default_rng([departments, round(100 * size)]), np.full((12, 2), 0.7)
    chances[9:, 0] -= size
    reaching = 18_000 / departments / chances.size * 0.7 ** STAGES.index(stage)
    alpha, found = ALPHA / 2 / ((departments + 1) * (len(STAGES) + 1) - 1), np.zeros(3)
    for people in random.poisson(reaching, (trials, *chances.shape)):
        for one in episodes(people, random.binomial(people, chances), alpha)[-1:]:
            found += True, one.during[0] == 9, one.onsets[0] <= 9 <= one.onsets[1]
    return found / trials


def dated_in_audits(trials: int, size: float) -> np.ndarray:
    """As `dated`, by whole audits of `planted_gap`. Only a lasting change at IT's interview counts."""
    found = np.zeros(3)
    for seed in range(trials):
        result = audit(
            planted_gap(size, seed=seed), protected="sex", stage=STAGES, by="department", period="month"
        )
        assert result.breakdown
        for one in result.breakdown.still_changed:
            if (one.within, one.stage) == ("IT", "interview"):
                found += True, one.onset == "2024-10", one.onsets[0] <= "2024-10" <= one.onsets[1]
    return found / trials


def false_alarms_in_funnel(trials: int) -> float:
    """In any of the 45 timelines of a year like that of `planted_gap`, with no gap. The stages are drawn as counts."""
    random, raised = np.random.default_rng(45), 0
    for _ in range(trials):
        reached = [random.poisson(18_000 / 8 / 24, (8, 12, 2))]
        for _ in STAGES:
            reached.append(random.binomial(reached[-1], 0.7))
        decisions = [(reached[0], reached[-1]), *pairwise(reached)]
        first, *others = (
            counts
            for of, hits in decisions
            for counts in [(of.sum(0), hits.sum(0)), *zip(of, hits, strict=True)]
        )
        alpha = ALPHA / 2 / len(others)
        raised += bool(episodes(*first, ALPHA / 2)) or any(episodes(*counts, alpha) for counts in others)
    return raised / trials


def onsets() -> None:
    for stage, departments in (("interview", 8), ("screen", 8), ("interview", 3)):
        for size in (0.2, 0.3, 0.4, 0.5):
            found = dated(500, size, stage=stage, departments=departments)
            print(
                f"{100 * size:.0f} points at the {stage} of 1 in {departments} departments: "
                "found {:.0%}, in October {:.0%}, October in range {:.0%}".format(*found)
            )
    found = dated_in_audits(50, 0.3)
    print(
        "30 points, by whole audits: found {:.0%}, in October {:.0%}, October in range {:.0%}".format(*found)
    )
    print(f"no gap in 45 timelines, a false alarm in any: {false_alarms_in_funnel(500):.1%}")


def false_failures(trials: int, segments: int, size: int) -> tuple[float, float, float]:
    """With no true gap and no tolerance: how often a segment fails, the pooled gap fails, and the gate closes."""
    random, failures = np.random.default_rng([segments, size]), np.zeros(3)
    cells = pd.MultiIndex.from_product(
        [[1, 0], range(segments), ["a", "b"]], names=["decision", "segment", "group"]
    )
    parity = Criterion.DEMOGRAPHIC_PARITY
    for _ in range(trials):
        hits = random.binomial(size, random.uniform(0.2, 0.4, segments).repeat(2))
        frame = cells.to_frame(index=False).assign(n=np.r_[hits, size - hits])
        result = audit(frame, protected="group", prediction="decision", count="n", by="segment", tolerance=0)
        assert result.breakdown
        assert result.breakdown.pooled
        with contextlib.redirect_stderr(io.StringIO()):
            closed = not passes(result, parity, Demand.NO_MORE)
        anywhere = any(part.gap(parity).verdict == "fails" for part in result.breakdown.segments)
        failures += anywhere, result.breakdown.pooled.gap(parity).verdict == "fails", closed
    return tuple(failures / trials)


def error_rates() -> None:
    for groups, size, rate in ((2, 500, 0.3), (2, 500, 0.5), (2, 50, 0.1), (2, 20_000, 0.3), (5, 500, 0.3)):
        found = alarms(2_000, shift=0, groups=groups, size=size, rate=rate)
        print(f"false alarms in 24 months, {groups} groups of {size:,} a month at {rate:.0%}: {found:.1%}")
    for steady, rate in ((12, 0.3), (12, 0.5), (3, 0.3)):
        found = alarms(500, shift=0.1, steady=steady, rate=rate)
        print(f"10 points from {rate:.0%} after {steady} steady months, caught within a year: {found:.1%}")
    year, clean = [0.0] * 12, [0.0] * 6
    courses = {f"one month of {n} points, then six clean": [*year, n / 100, *clean] for n in (10, 20)}
    courses["a first month of 20 points, then six clean"] = [0.2, *clean]
    courses |= {f"10 points for {n} months": year + [0.1] * n for n in (6, 12, 48)}
    for name, course in courses.items():
        found = still_failing(500, course)
        print(name + ": an alarm in {:.1%}, of which still failing {:.1%}".format(*found))
    found = false_failures(1_000, 10, 2_000)
    print("10 segments, false failures of a segment {:.1%}, the pool {:.1%}, the gate {:.1%}".format(*found))


def speed(rows: int = 1_000_000, segments: int = 100) -> None:
    from fairlearn.metrics import MetricFrame, false_positive_rate, selection_rate, true_positive_rate

    frame = synthetic_people(rows).assign(segment=np.random.default_rng(1).integers(segments, size=rows))
    roles = {"protected": "group", "label": "label", "score": "score"}
    one, _ = timed(lambda: audit(frame, **roles).to_dict(), 5)
    many, _ = timed(lambda: audit(frame, by="segment", **roles).to_dict(), 5)
    print(f"one audit {one:.3f} s; {segments} segments {many:.3f} s, {many / one:.1f} times as long")
    metrics = {rate.__name__: rate for rate in (selection_rate, true_positive_rate, false_positive_rate)}
    given = {"y_true": frame["label"], "y_pred": frame["score"] >= 0.5, "sensitive_features": frame["group"]}
    theirs, _ = timed(
        lambda: MetricFrame(metrics=metrics, control_features=frame["segment"], **given).by_group, 1
    )
    print(f"fairlearn's control_features, three rates without intervals: {theirs:.2f} s")


if __name__ == "__main__":
    for name, run in (("alarms", error_rates), ("onset", onsets), ("speed", speed)):
        if name in sys.argv[1:] or not sys.argv[1:]:
            run()
