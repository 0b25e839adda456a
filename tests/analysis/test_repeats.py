import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.analysis.classes import by_class
from fairdash.analysis.regrouping import audit_by
from fairdash.api.audit import analysis_of
from fairdash.metrics.audit_data import audit_frame
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.reports.strata import strata_findings


def admissions(**cells):
    """Each keyword is a group and a department, such as Fa, with the people admitted and the applicants."""
    rows = [
        (name[0], name[1], decision, people)
        for name, (admitted, applied) in cells.items()
        for decision, people in ((1, admitted), (0, applied - admitted))
    ]
    frame = pd.DataFrame(rows, columns=["sex", "department", "admitted", "n"])
    return analysis_of(
        frame, protected="sex", prediction="admitted", count="n", within="department"
    ).full_audit.strata


def test_simpsons_paradox_is_seen():
    result = admissions(Fa=(180, 200), Fb=(540, 1800), Ma=(1440, 1800), Mb=(40, 200))
    assert [group.rates["selection_rate"].value for group in result.overall.groups] == [0.36, 0.74]
    # Women are 10 points ahead in both departments: 90% against 80%, and 30% against 20%.
    assert (result.gap.gap, result.gap.highest) == (pytest.approx(0.1), "F")
    assert "Simpson's paradox" in strata_findings(result)[1]


def test_within_and_by_give_one_adjusted_gap_with_mantel_and_haenszels_weights():
    rows = [("F", "a", 20, 100), ("M", "a", 150, 300), ("F", "b", 300, 600), ("M", "b", 120, 200)]
    frame = pd.DataFrame(rows, columns=["sex", "department", "admitted", "n"])
    roles = {"protected": "sex", "selected_count": "admitted", "count": "n"}
    content = fairdash.audit(frame, within="department", by="department", **roles).to_dict()
    # The weights are 100 * 300 / 400 = 75 and 600 * 200 / 800 = 150, on gaps of 30 and 10 points.
    assert content["strata"]["adjusted"]["gap"] == pytest.approx((75 * 0.3 + 150 * 0.1) / 225)
    assert content["strata"]["adjusted"] == pytest.approx(content["pooled"]["criteria"]["demographic_parity"])


def test_opposite_gaps_do_not_cancel_into_a_pass():
    result = admissions(Fa=(7000, 10000), Fb=(3000, 10000), Ma=(3000, 10000), Mb=(7000, 10000))
    assert result.gap.gap == pytest.approx(0)
    assert result.gap.verdict == "inconclusive"
    assert result.failing == ("a", "b")


def test_a_stratum_without_one_group_is_left_out_and_counted():
    result = admissions(Fa=(50, 100), Ma=(50, 100), Mb=(70, 70))
    assert (result.gap.gap, result.uncovered) == (0, 70)
    assert admissions(Fa=(1, 2), Mb=(1, 2)).gap.verdict == "undefined"


def test_classes_come_worst_first_with_intervals_that_hold_across_them():
    rows = [("a", "low", "low", 100), ("a", "mid", "mid", 100), ("a", "high", "high", 100)]
    rows += [("b", "low", "low", 100), ("b", "mid", "mid", 90), ("b", "mid", "low", 10)]
    rows += [("b", "high", "high", 40), ("b", "high", "mid", 60)]
    frame = pd.DataFrame(rows, columns=["g", "y", "p", "n"])
    analysis = analysis_of(frame, protected="g", label="y", prediction="p", count="n", positive="high")
    classes = by_class(analysis)
    assert list(classes) == ["high", "mid", "low"]
    across, alone = (audit.criteria["equal_opportunity"] for audit in (classes["high"], analysis.audit))
    assert across.gap == alone.gap == pytest.approx(0.6)
    assert across.low < alone.low


def test_a_built_in_model_predicts_every_class():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": random.choice(list("ab"), 600), "x": random.random(600)})
    frame["y"] = pd.cut(frame["x"], 3, labels=["low", "mid", "high"])
    analysis = analysis_of(frame, protected="g", label="y", positive=["mid", "high"], builtin="boosting")
    assert analysis.audit.overall["base_rate"].value == pytest.approx(2 / 3, abs=0.1)
    assert all(audit.overall["accuracy"].value > 0.95 for audit in by_class(analysis).values())
    assert len(by_class(analysis)) == 3


def test_regrouping_keeps_each_persons_decision_even_in_a_lottery():
    frame = pd.DataFrame({"g": list("aabb"), "h": list("xyxy"), "s": [1, 2, 1, 2]})
    policy = ThresholdPolicy(((("a",), Rule((2.0,))), (("b",), Rule((1.0, np.inf), (0.5, 0.5)))))
    regrouped = audit_by(analysis_of(frame, protected="g", score="s", threshold=2).with_policy(policy), ["h"])
    assert audit_frame(regrouped)["selection_rate"].tolist() == [0.25, 0.75]
    assert audit_frame(regrouped)["n"].tolist() == [2, 2]
