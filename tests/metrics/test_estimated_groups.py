"""Audits with `probabilities`, against the formulas written out, statsmodels, and the real groups."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pptx import Presentation

import fairdash
from fairdash.errors import InputError, NotOfferedError
from fairdash.questions import UnansweredError

GROUPS = {"probabilities": {"race": ["p_black", "p_white"]}}
ROLES = {**GROUPS, "prediction": "approved"}
PARITY = "demographic_parity"


def applicants(people=20_000, *, by_group=0.0, by_area=0.0, base=0.6, seed=0):
    """`truth` is the real group. The probabilities are exact, given a person's area and name."""
    random = np.random.default_rng(seed)
    area = random.integers(100, size=people)
    mix = random.beta(0.6, 1.6, 100).clip(0.01, 0.99)[area]
    is_black = random.random(people) < mix
    odds = mix / (1 - mix) * np.exp(1.5 * (random.normal(size=people) + 1.5 * (is_black - 0.5)))
    columns = {
        "p_black": odds / (1 + odds),
        "p_white": 1 / (1 + odds),
        "tract": area,
        "approved": 1 * (random.random(people) < base - by_group * is_black - by_area * mix),
        "truth": np.where(is_black, "Black", "White"),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def biased():
    return applicants(by_group=0.25)


def black_by_method(audit, figure="difference"):
    return {one["method"]: one["groups"][0][figure] for one in audit.to_dict()["estimators"]}


def test_the_three_estimators(biased):
    p, y = biased["p_black"], biased["approved"]
    weighted = np.average(y, weights=p) - np.average(y, weights=1 - p)
    fit = sm.OLS(y, sm.add_constant(p)).fit(cov_type="HC0")
    within = sm.OLS(y, pd.get_dummies(biased["tract"], dtype=float).assign(p=p)).fit().params["p"]
    audit = fairdash.audit(biased, **ROLES, area="tract")
    found = black_by_method(audit)
    expected = (
        weighted,
        fit.params["p_black"],
        weighted + within * (p * (1 - p)).mean() / (p.mean() * (1 - p.mean())),
    )
    assert [one["value"] for one in found.values()] == pytest.approx(expected)
    reach = found["regression"]["high"] - found["regression"]["value"]
    assert 1 <= reach / (1.96 * fit.bse["p_black"]) < 1.1
    whole = audit.to_dict()["groups"][0]["versus_reference"]["difference"]
    assert (whole["low"], whole["high"]) == (
        min(x["low"] for x in found.values()),
        max(x["high"] for x in found.values()),
    )
    assert audit.to_dict()["estimated"] is True
    assert audit.overall["selection_rate"].value == pytest.approx(y.mean())


@pytest.mark.parametrize(
    ("world", "verdict"),
    [
        ({"by_group": 0.25}, "fails"),
        ({"by_area": 0.5}, "fails"),
        ({}, "inconclusive"),
        ({"by_group": 0.132}, "inconclusive"),
        ({"by_group": 0.2, "by_area": -0.5, "base": 0.45}, "inconclusive"),
    ],
)
def test_the_range_has_the_true_ratio_and_nothing_holds(world, verdict):
    rows = applicants(**world)
    black, white = rows.groupby("truth")["approved"].mean()
    audit = fairdash.audit(rows, **ROLES, area="tract")
    ratio = audit.versus_reference()[0].ratio
    assert ratio.low < black / white < ratio.high
    assert audit.criteria["four_fifths"].verdict == verdict
    assert '"holds"' not in json.dumps(audit.to_dict())


def test_certain_groups_give_the_plain_rates():
    rows = applicants(3_000, by_group=0.2).assign(repaid=lambda x: 1 * (x.index % 3 > 0))
    rows = rows.assign(p_black=1.0 * (rows["truth"] == "Black"), p_white=1.0 * (rows["truth"] == "White"))
    options = {"prediction": "approved", "label": "repaid", "adverse": True}
    plain, estimated = (
        fairdash.audit(rows, **options, **groups) for groups in ({"protected": "truth"}, GROUPS)
    )
    for known, guessed in zip(plain.groups, estimated.groups, strict=True):
        for name, rate in known.rates.items():
            assert guessed.rates[name].with_limits == pytest.approx(rate.with_limits, abs=0.01)
    for criterion in (PARITY, "equalized_odds", "four_fifths", "harm_ratio"):
        assert estimated.criteria[criterion].measured == pytest.approx(
            plain.criteria[criterion].measured, abs=0.012
        )


def test_error_rates_are_estimated_although_the_outcomes_differ_by_group():
    rows, random = applicants(100_000), np.random.default_rng(1)
    is_black = rows["truth"] == "Black"
    rows["repaid"] = 1 * (random.random(len(rows)) < 0.8 - 0.3 * is_black)
    rows["approved"] = 1 * (random.random(len(rows)) < np.where(rows["repaid"], 0.9 - 0.2 * is_black, 0.2))
    found = fairdash.audit(rows, **ROLES, label="repaid").by_group["true_positive_rate"]
    assert found.by_method[1] == pytest.approx([0.7, 0.9], abs=0.015)


def test_counts_percentages_and_one_column_give_the_same_result(biased):
    rows = biased.assign(p_black=biased["p_black"].round(2), p_white=1 - biased["p_black"].round(2))
    expected = fairdash.audit(rows, **ROLES).criteria[PARITY].measured
    counts = rows.groupby(["p_black", "p_white", "approved"]).size().reset_index(name="people")
    for table, options in [
        (counts, {"count": "people"}),
        (rows.assign(p_black=100 * rows["p_black"], p_white=100 * rows["p_white"]), {}),
        (rows, {"probabilities": {"race": "P_Black"}}),
    ]:
        assert fairdash.audit(table, **ROLES | options).criteria[PARITY].measured == pytest.approx(expected)


@pytest.mark.parametrize("spread", [0, 0.05])
def test_vague_probabilities_are_said_to_tell_nothing(biased, spread):
    p = 0.3 + spread * np.random.default_rng(0).uniform(-1, 1, len(biased))
    audit = fairdash.audit(biased.assign(p_black=p, p_white=1 - p), **ROLES)
    assert "too vague to tell how applicants in" in audit._repr_html_()
    assert audit.criteria[PARITY].verdict == "inconclusive"
    assert audit.criteria[PARITY].high > 0.2


def test_people_without_probabilities_are_listed_and_not_compared(biased):
    gone = biased["tract"] < 10
    audit = fairdash.audit(
        biased.assign(p_black=biased["p_black"].mask(gone), p_white=biased["p_white"].mask(gone)),
        **ROLES,
        area="tract",
    )
    assert [(group.name, group.n) for group in audit.left_out] == [("race (missing)", gone.sum())]
    assert audit.criteria[PARITY].gap == pytest.approx(
        fairdash.audit(biased[~gone], **ROLES, area="tract").criteria[PARITY].gap
    )


def test_reported_groups_check_the_probabilities(biased):
    spelled = biased["truth"].map(
        {"Black": "Black or African American", "White": "White, not Hispanic or Latino"}
    )
    rows = biased.assign(race=spelled.where(biased.index % 4 == 0, "Prefer not to say"))
    audit, some = fairdash.audit(rows, **ROLES), biased.iloc[::4]
    black = audit.to_dict()["reported"][0]
    is_black = some["truth"] == "Black"
    assert (black["expected"], black["found"]) == (pytest.approx(some["p_black"].sum()), is_black.sum())
    assert black["slope"]["value"] == pytest.approx(np.polyfit(some["p_black"], is_black, 1)[0])
    assert (
        "Among the 5,000 people who reported their group, the probabilities show no clear"
        in audit._repr_html_()
    )

    sure = 1.0 * (rows["p_black"] > 0.2)
    assert (
        "are overconfident for"
        in fairdash.audit(rows.assign(p_black=sure, p_white=1 - sure), **ROLES, reported="race")._repr_html_()
    )
    swapped = fairdash.audit(rows.assign(p_black=rows["p_white"], p_white=rows["p_black"]), **ROLES)
    assert (swapped.criteria[PARITY].verdict, swapped.criteria[PARITY].gap) == ("undefined", None)
    assert "contradict the probabilities" in swapped._repr_html_()


def test_a_segment_and_another_threshold_equal_their_own_audits(biased):
    rows = biased.assign(branch=biased.index % 2, score=(biased["approved"] + biased.index % 7 / 7) / 2)
    options = {**GROUPS, "score": "score", "area": "tract", "reference": "white"}
    audit = fairdash.audit(rows, **options, by="branch", threshold=0.5).at(0.7)
    alone = fairdash.audit(rows[rows["branch"] == 1], **options, threshold=0.7)
    assert audit.breakdown.segments[1].gap(PARITY).gap == pytest.approx(alone.criteria[PARITY].gap)
    assert audit.to_dict()["pooled"]["criteria"][PARITY]["gap"] is None


@pytest.mark.parametrize(
    "stand_in",
    [
        {"protected": "p_black"},
        {"protected": "p_black", "bins": {"p_black": [0.8]}},
        {"protected": "likeliest"},
        {"protected": "truth", "weight": "p_black"},
        {},
    ],
)
def test_a_stand_in_for_the_group_is_asked_about(biased, stand_in):
    rows = biased.assign(likeliest=np.where(biased["p_black"] > 0.5, "B", "W"))
    with pytest.raises(UnansweredError, match=r"probabilities=\{'race': \('p_black', 'p_white'\)\}"):
        fairdash.audit(rows, prediction="approved", **stand_in)


def test_a_real_group_beside_probabilities_is_not_asked_about(biased):
    assert not fairdash.audit(biased, protected="truth", prediction="approved").is_estimated


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"probabilities": {"race": ["p_black", "half"]}}, "must add up to 1"),
        ({"probabilities": {"race": ["p_black", "tract"]}}, "must add up to 100"),
        ({"protected": ["race", "truth"]}, "cannot be crossed"),
        ({"by": "truth"}, "tells people's group"),
        ({"where": "truth=Black"}, "tells people's group"),
        ({"reported": "tract"}, "No value in"),
        ({"control": "tract"}, "needs each person's group"),
        ({"prediction": None, "score": "half", "numeric": True}, "only a yes or no"),
        ({"probabilities": None, "protected": "truth", "area": "tract"}, "go with groups that are estimated"),
    ],
)
def test_refusals(biased, options, message):
    with pytest.raises(InputError, match=message):
        fairdash.audit(biased.assign(half=0.5), **ROLES | options)


