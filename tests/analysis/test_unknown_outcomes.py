"""Outcomes are often known only for those who were selected, and among them every group looks alike."""

import pandas as pd
import pytest

import fairdash
from fairdash.analysis.views import audit_by
from fairdash.api.audit import analysis_of
from fairdash.reports.documents.impact import impact_report

ROLES = {"protected": "g", "label": "y", "score": "s", "count": "n"}


@pytest.fixture
def loans():
    """Of 10,000 in each group, 6,000 and 3,000 are approved. The rest have no outcome."""
    rows = [("a", 1, 0.9, 5_000), ("a", 0, 0.9, 1_000), ("a", None, 0.1, 4_000)]
    rows += [("b", 1, 0.9, 2_500), ("b", 0, 0.9, 500), ("b", None, 0.1, 7_000)]
    return pd.DataFrame(rows, columns=["g", "y", "s", "n"])


def test_parity_cannot_hold_if_it_fails_among_everyone(loans):
    analysis = analysis_of(loans, **ROLES)
    for audit in (analysis.audit, audit_by(analysis, ["g"])):
        parity = audit.criteria["demographic_parity"]
        assert (audit.people, parity.gap, parity.verdict) == (9_000, 0, "inconclusive")
        assert 'is 30.0 points, with the verdict "fails"' in audit.warnings[0]
    assert analysis.audit.at(0.05).criteria["demographic_parity"].verdict == "holds"


def test_the_gate_counts_everyone(cli, loans, tmp_path):
    loans.to_csv(tmp_path / "loans.csv", index=False)
    options = [part for name, column in ROLES.items() for part in (f"--{name}", column)]
    assert cli("audit", tmp_path / "loans.csv", *options, "--fail-on", "demographic_parity").status == 1


def test_adverse_impact_tables_count_everyone(loans):
    analysis = analysis_of(loans, **ROLES)
    (table,) = impact_report(analysis).results["tables"]
    assert [(row["n"], row["impact_ratio"]["value"]) for row in table["categories"]] == [
        (10_000, 1),
        (10_000, 0.5),
    ]


@pytest.mark.parametrize("mark", ["N/A", "NA", "?"])
def test_a_placeholder_is_no_outcome(loans, mark):
    spelled = loans.assign(y=loans["y"].map({1: "Yes", 0: "No"}).fillna(mark))
    assert fairdash.audit(spelled, **ROLES).to_frame().equals(fairdash.audit(loans, **ROLES).to_frame())
