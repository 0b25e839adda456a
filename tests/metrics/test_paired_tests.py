"""Audits with `pair` and `signal`. The expected intervals are worked out here, row by row."""

import json
from statistics import fmean, variance

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation
from scipy import stats

import fairdash
from fairdash.errors import InputError, NotOfferedError
from fairdash.questions import UnansweredError

ROLES = {"protected": "group", "prediction": "hired", "pair": "cv"}
PARITY = "demographic_parity"


def matched(cases=200, *, against_b=0, against_a=0, names=None):
    """Half of the cases are hired as both groups and half as neither, but for so many flips each way."""
    a, b = (np.arange(cases) < cases // 2 for _ in "ab")
    b[:against_b], a[against_b : against_b + against_a] = False, False
    rows = pd.DataFrame(
        {"cv": [*range(cases)] * 2, "group": ["A"] * cases + ["B"] * cases, "hired": np.r_[a, b] * 1.0}
    )
    return rows if names is None else rows.assign(alias=rows["group"] + (rows["cv"] % names).astype(str))


def parity(rows, **options):
    return fairdash.audit(rows, **ROLES | options).criteria[PARITY]


def by_hand(rows, result, first, second, alpha=0.05, *, yes_or_no=True):
    rows = rows.dropna(subset=result)
    means = rows.groupby(["cv", "group"])[result].mean().unstack()[[first, second]].dropna()
    apart = (means[first] - means[second]).tolist()
    gap, cases, total, fewest = fmean(apart), len(apart), variance(apart) / len(apart), len(apart)
    for group, other, sign in ((first, second, -1), (second, first, 1)):
        own = rows[(rows["group"] == group) & rows["cv"].isin(means.index)]
        sizes, parts = own["cv"].value_counts(), {}
        for cv, name, answer in zip(own["cv"], own["alias"], own[result], strict=True):
            parts.setdefault(name, []).append(
                (answer - means.at[cv, other] + sign * gap) / (cases * sizes[cv])
            )
        k, n = len(parts), len(own)
        together, alone = (
            sum(sum(z) ** 2 for z in parts.values()),
            sum(x**2 for z in parts.values() for x in z),
        )
        total += max(0, k / (k - 1) * together - n / (n - 1) * alone) + yes_or_no / n**2
        fewest = min(fewest, k)
    reach = stats.t.ppf(1 - alpha / 2, fewest - 1) * total**0.5
    return gap, gap - reach, gap + reach


@pytest.fixture(scope="module")
def messy():
    """Three groups with uneven rows, names with quirks, blanks, and C far behind."""
    random = np.random.default_rng(3)
    rows = pd.DataFrame({"cv": random.integers(0, 150, 1_500), "group": random.choice([*"ABC"], 1_500)})
    name = random.integers(0, 12, 1_500)
    liking = (
        random.normal(size=150)[rows["cv"]]
        + random.normal(0, 0.4, (3, 12))[pd.factorize(rows["group"])[0], name]
    )
    rating = (liking - 1.5 * (rows["group"] == "C")).mask(random.random(1_500) < 0.1)
    return rows.assign(
        alias=rows["group"] + name.astype(str),
        rating=rating,
        hired=(rating > 0).astype(float).mask(rating.isna()),
    )


@pytest.mark.parametrize("stated", [{"signal": "firstname"}, {}])
def test_the_published_callbacks(shared, stated):
    resumes = pd.read_csv(shared / "callbacks" / "resume.csv.gz")
    audit = fairdash.audit(
        resumes, protected="race", prediction="received_callback", pair="job_ad_id", **stated
    )
    rates = {group.name: group.rates["selection_rate"] for group in audit.groups}
    assert [(rates[name].hits, rates[name].of) for name in ("white", "black")] == [(235, 2435), (157, 2435)]
    gap = audit.criteria[PARITY]
    assert (round(100 * gap.gap, 2), round(100 * gap.low, 1), round(100 * gap.high, 1)) == (3.25, 1.6, 4.9)
    assert (gap.verdict, gap.lowest) == ("fails", "black")


def test_eleven_flips_one_way_in_two_hundred_fail():
    audit = fairdash.audit(matched(against_b=11), **ROLES)
    reach = stats.t.ppf(0.975, 199) * (0.055 * 0.945 / 199 + 2 / 200**2) ** 0.5
    assert audit.criteria[PARITY].measured == pytest.approx((0.055, 0.055 - reach, 0.055 + reach))
    assert audit.criteria[PARITY].verdict == "fails"
    assert audit.to_dict()["paired"]["flips"] == [
        {"groups": ["A", "B"], "cases": 200, "first_higher": 11, "second_higher": 0}
    ]


@pytest.mark.parametrize(
    ("rows", "options", "verdict"),
    [
        (matched(2_000, against_b=20), {}, "fails"),
        (matched(2_000, against_b=20), {"tolerance": 0.05}, "holds"),
        (matched(2_000, against_b=200), {"tolerance": 0.05}, "fails"),
        (matched(against_b=11), {"tolerance": "5%"}, "inconclusive"),
        (matched(against_b=3, against_a=3), {}, "holds"),
        (matched(against_b=20, against_a=20), {}, "inconclusive"),
        (matched(100), {"min_group": 101}, "inconclusive"),
        (pd.concat([matched(100)] * 2), {"min_group": 101}, "inconclusive"),
        (pd.concat([matched(30)] * 4), {}, "inconclusive"),
        (matched(100), {"min_group": 100}, "holds"),
        (matched(against_b=90, names=1), {"signal": "alias"}, "inconclusive"),
        (matched().assign(hired=1), {}, "undefined"),
    ],
)
def test_verdicts(rows, options, verdict):
    assert parity(rows, **options).verdict == verdict


@pytest.mark.parametrize("result", ["hired", "rating"])
def test_intervals_allow_for_cases_and_names_and_hold_over_all_pairs(messy, result):
    source = {"prediction": "hired"} if result == "hired" else {"score": "rating", "numeric": True}
    audit = fairdash.audit(messy, protected="group", pair="cv", signal="alias", reference="A", **source)
    pairs = [
        by_hand(messy, result, *pair, 0.05 / 3, yes_or_no=result == "hired")
        for pair in ("AB", "BA", "AC", "CA", "BC", "CB")
    ]
    assert audit.criteria[audit.task.parity].measured == pytest.approx(np.max(pairs, axis=0))
    versus = audit.versus_reference()[2].difference
    assert versus.with_limits == pytest.approx(
        by_hand(messy, result, "C", "A", 0.025, yes_or_no=result == "hired")
    )
    assert [group["unanswered"] for group in audit.to_dict()["groups"]] == messy[result].isna().groupby(
        messy["group"]
    ).sum().tolist()


def test_the_order_of_the_rows_changes_nothing(messy):
    shuffled = messy.sample(frac=1, random_state=0)
    assert parity(shuffled, signal="alias").measured == pytest.approx(parity(messy, signal="alias").measured)


def test_one_odd_name_is_not_a_finding_about_its_group():
    rows = matched(1_000, names=3)
    rows.loc[rows["alias"] == "B0", "hired"] = 0
    assert parity(rows).verdict == "fails"
    assert parity(rows, signal="alias").verdict == "inconclusive"
    audit = fairdash.audit(rows, **ROLES, signal="alias")
    assert audit.group("B").rates["selection_rate"].high > 0.5
    lowest = next(one for one in audit.to_dict()["paired"]["names"] if one["group"] == "B")
    assert (lowest["name"], lowest["cases"], lowest["difference"]["value"]) == ("B0", 334, -0.5)


def test_repeating_every_row_makes_no_rate_surer():
    once, thrice = (fairdash.audit(pd.concat([matched(against_b=11)] * times), **ROLES) for times in (1, 3))
    for first, second in [(once.overall, thrice.overall), (once.groups[0].rates, thrice.groups[0].rates)]:
        assert first["selection_rate"].with_limits == pytest.approx(second["selection_rate"].with_limits)


def test_ratios_have_a_figure_and_no_verdict(cli, tmp_path):
    rows = matched(against_b=50)
    audit = fairdash.audit(rows, **ROLES)
    assert (audit.criteria["four_fifths"].ratio, audit.criteria["four_fifths"].verdict) == (0.5, "undefined")
    assert audit.versus_reference()[1].ratio.verdict == "undefined"
    rows.to_csv(tmp_path / "rows.csv", index=False)
    command = (
        "audit",
        tmp_path / "rows.csv",
        "--protected",
        "group",
        "--prediction",
        "hired",
        "--pair",
        "cv",
        "--fail-on",
    )
    assert (cli(*command, "four_fifths").status, cli(*command, PARITY).status) == (2, 1)


@pytest.mark.parametrize(("blanks", "verdict"), [(2, "holds"), (30, "inconclusive")])
def test_it_does_not_hold_where_missing_answers_could_make_it_fail(blanks, verdict):
    rows = matched(2_000)
    gone = (rows["group"] == "B") & (rows["cv"] < blanks)
    assert (parity(rows.assign(hired=rows["hired"].mask(gone, 0))).verdict == "fails") == (verdict != "holds")
    audit = fairdash.audit(rows.assign(hired=rows["hired"].mask(gone)), **ROLES)
    assert (audit.criteria[PARITY].gap, audit.criteria[PARITY].verdict) == (0, verdict)
    assert audit.versus_reference()[1].difference.verdict == verdict


def test_a_group_that_is_never_answered_keeps_the_others_from_holding():
    rows = pd.concat([matched(), matched().head(200).assign(group="C", hired=np.nan)])
    assert (parity(rows).verdict, parity(rows).unscored) == ("inconclusive", ("C",))


def test_a_small_group_does_not_keep_large_ones_from_holding():
    gap = parity(pd.concat([matched(), matched().head(10).assign(group="C")]))
    assert (gap.verdict, gap.too_small) == ("holds", ("C",))


@pytest.mark.parametrize("paired", [{"pair": "cv"}, {"confirm": "cv"}])
def test_blanks_count_against_the_segment_that_they_are_in(paired):
    rows = pd.concat(
        [
            matched(40_000).assign(site="large"),
            matched(8_000).assign(site="small", cv=lambda x: x["cv"] + 40_000),
        ]
    )
    rows["hired"] = rows["hired"].mask(
        (rows["site"] == "small") & (rows["group"] == "B") & (rows["cv"] % 8 == 0)
    )
    audit = fairdash.audit(rows, protected="group", prediction="hired", by="site", **paired)
    assert [part.gap(PARITY).verdict for part in audit.breakdown.segments] == ["holds", "inconclusive"]


def test_the_finding_says_whether_it_survives_each_wording():
    def told(second):
        rows = pd.concat([matched(against_b=60).assign(wording="plain"), second.assign(wording="polite")])
        return fairdash.audit(rows, **ROLES, by="wording")._repr_html_()

    assert "The finding survives every wording" in told(matched(against_b=30))
    assert "it is in 1 of 2, and not in &quot;polite&quot;.<" in told(matched())
    assert "It is reversed in &quot;polite&quot;" in told(matched(against_a=15))


def test_an_adverse_yes_turns_round_who_is_worse_off():
    told = fairdash.audit(matched(against_b=11), **ROLES, adverse=True)._repr_html_()
    assert "Cases presented as “A” are worse off" in told
    assert "11 fared better as “B”, 0 fared better as “A”, and 189 fared alike" in told


def test_matched_rows_are_asked_about_only_where_pairing_matters():
    with_a_tiny_group = pd.concat([matched(against_b=11), matched().head(4).assign(group="C")])
    with pytest.raises(UnansweredError, match="pair='cv'"):
        fairdash.audit(with_a_tiny_group, protected="group", prediction="hired")
    unrelated = matched().assign(hired=np.random.default_rng(0).integers(0, 2, 400))
    assert fairdash.audit(unrelated, protected="group", prediction="hired").paired is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pair": "row"}, "nothing is paired"),
        ({"pair": None, "signal": "alias"}, "belong to a paired test"),
        ({"label": "good"}, "takes no outcome"),
        ({"weight": "row"}, "takes no weights"),
        ({"control": "row"}, "takes no controls"),
        ({"lead_with": "four_fifths"}, "only demographic parity"),
    ],
)
def test_what_cannot_go_with_pairs_is_refused(options, message):
    rows = matched(names=5).assign(row=range(1, 401), good=[0, 1] * 200)
    with pytest.raises(InputError, match=message):
        fairdash.audit(rows, **ROLES | options)


