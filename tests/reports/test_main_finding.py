"""Attributes side by side, and the worst clear finding anywhere."""

from itertools import product

import pandas as pd
import pytest

import fairdash
from fairdash.reports.main_finding import main_finding

THREE = {"protected": ["race", "sex", "age"], "prediction": "hired", "count": "n"}


@pytest.fixture
def hiring():
    """32 crossed groups of 40. In each, 20 men or 12 women are hired."""
    rows = [
        (race, sex, age, hired, n)
        for race, sex, age in product("pqrs", ("men", "women"), ("young", "middle", "older", "oldest"))
        for hired, n in zip((1, 0), (20, 20) if sex == "men" else (12, 28), strict=True)
    ]
    return pd.DataFrame(rows, columns=["race", "sex", "age", "hired", "n"])


def test_each_attribute_is_audited_alone_allowing_for_their_number(hiring):
    content = fairdash.audit(hiring, **THREE).to_dict()
    parity = {one["attribute"]: one["criteria"]["demographic_parity"] for one in content["attributes"]}
    assert {name: gap["gap"] for name, gap in parity.items()} == pytest.approx(
        {"race": 0, "sex": 0.2, "age": 0}
    )
    assert (content["criteria"]["demographic_parity"]["verdict"], parity["sex"]["verdict"]) == (
        "inconclusive",
        "fails",
    )
    # Wald's, at 5% / 3: 0.2 - 2.394 * sqrt((0.25 + 0.21) / 640). Alone it would be 0.147.
    assert parity["sex"]["low"] == pytest.approx(0.136, abs=0.004)
    assert "attributes" not in fairdash.audit(hiring, **THREE | {"protected": "sex"}).to_dict()


@pytest.mark.parametrize("kind", ["brief", "memo"])
def test_the_attribute_that_fails_leads_in_the_terminal_and_in_documents(hiring, kind):
    said = "in “women” are worse off. Of every 100 applicants, 50 were hired in “men” and 30 in “women”."
    assert said in str([*fairdash.audit(hiring, **THREE).blocks()])
    assert said in str(fairdash.report(hiring, kind=kind, **THREE).to_dict()["sections"])


def test_an_attribute_that_fails_alone_closes_the_loose_gate(hiring, cli, tmp_path):
    hiring.to_csv(tmp_path / "t.csv", index=False)
    roles = "--protected race --protected sex --protected age --prediction hired --count n"
    ran = cli(
        "audit", tmp_path / "t.csv", *roles.split(), "--fail-on", "demographic_parity", "--allow-inconclusive"
    )
    assert (ran.status, 'fails by "sex"' in ran.err) == (1, True)


def test_the_attributes_follow_the_threshold_and_a_crossed_reference(hiring):
    scored = hiring.assign(score=hiring["hired"] * 0.5 + (hiring["race"] == "p") * 0.3).drop(columns="hired")
    options = {"protected": ["race", "sex"], "score": "score", "count": "n", "reference": "q, women"}
    moved = fairdash.audit(scored, threshold=0.4, **options).at(0.7)
    race, sex = moved.attributes
    assert [group.rates["selection_rate"].value for group in race.groups] == [0.4, 0, 0, 0]
    assert (race.reference.name, sex.reference.name) == ("q", "women")


def test_more_people_are_named_only_within_ten_times_the_table():
    def said(hired):
        rows = [(g, d, n) for g, k in zip("ab", hired, strict=True) for d, n in ((1, k), (0, 1_000 - k))]
        frame = pd.DataFrame(rows, columns=["g", "hired", "n"])
        return main_finding(fairdash.audit(frame, protected="g", prediction="hired", count="n").full).context

    # The interval's arm is 4.4 points. To shrink it to 3 takes about twice the people, and to 0.2 some 480 times.
    assert "more people would settle it" in said((580, 500))
    assert "more people" not in said((552, 500))


def test_a_stage_that_fails_in_one_department_leads_although_the_whole_holds():
    results = (0, None), (1, 0), (1, 1)
    rows = [
        (sex, department, *result, n)
        for sex, department in product(("men", "women"), ("Sales", "Support", "Stores", "Finance", "Legal"))
        for result, n in zip(
            results,
            (1_100, 300, 600) if (sex, department) == ("women", "Sales") else (800, 600, 600),
            strict=True,
        )
    ]
    frame = pd.DataFrame(rows, columns=["sex", "department", "screen", "offer", "n"])
    audit = fairdash.audit(frame, protected="sex", stage=["screen", "offer"], by="department", count="n")
    found = main_finding(audit.full)
    assert audit.criteria["demographic_parity"].verdict == "holds"
    assert found.lead.startswith("In “Sales · ")
    assert found.context.startswith("Taking everyone together, of every 100 people, 30 ")


def test_a_lasting_change_leads_where_nothing_fails():
    rows = [
        (f"2024-{month:02}-01", g, hired, n)
        for month in range(1, 10)
        for g, hits in (("a", 10_000), ("b", 9_200 if month > 6 else 10_000))
        for hired, n in ((1, hits), (0, 20_000 - hits))
    ]
    frame = pd.DataFrame(rows, columns=["day", "g", "hired", "n"])
    audit = fairdash.audit(frame, protected="g", prediction="hired", count="n", period="month")
    assert main_finding(audit.full).lead.endswith("changed in 2024-07 and has not come back.")


def test_the_picture_has_the_figures_of_the_segment_that_the_lead_is_about():
    cells = [("IT", "men", 150), ("IT", "women", 50), ("Sales", "men", 50), ("Sales", "women", 120)]
    rows = [(*place, hired, n) for *place, yes in cells for hired, n in ((1, yes), (0, 200 - yes))]
    frame = pd.DataFrame(rows, columns=["department", "sex", "hired", "n"])
    roles = {"protected": "sex", "prediction": "hired", "count": "n", "by": "department"}
    found = main_finding(fairdash.audit(frame, **roles).full)
    assert found.lead.startswith("In “IT”")
    assert [group.rates["selection_rate"].value for group in found.pictured.groups] == [0.75, 0.25]
    brief = str(fairdash.report(frame, kind="brief", **roles).to_dict()["sections"])
    assert "hired in “IT”" in brief


def test_a_funnels_impact_tables_name_the_stage_that_the_whole_hides():
    # The second stage makes up for the first: 100 of 400 in each group pass both.
    cells = [("men", 300, 100), ("women", 200, 100)]
    rows = [
        row
        for sex, first, both in cells
        for row in (
            (sex, "no", None, 400 - first),
            (sex, "yes", "no", first - both),
            (sex, "yes", "yes", both),
        )
    ]
    frame = pd.DataFrame(rows, columns=["sex", "screen", "offer", "n"])
    report = fairdash.report(
        frame, kind="impact", protected="sex", stage=["screen", "offer"], count="n"
    ).to_dict()
    (whole,), (screen, _) = report["results"]["tables"], report["results"]["stages"]
    ratios = [[one["impact_ratio"]["value"] for one in table["categories"]] for table in (whole, screen)]
    assert ratios == [[1, 1], [1, pytest.approx(2 / 3)]]
    assert "a category is below four fifths" in str(report["sections"][0])


def test_a_group_of_two_does_not_squeeze_the_others_bars():
    pay = [*range(40_000, 50_000, 100), *range(50_000, 60_000, 100), 20_000, 70_000]
    frame = pd.DataFrame({"sex": ["F"] * 100 + ["M"] * 100 + ["X"] * 2, "pay": pay})
    start, end = fairdash.audit(frame, protected="sex", score="pay", numeric=True).plot().layout.xaxis.range
    assert start == 0
    assert 54_950 < end < 70_000
