"""A change has an onset, an alarm and perhaps an end, for everyone, each segment and each stage."""

import json

import numpy as np
import pandas as pd
import pytest

import fairdash
from benchmarks.applications import STAGES, planted_gap
from benchmarks.segments import dated, false_alarms_in_funnel, still_failing
from fairdash.charts.breakdown import gap_over_time
from fairdash.reports.blocks import Table
from fairdash.reports.breakdown.over_time import remarks
from fairdash.reports.breakdown.summary import breakdown_view, time_finding

STEADY = [0] * 6
FUNNEL = {"protected": "sex", "stage": STAGES, "by": "department", "period": "month"}


def counted(months):
    """Each month, from January 2023, is ((selected, people) of group a, the same of b)."""
    cells = [
        (f"{2023 + at // 12}-{at % 12 + 1:02}-15", group, decision, n)
        for at, month in enumerate(months)
        for group, (hits, of) in zip("ab", month, strict=True)
        for decision, n in ((1, hits), (0, of - hits))
        if n
    ]
    frame = pd.DataFrame(cells, columns=["day", "group", "decision", "n"])
    options = {"protected": "group", "prediction": "decision", "count": "n", "adverse": False}
    return fairdash.audit(frame, period="month", **options).breakdown


def with_gaps(points):
    return counted([((500, 1000), (500 - 10 * gap, 1000)) for gap in points])


def spans(breakdown):
    return [(change.onset, change.periods[-1], change.ongoing) for change in breakdown.changes]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([*STEADY, 20], [("2023-07", "2023-07", True)]),
        ([*STEADY, 20, *STEADY], [("2023-07", "2023-07", False)]),
        ([0, 20, *STEADY], [("2023-02", "2023-02", False)]),
        ([20, *STEADY], [("2023-01", "2023-01", False)]),
        ([0] + [20] * 6, [("2023-02", "2023-07", True)]),
        ([20] * 3 + STEADY, [("2023-04", "2023-09", True)]),
        (STEADY + [10] * 60, [("2023-07", "2028-06", True)]),
        (STEADY + [30] * 3 + [8] * 6, [("2023-07", "2024-03", True)]),
        (STEADY + [30] * 3 + [12] * 3 + STEADY, [("2023-07", "2023-12", False)]),
        (STEADY + [10] * 6 + [4], [("2023-07", "2024-01", True)]),
        ([*STEADY, 20, 20, -20, -20], [("2023-07", "2023-08", False), ("2023-09", "2023-10", True)]),
        ([*STEADY, 20, 0, 0, 20], [("2023-07", "2023-07", False), ("2023-10", "2023-10", True)]),
    ],
)
def test_a_change_lasts_until_the_gap_is_clearly_back(points, expected):
    breakdown = with_gaps(points)
    assert spans(breakdown) == expected
    assert bool(breakdown.still_changed) == expected[-1][2]


def test_a_bad_month_is_left_out_of_the_level():
    _, later = with_gaps([0, 0, 45, 0, 0, 0, 12]).changes
    assert (later.onset, later.before, later.now) == ("2023-07", pytest.approx(0), pytest.approx(0.12))


@pytest.mark.slow
def test_the_alarm_comes_when_a_monthly_job_would_have_raised_it():
    points = STEADY * 2 + [5] * 8
    breakdown = with_gaps(points)
    (change,) = breakdown.changes
    first = next(months for months in range(12, 21) if with_gaps(points[:months]).still_changed)
    assert change.onset == "2024-01" < change.period == f"2024-{first - 12:02}"
    marks = remarks(breakdown.timelines()[0])
    assert (marks["2024-01"], marks[change.period]) == ("gap changed", "gap still changed; alarm")
    drawn = {trace.name: list(trace.x) for trace in gap_over_time(breakdown.timelines()[0]).data}
    assert (drawn["Changed"], drawn["Alarm"]) == (breakdown.changed, [change.period])


def test_a_season_that_moves_the_rate_and_the_mix_makes_no_gap():
    usual, campus = ((1800, 9000), (200, 1000)), ((600, 1000), (5400, 9000))
    assert counted([usual] * 3 + [campus, usual] * 3).changes == []


def test_a_month_without_one_group_neither_ends_nor_starts_a_change():
    steady, bad, empty = ((500, 1000), (500, 1000)), ((500, 1000), (300, 1000)), ((500, 1000), (0, 0))
    assert spans(counted([empty, steady, steady, empty, bad, empty])) == [("2023-05", "2023-05", True)]


def test_a_recovery_is_told():
    breakdown = with_gaps([*STEADY, 20, *STEADY])
    finding, more = time_finding(breakdown, breakdown.watched)
    assert finding == "The gap in demographic parity changed in 2023-07 and came back after 2023-07."
    assert "was 20.0 points below that of “a” in 2023-07, against a usual 0.0 points" in more


