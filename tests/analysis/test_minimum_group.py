"""One minimum group size governs strata, comparisons and the optimizer."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.analysis.comparison import effect_of
from fairdash.api.audit import analysis_of
from fairdash.policy import ThresholdPolicy

ROLES = {"protected": "g", "label": "y", "score": "s"}


def people(**sizes):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": np.repeat(list(sizes), list(sizes.values()))}).replace("blank", None)
    frame["s"] = (random.random(len(frame)) * np.where(frame["g"] == "a", 1, 0.8)).round(3)
    return frame.assign(y=random.random(len(frame)) < frame["s"])


def fit(frame, criterion="demographic_parity", **options):
    return fairdash.optimize(frame, **ROLES, criterion=criterion, holdout=0, **options)


@pytest.mark.parametrize(
    ("min_group", "exempt"),
    [(None, ["few", "g (missing)"]), (10, ["g (missing)"]), (100, ["few", "some", "g (missing)"])],
)
def test_the_optimizer_exempts_the_groups_that_stay_out(min_group, exempt):
    result = fit(
        people(a=400, b=400, few=20, some=60, blank=200), min_group=min_group, max_gap=0.06
    ).to_dict()
    assert (result["fit"]["exempt"], result["fit"]["met"]) == (exempt, True)
    assert result["after"]["criteria"]["demographic_parity"]["gap"] <= 0.06 + 1e-9


@pytest.mark.parametrize("sizes", [{"a": 20, "b": 20}, {"a": 400, "b": 20}])
def test_with_no_two_groups_to_compare_nothing_is_met(sizes):
    result = fit(people(**sizes))
    assert (result.to_dict()["fit"]["met"], "was not reached" in result.after.warnings[0]) == (False, True)
    assert fit(people(**sizes), "none").fit.met


def test_the_optimizer_aims_at_the_users_ratio():
    assert (
        fit(people(a=900, b=900), "four_fifths", min_ratio=0.95).after.criteria["four_fifths"].ratio >= 0.95
    )


def test_one_threshold_decides_for_a_blank_or_new_group():
    policy = fit(people(a=400, b=400), "single_threshold").policy
    decided = policy.apply(pd.DataFrame({"g": ["a", None, "new"], "s": [0.0, 1.0, 1.0]}))
    assert decided["decision"].tolist() == [0, 1, 1]


@pytest.mark.parametrize(("few", "failing"), [(3, ()), (29, ("few",))])
def test_a_change_in_a_gap_is_that_of_the_gap_shown(few, failing):
    frame = people(a=900, b=900, few=few, blank=50)
    frame.loc[frame["g"] == "few", "s"] = 0.01
    analysis = analysis_of(frame, **ROLES, threshold=0.5)
    effect = effect_of(analysis, analysis.rethresholded(ThresholdPolicy.single(0.9)))
    exceptions = [audit.criteria["demographic_parity"].exceptions for audit in (effect.before, effect.after)]
    assert exceptions == [failing, ()]
    for criterion, change in effect.changes.gaps.items():
        assert change.value == pytest.approx(
            effect.after.criteria[criterion].gap - effect.before.criteria[criterion].gap
        )


@pytest.fixture
def applicants():
    """Like people are treated alike, but only job and site together show it."""
    rows = [
        (g, job, site, p, size * (rate if p else 1 - rate))
        for job in "xz"
        for site in "uv"
        for rate in [0.8 if (job == "x") == (site == "u") else 0.2]
        for g, size in (("a", 50_000 * rate), ("b", 50_000 * (1 - rate)))
        for p in (0, 1)
    ]
    return pd.DataFrame([*rows, ("few", "x", "u", 1, 2)], columns=["g", "job", "site", "p", "n"])


def test_a_small_group_does_not_empty_the_strata(applicants):
    roles = {"protected": "g", "prediction": "p", "count": "n", "within": ["job", "site"]}
    found = [analysis_of(applicants, min_group=least, **roles).full_audit.strata for least in (1, 30)]
    assert [(one.uncovered, one.gap.verdict) for one in found] == [(0, "inconclusive"), (0, "holds")]


def test_several_within_are_crossed(cli, applicants, tmp_path):
    applicants.to_csv(tmp_path / "t.csv", index=False)
    roles = [
        tmp_path / "t.csv",
        "--protected",
        "g",
        "--prediction",
        "p",
        "--count",
        "n",
        "--min-group",
        30,
        "--json",
    ]
    alone, crossed = (
        cli("audit", *roles, "--within", "job", *more).json["strata"] for more in ([], ["--within", "site"])
    )
    assert (alone["adjusted"]["gap"], crossed["adjusted"]["gap"]) == pytest.approx((0.36, 0))
    assert (alone["column"], list(crossed["within"])) == ("job", ["x · u", "x · v", "z · u", "z · v"])