def test_whatever_needs_each_persons_group_says_so(biased):
    rows, options = (
        biased.assign(score=biased.index / len(biased)),
        {**GROUPS, "score": "score", "label": "approved"},
    )
    for remedy in (fairdash.optimize, fairdash.alternatives, fairdash.retrain):
        with pytest.raises(NotOfferedError, match="needs each person's group"):
            remedy(rows, **options, criterion=PARITY)
    for diagnosis in (fairdash.discover, fairdash.explain):
        with pytest.raises(NotOfferedError, match="needs each person's group"):
            diagnosis(rows, **options)
    for kind in ("impact", "ll144", "explorer"):
        with pytest.raises(NotOfferedError, match="needs each person's group"):
            fairdash.report(rows, **options, kind=kind, threshold=0.5)


def test_the_gate_never_passes_by_default(cli, tmp_path):
    applicants().to_csv(tmp_path / "loans.csv", index=False)
    command = (
        "audit",
        tmp_path / "loans.csv",
        "--prediction",
        "approved",
        "--probabilities",
        "race=p_black,p_white",
    )
    ran = cli(*command, "--fail-on", "four_fifths")
    assert (ran.status, "--allow-inconclusive" in ran.err) == (1, True)
    assert cli(*command, "--fail-on", "four_fifths", "--allow-inconclusive").status == 0