@pytest.mark.parametrize("kind", ["impact", "ll144", "explorer"])
def test_tables_about_real_people_are_refused(kind):
    with pytest.raises(NotOfferedError):
        fairdash.report(matched(against_b=11), kind=kind, **ROLES)


@pytest.mark.parametrize("kind", ["brief", "card", "memo", "slides"])
def test_documents_give_the_same_gap_and_nothing_of_a_tiny_group(kind, tmp_path):
    rows = pd.concat([matched(against_b=11), matched().head(3).assign(group="Tiny")])
    fairdash.report(rows, kind=kind, **ROLES).save(tmp_path / "report.json")
    text = (tmp_path / "report.json").read_text()
    audit = json.loads(text)["results"]["audit"]
    assert audit["criteria"][PARITY]["gap"] == pytest.approx(0.055)
    assert [flips["groups"] for flips in audit["paired"]["flips"]] == [["A", "B"]]
    assert audit["groups"][2]["selection_rate"]["value"] is None


def test_a_saved_analysis_keeps_the_pairs_and_the_stated_tolerance(tmp_path):
    rows = matched(2_000, against_b=20, names=40)
    fairdash.report(rows, kind="analysis", **ROLES, signal="alias", tolerance=0.05).save(
        tmp_path / "saved.json"
    )
    assert fairdash.audit(rows, config=tmp_path / "saved.json").criteria[PARITY] == parity(
        rows, signal="alias", tolerance=0.05
    )


@pytest.mark.slow
def test_the_slides_can_be_written(tmp_path):
    fairdash.report(matched(against_b=11), kind="slides", output=tmp_path / "slides.pptx", **ROLES)
    shapes = Presentation(tmp_path / "slides.pptx").slides[2].shapes
    assert any("11 fared better" in shape.text for shape in shapes if shape.has_text_frame)
