"""Outcomes are often known only for those who were selected, and among them every group looks alike."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.analysis.regrouping import audit_by
from fairdash.api.audit import analysis_of
from fairdash.criteria import Criterion
from fairdash.metrics.audit_data import audit_dict
from fairdash.reports.documents.impact import impact_report

ROLES = {"protected": "g", "label": "y", "score": "s", "count": "n"}


@pytest.fixture
def loans():
    """Of 10,000 in each group, 6,000 and 3,000 are approved. The rest have no outcome."""
    rows = [("a", 1, 0.9, 5_000), ("a", 0, 0.9, 1_000), ("a", None, 0.1, 4_000)]
    rows += [("b", 1, 0.9, 2_500), ("b", 0, 0.9, 500), ("b", None, 0.1, 7_000)]
    return pd.DataFrame(rows, columns=["g", "y", "s", "n"])


def selection(content):
    return [group["selection_rate"]["value"] for group in content["groups"]]


def test_selection_counts_everyone_and_error_rates_are_undefined(loans):
    analysis = analysis_of(loans, **ROLES)
    for audit in (analysis.audit, audit_by(analysis, ["g"])):
        content = audit_dict(audit)
        assert (content["people"], content["rows"], selection(content)) == (20_000, 6, [0.6, 0.3])
        assert [(g["n"], g["impact_ratio"]["value"]) for g in content["groups"]] == [
            (10_000, 1),
            (10_000, 0.5),
        ]
        assert content["overall"]["selection_rate"]["value"] == 0.45
        assert {name: found["verdict"] for name, found in content["criteria"].items()} == {
            "demographic_parity": "fails",
            "equal_opportunity": "undefined",
            "equalized_odds": "undefined",
            "four_fifths": "fails",
            "harm_ratio": "fails",
            "predictive_parity": "holds",
            "calibration": "undefined",
        }
        first = audit.groups[0].rates
        assert [first[rate].value for rate in ("true_positive_rate", "accuracy", "base_rate")] == [None] * 3
        assert first["precision"].value == pytest.approx(5 / 6)
    assert analysis.audit.basis == "all 20,000 people (9,000 with a known outcome)"


def applicants(size=4_000):
    """Scores are even in a and lower in b, so 60% and 32% reach 0.4. Only those have an outcome."""
    random, scores = np.random.default_rng(0), (np.arange(size) + 0.5) / size
    frame = pd.DataFrame({"g": np.repeat(["a", "b"], size), "s": np.r_[scores, scores / 1.7]})
    return frame.assign(
        y=np.where(frame["s"] >= 0.4, random.random(2 * size) < 0.8, np.nan), site=["u", "v"] * size
    )


BY_ROW = {"protected": "g", "label": "y", "score": "s"}


@pytest.mark.parametrize("threshold", [0.2, 0.4, 0.5])
def test_no_other_threshold_or_few_overrides_make_the_missing_outcomes_known(threshold):
    frame = applicants()
    frame.loc[frame.index % 100 == 0, "y"] = 1
    audit = fairdash.audit(frame, **BY_ROW, threshold=threshold, by="site")
    parts = (audit, *(part.audit for part in audit.breakdown.segments))
    assert {one.criteria["equal_opportunity"].verdict for one in parts} == {"undefined"}
    assert audit.breakdown.pooled.gap(Criterion.EQUAL_OPPORTUNITY).verdict == "undefined"


def test_outcomes_that_are_missing_at_random_still_judge():
    frame = applicants().assign(y=[1, 0, 1, None] * 2_000)
    audit = fairdash.audit(frame, **BY_ROW, threshold=0.4)
    assert selection(audit.to_dict()) == [0.6, 0.32]
    assert audit.criteria["equal_opportunity"].gap == pytest.approx(0.28)


def test_segments_strata_and_stages_count_everyone():
    frame = applicants()
    content = fairdash.audit(frame, **BY_ROW, threshold=0.4, by="site", within="site").to_dict()
    assert [selection(segment) for segment in content["segments"]] == [[0.6, 0.32]] * 2
    assert content["strata"]["adjusted"]["gap"] == pytest.approx(0.28)
    assert content["pooled"]["criteria"]["demographic_parity"]["gap"] == pytest.approx(0.28)
    staged = frame.assign(
        screened=frame["s"] >= 0.2, hired=np.where(frame["s"] >= 0.2, frame["s"] >= 0.4, np.nan)
    )
    funnel = fairdash.audit(staged, protected="g", label="y", stage=["screened", "hired"]).to_dict()
    assert [selection(stage) for stage in funnel["stages"]] == [[0.8, 0.66], pytest.approx([0.75, 32 / 66])]
    assert selection(funnel["start_to_end"]) == [0.6, 0.32]


@pytest.mark.slow
@pytest.mark.parametrize("randomize", [False, True])
@pytest.mark.parametrize("selective", [True, False])
def test_the_optimizer_closes_the_gap_among_everyone(selective, randomize):
    frame = applicants()
    if not selective:
        # Half of b's lower scores have no outcome, so among the rest far more are selected.
        unknown = (frame["g"] == "b") & (frame["s"] < 0.4) & (frame.index % 2 == 0)
        frame["y"] = frame["y"].fillna(0).mask(unknown)
    options = {"threshold": 0.4, "criterion": "demographic_parity", "max_gap": 0.02, "randomize": randomize}
    result = fairdash.optimize(frame, **BY_ROW, **options, holdout=0)
    content = result.to_dict()
    assert selection(content["before"]) == [0.6, 0.32]
    gap = np.ptp(selection(content["after"]))
    assert (gap <= 0.02 + 1e-9, content["fit"]["gap"]) == (True, pytest.approx(gap))
    assert content["change"]["gaps"]["demographic_parity"]["value"] == pytest.approx(gap - 0.28)
    assert content["change"]["measure"]["name"] == ("Decisions unchanged" if selective else "Accuracy")
    held = fairdash.optimize(frame, **BY_ROW, **options)
    assert (held.before.people, held.after.people) == (4_000, 4_000)
    assert selection(held.before.to_dict()) == pytest.approx([0.6, 0.32], abs=0.03)
    # The two halves' gaps differ with a standard error of 2.2 points.
    assert held.after.criteria["demographic_parity"].gap < 0.02 + 3 * 0.022


def test_the_optimizer_refuses_a_goal_that_needs_the_missing_outcomes():
    with pytest.raises(fairdash.InputError, match="Next to no outcomes"):
        fairdash.optimize(applicants(), **BY_ROW, threshold=0.4, criterion="equal_opportunity")


@pytest.mark.parametrize("remedy", [fairdash.alternatives, fairdash.retrain])
def test_no_model_is_fitted_and_judged_on_the_selected_alone(remedy):
    frame = applicants().assign(x=np.arange(8_000) % 7)
    with pytest.raises(fairdash.InputError, match="Next to no outcomes"):
        remedy(frame, **BY_ROW, threshold=0.4, criterion="demographic_parity")


def test_a_model_trained_here_is_judged_on_a_share_of_those_with_no_outcome_too():
    frame = applicants().assign(y=[1, 0, 1, None] * 2_000)
    audit = fairdash.audit(frame, protected="g", label="y", feature=["s"], builtin="logistic")
    assert (audit.people, audit.people_with_outcome) == (2_400, 1_800)


def test_a_persons_rows_with_no_outcome_stay_on_their_side_of_a_split():
    frame = applicants(400).assign(id=np.arange(800) // 4, y=[1, 0, 1, None] * 200)
    result = fairdash.optimize(frame, **BY_ROW, person="id", criterion="demographic_parity")
    assert result.effect.new.decided_rows.frame["id"].value_counts().tolist() == [4] * 100


def test_the_search_for_subgroups_covers_everyone():
    frame = applicants().assign(years=np.arange(8_000) % 40)
    assert fairdash.discover(frame, **BY_ROW, threshold=0.4).found.audited == 8_000


def test_the_gate_counts_everyone(cli, loans, tmp_path):
    loans.to_csv(tmp_path / "loans.csv", index=False)
    options = [part for name, column in ROLES.items() for part in (f"--{name}", column)]
    assert cli("audit", tmp_path / "loans.csv", *options, "--fail-on", "demographic_parity").status == 1


def test_adverse_impact_tables_count_everyone(loans):
    analysis = analysis_of(loans, **ROLES, threshold=0.5)
    (table,) = impact_report(analysis).results["tables"]
    assert [(row["n"], row["impact_ratio"]["value"]) for row in table["categories"]] == [
        (10_000, 1),
        (10_000, 0.5),
    ]


@pytest.mark.parametrize("mark", ["N/A", "NA", "?"])
def test_a_placeholder_is_no_outcome(loans, mark):
    spelled = loans.assign(y=loans["y"].map({1: "Yes", 0: "No"}).fillna(mark))
    assert fairdash.audit(spelled, **ROLES).to_frame().equals(fairdash.audit(loans, **ROLES).to_frame())