@pytest.mark.parametrize("kind", ["memo", "brief", "card", "slides"])
def test_documents_agree_with_the_audit_and_withhold_what_rests_on_a_few(biased, kind):
    rows = biased.assign(
        p_other=0.0, branch=np.where(biased.index < 3, "tiny", np.where(biased.index % 2, "a", "b"))
    )
    rows.loc[[10, 11], ["p_black", "p_white", "p_other"]] = 0, 0, 1
    rows.loc[[12, 13], ["p_black", "p_white", "p_other"]] = np.nan
    options = {
        **ROLES,
        "probabilities": {"race": ["p_black", "p_white", "p_other"]},
        "area": "tract",
        "by": "branch",
    }
    told = fairdash.report(rows, kind=kind, **options).to_dict()["results"]["audit"]
    assert told["criteria"][PARITY]["gap"] == pytest.approx(
        fairdash.audit(rows, **options).criteria[PARITY].gap
    )
    rates = [group["selection_rate"]["value"] for group in told["groups"]]
    assert [rate is None for rate in rates] == [False, False, True, True]
    assert told["overall"]["selection_rate"]["value"] is None
    assert [one["groups"][2]["selection_rate"]["value"] for one in told["estimators"]] == [None] * 3
    tiny = next(part for part in told["segments"] if part["segment"] == {"branch": "tiny"})
    assert {group["selection_rate"]["value"] for group in tiny["groups"]} == {None}


