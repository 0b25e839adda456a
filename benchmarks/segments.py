"""False alarms, power and speed of segments and periods: `python -m benchmarks.segments [alarms|speed]`."""

import contextlib
import io
import sys

import numpy as np
import pandas as pd

from benchmarks.peer_runs import timed
from benchmarks.people import synthetic_people
from fairdash import audit
from fairdash.cli.gate import Demand, passes
from fairdash.criteria import Criterion
from fairdash.metrics.breakdown.change import shifts, then_and_now
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.measures import Sums
from fairdash.metrics.rates import GroupRates

MONTHS = 24


def alarms(
    trials: int, *, shift: float, steady: int = 12, groups: int = 2, size: int = 500, rate: float = 0.3
) -> float:
    """The share of trials with an alarm in 24 months, or with a `shift`, in the year after the `steady` months."""
    random = np.random.default_rng([groups, size, steady])
    chances = np.full((MONTHS, groups), rate)
    chances[steady:, 0] -= shift
    watched = range(steady, steady + 12) if shift else range(MONTHS)
    names, raised = [str(n) for n in range(max(MONTHS, groups))], 0
    for hits in random.binomial(size, chances, (trials, MONTHS, groups)):
        sums = Sums.of_shares(np.full((3, MONTHS, groups), float(size)), np.array([hits] * 3))
        measures = {"selection_rate": GroupRates.of(then_and_now(sums))}
        found = shifts(
            measures, names[:MONTHS], names, counted=np.full(groups, True), alpha=ALPHA / (MONTHS - 1)
        )
        raised += any(int(one.period) in watched for one in found)
    return raised / trials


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
        found = alarms(4_000, shift=0, groups=groups, size=size, rate=rate)
        print(f"false alarms in 24 months, {groups} groups of {size:,} a month at {rate:.0%}: {found:.1%}")
    for steady, rate in ((12, 0.3), (12, 0.5), (3, 0.3)):
        found = alarms(2_000, shift=0.1, steady=steady, rate=rate)
        print(f"10 points from {rate:.0%} after {steady} steady months, caught within a year: {found:.1%}")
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
    for name, run in (("alarms", error_rates), ("speed", speed)):
        if name in sys.argv[1:] or not sys.argv[1:]:
            run()