@pytest.mark.slow
def test_with_noise_a_bad_month_is_forgiven_and_a_lasting_change_is_not():
    year = [0.0] * 12
    assert still_failing(100, [*year, 0.2, *STEADY]) == pytest.approx((1, 0), abs=0.03)
    assert still_failing(60, year + [0.1] * 24) == pytest.approx((1, 1), abs=0.02)


@pytest.mark.slow
def test_a_gap_at_one_stage_of_one_department_is_placed_and_dated():
    result = fairdash.audit(planted_gap(0.4), **FUNNEL)
    breakdown = result.breakdown
    (change,) = json.loads(json.dumps(result.to_dict(), allow_nan=False))["changes"]
    told = [change[key] for key in ("within", "stage", "fell", "onset", "period", "ongoing")]
    assert told == ["IT", "interview", "Female", "2024-10", "2024-12", True]
    assert "adjusted" not in change
    finding, more = time_finding(breakdown, breakdown.watched)
    assert "at the stage “interview” within “IT” changed around 2024-10 and has not come back" in finding
    assert "The alarm came in 2024-12" in more
    tables = (block for block in breakdown_view(breakdown) if isinstance(block, Table))
    table = next(block.shown for block in tables if block.title.startswith("Changes over time"))
    assert table[["Where", "Alarm", "Until"]].to_numpy().tolist() == [
        ["IT · interview", "2024-12", "ongoing"]
    ]
    assert sum(timeline.alpha for timeline in breakdown.timelines()) == pytest.approx(0.05)


@pytest.mark.slow
def test_a_large_gap_is_dated_rightly_and_false_alarms_are_rare_among_all_stages():
    found, in_october, in_range = dated(100, 0.4)
    assert in_october >= 0.8
    assert in_range >= 0.95 * found
    assert false_alarms_in_funnel(40) <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("decision", [{"prediction": "passed", "adverse": False}, {"stage": ["passed"]}])
@pytest.mark.parametrize("explained", [True, False])
def test_the_adjusted_gap_tells_a_new_mix_of_people_from_a_new_bias(decision, explained):
    random, size = np.random.default_rng(0), 12_000
    month, b = random.integers(1, 7, size), random.random(size) < 0.5
    hit = b & (month > 4)
    senior = random.random(size) < 0.6 - 0.5 * hit * explained
    passed = random.random(size) < 0.3 + 0.4 * senior - 0.2 * hit * (not explained)
    frame = pd.DataFrame(
        {
            "day": [f"2024-{m:02}-01" for m in month],
            "g": np.where(b, "b", "a"),
            "senior": senior,
            "passed": passed,
        }
    )
    result = fairdash.audit(frame, protected="g", period="month", control="senior", **decision)
    change = result.to_dict()["changes"][-1]
    assert (change["onset"], change["now"]) == ("2024-05", pytest.approx(0.2, abs=0.04))
    assert change["adjusted"]["value"] == pytest.approx(0 if explained else 0.2, abs=0.04)
    assert change["adjusted_before"]["value"] == pytest.approx(0, abs=0.03)
    alone = fairdash.audit(frame[month > 4], protected="g", control="senior", reference="b", **decision)
    assert change["adjusted"] == pytest.approx(alone.to_dict()["controlled"][0]["difference"])
    assert "Adjusted for the controls" in time_finding(result.breakdown, result.breakdown.watched)[1]


def test_a_step_in_amounts_is_dated_and_ends():
    random, size = np.random.default_rng(0), 6_000
    month, b = random.integers(1, 10, size), random.random(size) < 0.5
    pay = random.normal(100, 10, size) + 5 * month - 8 * (b & np.isin(month, (4, 5)))
    frame = pd.DataFrame({"day": [f"2024-{m:02}-01" for m in month], "g": np.where(b, "b", "a"), "pay": pay})
    breakdown = fairdash.audit(frame, protected="g", score="pay", numeric=True, period="month").breakdown
    assert spans(breakdown) == [("2024-04", "2024-05", False)]


@pytest.mark.slow
def test_sparse_stages_and_segments_without_dates_have_timelines_too():
    people = planted_gap(0, rows=300)
    people["applied"] = people["applied"].where(people["department"] != "Legal")
    people.loc[people["sex"] == "Female", list(STAGES)] = ["no", None, None, None]
    breakdown = fairdash.audit(people, **FUNNEL).breakdown
    assert breakdown.changes == []
    for shown in range(len(breakdown.timelines())):
        assert time_finding(breakdown, breakdown.watched, shown)[0]
