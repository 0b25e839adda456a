"""People without a score or a decision keep a criterion from holding, where they could change it."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.reports.main_finding import main_finding


def table(blank):
    """Half of the 50,000 in each group are selected, and half have the outcome. `blank` of b have no score."""
    kept = {"a": 50_000, "b": 50_000 - blank}
    rows = [(g, y, s, n // 4) for g, n in kept.items() for y in (0, 1) for s in (0.2, 0.8)]
    rows += [("b", y, np.nan, blank // 2) for y in (0, 1)]
    return pd.DataFrame(rows, columns=["g", "y", "s", "n"])


def audit(frame, **options):
    options = {"protected": "g", "score": "s", "threshold": 0.5, "count": "n", "adverse": False} | options
    return fairdash.audit(frame, label="y", **options)


def test_nothing_holds_where_most_of_one_group_has_no_score():
    result = audit(table(30_000))
    assert {gap.verdict for gap in result.criteria.values()} == {"inconclusive"}
    assert 'those left out of "b" for want of a result' in main_finding(result.full).context
    assert "more people" not in main_finding(result.full).context


@pytest.mark.parametrize(("blank", "verdict"), [(1_000, "holds"), (6_000, "inconclusive")])
def test_it_turns_on_how_far_they_could_move_the_rate(blank, verdict):
    # They move b's rate by at most half their share: 1 point or 6, against a tolerance of 5.
    assert audit(table(blank), tolerance=0.05).criteria["demographic_parity"].verdict == verdict


def test_an_error_rate_allows_for_the_unscored_with_that_outcome():
    frame = pd.concat([table(0), pd.DataFrame([("b", 0, np.nan, 25_000)], columns=["g", "y", "s", "n"])])
    criteria = audit(frame).criteria
    assert (criteria["equal_opportunity"].verdict, criteria["equalized_odds"].verdict) == (
        "holds",
        "inconclusive",
    )


def test_a_group_of_which_nobody_has_a_score_is_not_overlooked():
    frame = pd.concat([table(0), pd.DataFrame([("c", 1, np.nan, 5_000)], columns=["g", "y", "s", "n"])])
    assert audit(frame).criteria["demographic_parity"].unscored == ("c",)


def test_segments_and_single_attributes_allow_for_them_too():
    frame = pd.concat([table(30_000).assign(h=h, site=site) for h in "uv" for site in ("north", "south")])
    content = audit(frame, protected=["g", "h"], by="site").to_dict()
    parts = [*content["attributes"], *content["segments"]]
    assert [part["criteria"]["demographic_parity"]["verdict"] for part in parts] == ["inconclusive"] * 4


@pytest.mark.parametrize(("word", "verdict"), [(None, "inconclusive"), ("withdrawn", "holds")])
def test_a_blank_decision_counts_and_a_withdrawal_does_not(word, verdict):
    rows = [*((g, d, 20_000) for g in "ab" for d in ("hired", "rejected")), ("b", word, 30_000)]
    frame = pd.DataFrame(rows, columns=["g", "status", "n"])
    result = fairdash.audit(frame, protected="g", prediction="status", count="n", confirm="status")
    assert result.criteria["demographic_parity"].verdict == verdict


def test_blank_amounts_count_too():
    pay = np.tile(np.linspace(40, 60, 5_000), 2)
    frame = pd.DataFrame({"g": np.repeat(["a", "b"], 5_000), "pay": pay})
    options = {"protected": "g", "prediction": "pay", "numeric": True, "adverse": False}
    assert fairdash.audit(frame, **options).criteria["mean_prediction"].verdict == "holds"
    frame = pd.concat([frame, pd.DataFrame({"g": ["b"] * 3_000, "pay": np.nan})])
    assert fairdash.audit(frame, **options).criteria["mean_prediction"].verdict == "inconclusive"
