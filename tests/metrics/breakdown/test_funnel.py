from math import log

import pandas as pd
import pytest

import fairdash
from benchmarks.applications import STAGES, as_log, synthetic_applications
from fairdash.analysis.saved import Saved
from fairdash.api.audit import analysis_of

LOG = {"stage_log": "stage", "stage_result": "result", "person": "applicant"}


def funnel(rows, **options):
    frame = pd.DataFrame(rows, columns=["group", "first", "second", "n"])
    return fairdash.audit(frame, protected="group", count="n", stage=["first", "second"], **options).to_dict()


def rates(audit):
    return {g["name"]: (g["n"], g["selection_rate"]["value"]) for g in audit["groups"]}


def test_each_stage_is_audited_among_those_who_passed_the_last():
    content = funnel(
        [
            *[("a", "no", "no", 200), ("a", "yes", "no", 400), ("a", "yes", "yes", 400)],
            *[("b", "no", None, 400), ("b", "yes", "no", 400), ("b", "yes", "yes", 100)],
            *[("b", "yes", None, 70), ("b", "yes", "withdrew", 30), ("a", "In progress", "no", 5)],
        ]
    )
    first, second = content["stages"]
    assert (first["stage"], rates(first)) == ("first", {"a": (1000, 0.8), "b": (1000, 0.6)})
    assert (second["stage"], rates(second)) == ("second", {"a": (800, 0.5), "b": (500, 0.2)})
    assert [(s["in_progress_by_group"], s["withdrew"]) for s in (first, second)] == [
        ({"a": 5}, 0),
        ({"b": 70}, 30),
    ]
    assert rates(content) == rates(content["start_to_end"]) == {"a": (1000, 0.4), "b": (900, 1 / 9)}
    most = {
        "stage": "second",
        "ahead": "a",
        "behind": "b",
        "ratio": 0.4,
        "share": log(0.4) / log(0.3),
        "clear": True,
    }
    assert content["contributes_most"] == pytest.approx(most)


def test_odd_rows_are_asked_about_and_then_counted_and_named():
    rows = [("a", None, "yes", 3), ("a", "no", "yes", 2), ("b", "yes", "yes", 4), ("b", "yes", None, 1)]
    with pytest.raises(fairdash.InputError, match=r'(?s)In which order.*"second" is either "yes" or blank'):
        funnel(rows)
    content = funnel(rows, confirm=["first", "second"])
    assert [rates(stage) for stage in content["stages"]] == [
        {"a": (2, 0), "b": (5, 1)},
        {"a": (3, 1), "b": (4, 1)},
    ]
    for start in ("3 people skipped a stage", "2 people passed a stage after"):
        assert any(warning.startswith(start) for warning in content["warnings"])


def test_results_in_other_words_need_the_passing_ones_named():
    rows = [("a", "good", 1, 3), ("a", "poor", None, 1), ("b", "good", 0, 2), ("b", "pending", None, 2)]
    with pytest.raises(fairdash.InputError, match='which of "good" and "poor" pass a stage'):
        funnel(rows)
    assert rates(funnel(rows, passed="Good")["stages"][0]) == {"a": (4, 0.75), "b": (2, 1)}


def test_a_log_in_any_order_gives_the_figures_of_a_column_per_stage():
    wide = synthetic_applications(3_000, months=3)
    options = {"protected": "sex", "stage": STAGES, "by": "age_band"}
    expected = fairdash.audit(wide, **options).to_dict()
    found = fairdash.audit(as_log(wide).sample(frac=1, random_state=0), **options, **LOG).to_dict()
    for key in ("stages", "segments", "contributes_most"):
        assert found[key] == expected[key]
    assert found["contributes_most"]["stage"] == "interview"
    older = wide[(wide["age_band"] == "40 and over") & (wide["screen"] == "yes") & (wide["sex"] == "Male")]
    segment = next(one for one in found["segments"] if one["segment"] == {"age_band": "40 and over"})
    assert rates(segment["stages"][1])["Male"][1] == (older["test"].dropna() == "yes").mean()


def test_in_a_log_without_results_a_later_row_means_that_a_stage_was_passed():
    frame = pd.DataFrame({"id": [1, 2, 2, 3, 3, 4], "group": list("aaabbb"), "step": list("xxyxzx")})
    content = fairdash.audit(
        frame, protected="group", person="id", stage_log="step", stage=list("xyz"), confirm="step"
    ).to_dict()
    assert [rates(stage) for stage in content["stages"]] == [
        {"a": (2, 0.5), "b": (2, 0.5)},
        {"a": (1, 0), "b": (1, 1)},
    ]
    with pytest.raises(fairdash.InputError, match="Did everyone with no row for the next stage fail"):
        fairdash.audit(frame, protected="group", person="id", stage_log="step", stage=list("xyz"))


def test_stages_leave_the_audit_of_a_score_as_it_is():
    frame, roles = synthetic_applications(1_000), {"protected": "sex", "score": "score", "label": "succeeded"}
    assert (
        fairdash.audit(frame, stage=STAGES, **roles).to_dict()["groups"]
        == fairdash.audit(frame, **roles).to_dict()["groups"]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stage": None}, 'has the stages "x" and "y". Name them in the order'),
        ({"stage": ["x", "w"]}, 'not "w"'),
        ({"stage": ["x", "X"]}, "named twice"),
        ({"numeric": True, "score": "result"}, "these results are amounts"),
        ({"person": None}, "Name the column that says whose"),
        ({}, 'both pass and fail one stage, but "applicant" has "2" in data row 3'),
    ],
)
def test_a_faulty_log_is_refused(options, message):
    frame = pd.DataFrame(
        {"applicant": [1, 2, 2, 2], "sex": list("fmmm"), "stage": list("xxxy"), "result": [0, 1, 0, 1]}
    )
    with pytest.raises(fairdash.InputError, match=message):
        fairdash.audit(frame, protected="sex", **(LOG | {"stage": ["x", "y"]} | options))


def test_a_log_with_one_month_in_focus_is_saved_and_reopened():
    log_rows = as_log(synthetic_applications(600, months=3))
    analysis = analysis_of(log_rows, protected="sex", stage=STAGES, period="month", **LOG)
    focused = analysis.with_settings(
        focus=analysis.full_audit.breakdown.segmenting.conditions(["applied"], ("2024-02",))
    )
    reopened = Saved.from_json(Saved.of(focused).to_json()).open(analysis.source).full_audit.to_dict()
    assert reopened == focused.full_audit.to_dict()
    assert [segment["segment"] for segment in reopened["segments"]] == [{"applied": "2024-02"}]