def test_a_saved_analysis_reopens(biased, tmp_path):
    options = {**ROLES, "area": "tract", "reference": "black"}
    fairdash.report(biased, kind="analysis", output=tmp_path / "saved.json", **options)
    reopened = fairdash.audit(biased, config=tmp_path / "saved.json", where="tract>=5")
    assert (
        reopened.to_dict()["criteria"]
        == fairdash.audit(biased, **options, where="tract>=5").to_dict()["criteria"]
    )
    assert reopened.reference.name == "black"


def test_the_group_sizes_of_a_few_people_would_label_them_and_are_not_given(biased):
    rows = biased.assign(branch=np.where(biased.index < 1, "lone", "rest"))
    lone = fairdash.audit(rows, **ROLES, by="branch").breakdown.segments[0].audit
    assert [(group.name, group.n) for group in lone.groups] == [
        ("black", 0),
        ("white", 0),
        ("race (missing)", 1),
    ]


@pytest.mark.parametrize("other", ["constant", "contradicted"])
def test_one_group_that_cannot_be_estimated_leaves_the_others_their_verdict(biased, other):
    random = np.random.default_rng(1)
    share = np.full(len(biased), 0.01) if other == "constant" else 0.6 * (random.random(len(biased)) < 0.03)
    rows = biased.assign(
        p_black=biased["p_black"] * (1 - share), p_white=biased["p_white"] * (1 - share), p_other=share
    )
    rows["race"] = rows["truth"].mask(random.random(len(rows)) < 0.02, "Other")
    audit = fairdash.audit(
        rows, prediction="approved", probabilities={"race": ["p_black", "p_white", "p_other"]}, area="tract"
    )
    gap = audit.criteria[PARITY]
    assert (gap.verdict, gap.highest, gap.lowest) == ("fails", "white", "black")
    assert gap.low < 0.25 < gap.high < 0.35


def test_what_is_too_vague_never_fails():
    rows = applicants(100_000, by_area=0.6)
    p = 0.25 * rows["p_black"] + 0.75 * rows["p_black"].mean()
    assert (
        fairdash.audit(rows.assign(p_black=p, p_white=1 - p), **ROLES, tolerance=0).criteria[PARITY].verdict
        == "inconclusive"
    )


def test_a_figure_that_one_person_all_but_sets_is_withheld():
    p = np.r_[np.full(60, 0.1), 0.98]
    rows = pd.DataFrame({"p_black": p, "p_white": 1 - p, "approved": [1] * 50 + [0] * 11})
    told = fairdash.report(rows, kind="card", **ROLES).to_dict()["results"]["audit"]
    assert told["groups"][0]["selection_rate"]["value"] is None


def test_a_small_neighbouring_column_is_not_taken_for_a_group(biased):
    rows = biased.copy()
    rows.insert(2, "pd", biased.index % 15 / 1_000)
    with pytest.raises(UnansweredError, match=r"\('p_black', 'p_white'\)"):
        fairdash.audit(rows, prediction="approved", protected="p_black")


def test_the_harm_ratio_is_told_the_way_that_its_limit_is():
    rows = applicants(50_000, base=0.01, by_group=-0.03)
    told = fairdash.audit(rows, **ROLES, adverse=True, lead_with="harm_ratio")._repr_html_()
    assert "“black” gets the bad result between 2." in told


@pytest.mark.slow
def test_the_slides_can_be_written(biased, tmp_path):
    fairdash.report(biased, kind="slides", output=tmp_path / "slides.pptx", **ROLES)
    shapes = Presentation(tmp_path / "slides.pptx").slides[2].shapes
    assert any("Regression" in shape.text for shape in shapes if shape.has_text_frame)
