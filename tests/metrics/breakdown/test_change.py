import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import fairdash
from benchmarks.applications import synthetic_applications
from benchmarks.segments import alarms
from fairdash.data.values import FILE


def monthly(months, **options):
    """Each month is ((selected, people) of group a, the same of b)."""
    cells = [
        (f"{2023 + at // 12}-{at % 12 + 1:02}-15", group, decision, n)
        for at, month in enumerate(months)
        for group, (hits, of) in zip("ab", month, strict=True)
        for decision, n in ((1, hits), (0, of - hits))
    ]
    frame = pd.DataFrame(cells, columns=["day", "group", "decision", "n"])
    return fairdash.audit(
        frame, protected="group", prediction="decision", count="n", period="month", **options
    )


def test_a_shift_has_newcombes_interval_from_four_exact_ones():
    content = monthly([((300, 1000), (250, 1000))] * 12 + [((300, 1000), (130, 1000))]).to_dict()
    assert content["changed"] == ["2024-01"]
    (shift,) = content["changes"]
    assert (shift["rose"], shift["fell"], shift["before"], shift["now"]) == pytest.approx(
        ("a", "b", 0.05, 0.17)
    )
    windows = sum((24 - length) / length for length in range(1, 24))
    now_a, now_b, then_a, then_b = (
        binomtest(*counts).proportion_ci(1 - 0.05 / windows)
        for counts in ((300, 1000), (130, 1000), (3600, 12000), (3000, 12000))
    )
    down = np.linalg.norm([0.3 - now_a.low, now_b.high - 0.13, then_a.high - 0.3, 0.25 - then_b.low])
    assert shift["size"]["low"] == pytest.approx(0.12 - down)


def test_a_gap_that_turns_round_has_changed_and_one_that_moves_with_everyone_has_not():
    steady = [((400, 1000), (300, 1000))] * 6
    assert monthly([*steady, ((300, 1000), (400, 1000))]).breakdown.changed == ["2023-07"]
    assert monthly([*steady, ((700, 1000), (600, 1000))]).breakdown.changed == []


@pytest.mark.slow
def test_false_alarms_are_rare_and_a_shift_of_ten_points_is_caught():
    assert alarms(400, shift=0) <= 0.05
    assert alarms(200, shift=0.1) >= 0.9


@pytest.mark.parametrize("cause", ["scores", "outcomes", "mix"])
def test_it_says_what_moved(cause):
    random, size = np.random.default_rng(0), 12_000
    month = random.integers(1, 7, size)
    b = random.random(size) < 0.5 + 0.2 * (month == 6) * (cause == "mix")
    hit = b & (month == 6)
    frame = pd.DataFrame(
        {
            "day": [f"2024-{m:02}-01" for m in month],
            "group": np.where(b, "b", "a"),
            "score": random.random(size) - 0.2 * hit * (cause == "scores"),
            "outcome": random.random(size) < 0.5 - 0.2 * hit * (cause == "outcomes"),
        }
    )
    audit = fairdash.audit(frame, protected="group", score="score", threshold=0.5, label="outcome", by="day")
    (timeline,) = audit.breakdown.timelines()
    assert {period: list(moved) for period, moved in timeline.moved.items() if moved} == {"2024-06": [cause]}
    assert list(timeline.changed) == ["2024-06"] * (cause == "scores")
    assert timeline.moved["2024-06"][cause]["b"] == pytest.approx(0.2 if cause == "mix" else -0.2, abs=0.04)


@pytest.mark.slow
def test_periods_with_few_outcomes_are_marked_and_not_judged():
    frame = synthetic_applications(40_000)
    options = {"protected": "sex", "label": "succeeded", "score": "score", "lead_with": "equal_opportunity"}
    content = fairdash.audit(frame, period="month", **options).to_dict()
    marked = {s["segment"]["applied"]: s for s in content["segments"] if s["few_outcomes"]}
    assert list(marked) == ["2025-05", "2025-06"]
    assert {s["criteria"]["equal_opportunity"]["verdict"] for s in marked.values()} == {"inconclusive"}
    assert content["changed"][0] == "2025-01"
    assert not marked.keys() & set(content["changed"])


def test_a_change_within_one_segment_is_found():
    cells = [
        (unit, f"2024-{month:02}", group, decision, n)
        for unit in "xz"
        for month in range(1, 5)
        for group in "ab"
        for hits in [700 if month == 4 and (unit, group) in (("x", "a"), ("z", "b")) else 500]
        for decision, n in ((1, hits), (0, 1000 - hits))
    ]
    frame = pd.DataFrame(cells, columns=["unit", "month", "group", "decision", "n"])
    audit = fairdash.audit(frame, protected="group", prediction="decision", count="n", by=["unit", "month"])
    changes = audit.to_dict()["changes"]
    assert [(c["period"], c["within"], c["rose"]) for c in changes] == [
        ("2024-04", "x", "a"),
        ("2024-04", "z", "b"),
    ]


@pytest.mark.parametrize(
    ("name", "dates", "period", "expected"),
    [
        ("day", ["31/12/2023", "01/04/2024", None], "quarter", ["2023-Q4", "2024-Q2", None]),
        ("day", ["Oct 2024", "Feb 2024", "Feb 2024"], "month", ["2024-02", "2024-10"]),
        ("day", [2024, 2023, 2023], "year", ["2023", "2024"]),
        (FILE, ["hires_2024-02.csv", "202401.csv", "202401.csv"], "month", ["2024-01", "2024-02"]),
    ],
)
def test_periods_are_named_in_order_of_time(name, dates, period, expected):
    frame = pd.DataFrame({name: dates, "group": list("aba"), "decision": [1, 0, 0]})
    content = fairdash.audit(
        frame, protected="group", prediction="decision", by=name, period=period
    ).to_dict()
    assert [segment["segment"][name] for segment in content["segments"]] == expected


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, {}, "No column holds dates"),
        ({"a": "2024-01-01", "b": "2024-02-01"}, {}, '"a" and "b" hold dates'),
        ({"a": ["01/02/2024", "03/04/2024"]}, {}, "two ways. Which comes first"),
        ({"a": ["2024-01-01", "soon"], "b": "2024-02-01"}, {"by": "a"}, '"soon" in data row 2'),
    ],
)
def test_unclear_dates_are_refused(columns, options, message):
    frame = pd.DataFrame({"group": ["a", "b"], "decision": [1, 0], **columns})
    with pytest.raises(fairdash.InputError, match=message):
        fairdash.audit(frame, protected="group", prediction="decision", period="month", **options)
