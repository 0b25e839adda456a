"""Predictive parity and calibration by group."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import fairdash
from fairdash.criteria import Criterion
from fairdash.reports.findings import headline, how_sure

ROLES = {"protected": "g", "label": "y", "score": "s", "count": "n"}


def table(groups):
    """From each group's scores, the people at each, and their chances of a positive outcome."""
    parts = [
        pd.DataFrame(
            {
                "g": name,
                "s": scores,
                "y": y,
                "n": np.multiply(people, chance if y else np.subtract(1, chance)),
            }
        )
        for name, (scores, people, chance) in groups.items()
        for y in (0, 1)
    ]
    return pd.concat(parts, ignore_index=True)


def test_the_gap_is_the_mantel_haenszel_difference_in_the_worse_half():
    scores = [1, 2, 3, 4]
    a, b = (
        (scores, [100, 300, 200, 200], [0.1, 0.2, 0.6, 0.8]),
        (scores, [300, 100, 50, 350], [0.1, 0.2, 0.5, 0.5]),
    )
    gap = fairdash.audit(table({"a": a, "b": b}), **ROLES, threshold=3).criteria["calibration"]
    weights = [200 * 50 / 250, 200 * 350 / 550]
    assert gap.gap == pytest.approx(np.average([0.1, 0.3], weights=weights))
    assert (gap.verdict, gap.highest, gap.rate) == ("fails", "a", "outcome_rate_at_higher_scores")


def test_a_calibrated_score_meets_the_dilemma_when_base_rates_differ():
    x = np.linspace(-5, 5, 3_000)
    groups = {
        name: (expit(x), 1_000 * np.exp(-((x - mean) ** 2) / 2), expit(x))
        for name, mean in (("a", 0.7), ("b", -0.7))
    }
    result = fairdash.audit(table(groups), **ROLES, tolerance=0.01)
    assert result.criteria["calibration"].gap < 0.001
    verdicts = [
        result.criteria[name].verdict for name in ("calibration", "equalized_odds", "predictive_parity")
    ]
    assert verdicts == ["holds", "fails", "fails"]


def test_curves_that_cross_do_not_cancel():
    s = np.linspace(0.01, 0.99, 99)
    result = fairdash.audit(
        table({"a": (s, 100, s), "b": (s, 100, 0.5 + 0 * s)}), **ROLES, lead_with="calibration"
    )
    assert result.criteria["calibration"].gap == pytest.approx(0.25, abs=0.01)
    assert "the same score" in headline(result)


def test_a_wide_difference_in_a_narrow_stretch_does_not_hold():
    s = np.linspace(0.005, 0.995, 100)
    result = fairdash.audit(table({"a": (s, 5_000, s), "b": (s, 5_000, s - 0.15 * (s > 0.9))}), **ROLES)
    gap = result.criteria["calibration"]
    assert (gap.high < 0.05, gap.verdict) == (True, "inconclusive")
    assert "stretch" in how_sure(result, Criterion.CALIBRATION)


def test_groups_that_share_no_score_are_not_compared():
    groups = {"a": ([0.1, 0.2], 5_000, [0.1, 0.2]), "b": ([0.8, 0.9], 5_000, [0.8, 0.9])}
    assert fairdash.audit(table(groups), **ROLES).criteria["calibration"].verdict == "undefined"


def test_decisions_alone_have_no_calibration_and_the_gate_says_so(cli, tmp_path):
    table({name: ([0, 1], 100, [0.2, 0.7]) for name in "ab"}).to_csv(tmp_path / "t.csv", index=False)
    roles = [tmp_path / "t.csv", "--protected", "g", "--label", "y", "--prediction", "s", "--count", "n"]
    assert cli("audit", *roles, "--json").json["criteria"]["calibration"]["verdict"] == "undefined"
    ran = cli("audit", *roles, "--fail-on", "calibration")
    assert (ran.status, "--score" in ran.err) == (2, True)


def test_compas_has_unequal_errors_and_nearly_equal_precision(demo_data):
    people = pd.read_csv(demo_data / "compas.csv").query("race in ('African-American', 'Caucasian')")
    roles = {"protected": "race", "label": "two_year_recid", "score": "decile_score", "count": "people"}
    criteria = fairdash.audit(people, **roles, threshold=5, adverse=True, tolerance=0.1).criteria
    assert criteria["predictive_parity"].gap == pytest.approx(0.630 - 0.591, abs=1e-3)
    verdicts = [criteria[name].verdict for name in ("equalized_odds", "predictive_parity", "calibration")]
    assert verdicts == ["fails", "holds", "holds"]
