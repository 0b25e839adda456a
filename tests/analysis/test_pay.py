"""Gaps in per cent and the pay report, against hand arithmetic, statsmodels and published figures."""

import json
import os
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf

import fairdash
from fairdash.data.pay import make_pay
from fairdash.errors import InputError

PAY = {"numeric": True, "protected": "sex", "score": "pay"}


@pytest.fixture(scope="module")
def staff():
    """Women are the larger group, so they are the audit's reference."""
    frame = make_pay(1_200, seed=1)
    return frame.drop(frame.query("sex == 'Men'").index[:200])


def report(frame, **options):
    return fairdash.report(frame, kind="pay", **PAY | options).to_dict()["results"]


def named(entries, name="Women"):
    return next(entry for entry in entries if entry["name"] == name)


def gap(rows, column, statistic):
    figures = rows.groupby("sex")[column].agg(statistic)
    return 100 * (figures["Men"] - figures["Women"]) / figures["Men"]


def test_medians_and_gaps_in_per_cent_by_hand():
    frame = pd.DataFrame({"sex": [*"mmmmfff"], "pay": [10, 20, 40, 130, 12, 24, 54]})
    women, men = fairdash.audit(frame, **PAY).to_dict()["groups"]
    assert (women["median"], men["median"]["value"]) == ({"value": 24, "low": None, "high": None}, 30)
    assert women["versus_reference"]["mean_gap_percent"]["value"] == pytest.approx(40)
    assert women["versus_reference"]["median_gap_percent"]["value"] == pytest.approx(20)


def test_a_medians_limits_are_the_tabulated_ranks_and_counts_equal_rows():
    """Of 100 people, the 40th and the 61st bound the median at 95%."""
    rows = pd.DataFrame({"sex": np.repeat(["f", "m"], 100), "pay": np.r_[1:101, np.repeat([30, 60], 50)] * 7})
    by_row = fairdash.audit(rows, confirm="pay", **PAY).to_dict()["groups"]
    assert by_row[0]["median"] == {"value": 50.5 * 7, "low": 40 * 7, "high": 61 * 7}
    counted = fairdash.audit(
        rows.value_counts().reset_index(), count="count", confirm="pay", **PAY
    ).to_dict()["groups"]
    assert [group["median"] for group in counted] == [group["median"] for group in by_row]


def test_the_published_gaps_in_1988_wages(shared):
    wages = pd.read_csv(shared / "cps" / "CPS1988.csv").eval("experience_sq = experience ** 2")
    options = {"protected": "ethnicity", "score": "wage"}
    found = named(fairdash.audit(wages, numeric=True, **options).to_dict()["groups"], "afam")[
        "versus_reference"
    ]
    assert found["mean_gap_percent"]["value"] == pytest.approx(27.604, abs=5e-4)
    assert found["median_gap_percent"]["value"] == pytest.approx(29.328, abs=5e-4)
    controls = ["education", "experience", "experience_sq", "region", "smsa", "parttime"]
    (adjusted,) = report(wages, control=controls, **options)["adjusted"]
    assert adjusted["gap_percent"]["value"] == pytest.approx(20.03, abs=5e-3)


def test_a_tolerance_in_per_cent_is_of_the_references_mean_in_each_segment(cli, staff, tmp_path):
    staff.to_csv(tmp_path / "staff.csv", index=False)
    options = [
        "--numeric",
        "--protected",
        "sex",
        "--score",
        "pay",
        "--reference",
        "Men",
        "--by",
        "job",
        "--json",
    ]
    found = cli("audit", tmp_path / "staff.csv", *options, "--tolerance", "5%").json
    men = staff[staff["sex"] == "Men"]
    assert found["tolerance"] == pytest.approx(0.05 * men["pay"].mean())
    by_job = {segment["segment"]["job"]: segment["tolerance"] for segment in found["segments"]}
    assert by_job == pytest.approx((0.05 * men.groupby("job")["pay"].mean()).to_dict())
    assert "such as 5%" in cli("audit", tmp_path / "staff.csv", *options, "--tolerance", "five").err


def test_a_percentage_replaces_a_saved_amount_and_is_points_for_decisions(staff, tmp_path):
    fairdash.report(staff, kind="analysis", output=tmp_path / "saved.json", tolerance=900, **PAY)
    again = fairdash.audit(staff, config=tmp_path / "saved.json", tolerance="2%")
    assert again.tolerance == pytest.approx(0.02 * staff.query("sex == 'Women'")["pay"].mean())
    assert (
        fairdash.audit(staff, protected="sex", score="pay", threshold=4e4, tolerance="3%").tolerance == 0.03
    )


def test_the_report_counts_from_men_and_has_the_laws_figures(staff):
    found, with_bonus = report(staff, bonus="bonus", by="job"), staff[staff["bonus"] > 0]
    for kind, rows in (("pay", staff), ("bonus", with_bonus)):
        women = named(found[kind]["groups"])
        assert women["mean_gap_percent"]["value"] == pytest.approx(gap(rows, kind, "mean"))
        assert women["median_gap_percent"]["value"] == pytest.approx(gap(rows, kind, "median"))
    assert named(found["with_bonus"])["value"] == pytest.approx(
        (staff.query("sex == 'Women'")["bonus"] > 0).mean()
    )
    marks = set()
    for category in found["pay"]["categories"]:
        true, women = (
            gap(staff[staff["job"] == category["category"]], "pay", "mean"),
            named(category["groups"]),
        )
        assert (women["mean_gap_percent"]["value"], women["five_percent_or_more"]) == (
            pytest.approx(true),
            abs(true) >= 5,
        )
        marks.add(women["five_percent_or_more"])
    assert marks == {True, False}


def test_people_paid_alike_are_divided_between_bands_in_proportion():
    """Twenty people fill a band. The 30 who are paid 200, a third of them women, lie across the first two."""
    rows = [
        ("Women", 100, 10),
        ("Women", 200, 10),
        ("Men", 200, 20),
        ("Women", 300, 5),
        ("Men", 350, 15),
        ("Men", 400, 20),
    ]
    found = report(pd.DataFrame(rows, columns=["sex", "pay", "people"]), count="people")
    shares = [share["value"] for share in named(found["bands"])["shares"]]
    assert shares == pytest.approx([(10 + 10 / 3) / 20, 1 / 3, 0.25, 0])


def test_paying_the_cost_closes_the_adjusted_gap(staff):
    controls = ["job", "years_of_service", "site"]
    (found,) = report(staff, control=controls)["adjusted"]
    coefficient = (
        smf.ols("np.log(pay) ~ job + years_of_service + site + sex", staff).fit().params["sex[T.Women]"]
    )
    assert found["gap_percent"]["value"] == pytest.approx(100 * (1 - np.exp(coefficient)))
    assert found["gap_percent"]["low"] < 4 < found["gap_percent"]["high"]
    women = staff["sex"] == "Women"
    raised = staff["pay"] * (1 + women * found["cost_to_close"]["value"] / staff["pay"][women].sum())
    (after,) = report(staff.assign(pay=raised), control=controls)["adjusted"]
    assert after["gap_percent"]["value"] == pytest.approx(0, abs=1e-8)


def test_a_lone_persons_pay_is_in_no_figure_and_cannot_be_subtracted(staff):
    def with_her(pay):
        lone = pd.DataFrame([{"sex": "Women", "job": "Board", "pay": pay, "bonus": pay / 10}])
        return report(pd.concat([staff, lone], ignore_index=True), by="job", bonus="bonus")

    found = with_her(123_457)
    assert "123457" not in json.dumps(found)
    for kind in ("pay", "bonus"):
        withheld = [
            one["category"]
            for one in found[kind]["categories"]
            if named(one["groups"])["mean"].get("withheld")
        ]
        assert len(withheld) == 2
        assert "Board" in withheld


@pytest.mark.parametrize("kind", ["pay", "card"])
def test_a_document_gives_no_median_whose_limits_are_the_highest_paid(staff, kind):
    few = pd.concat([staff.query("sex == 'Men'"), staff.query("sex == 'Women'").head(8)])
    highest = few.query("sex == 'Women'")["pay"].max()
    assert named(fairdash.audit(few, **PAY).to_dict()["groups"])["median"]["high"] == highest
    text = json.dumps(fairdash.report(few, kind=kind, **PAY).to_dict())
    assert f"{highest}.0" not in text
    assert f"{highest:,}" not in text


@pytest.mark.parametrize("kind", ["pay", "card", "memo", "brief"])
def test_recorded_pay_is_never_called_a_prediction(staff, kind, tmp_path):
    frame = staff.assign(paid_on=pd.Timestamp("2025-01-15") + pd.to_timedelta(staff.index % 90, "D"))
    fairdash.report(
        frame,
        kind=kind,
        output=tmp_path / "r.md",
        by=["job", "paid_on"],
        within="site",
        control="site",
        **PAY,
    )
    text = (tmp_path / "r.md").read_text().partition("SHA-256")[0].lower()
    assert "mean pay" in text
    assert "mean prediction" not in text


def test_the_command_names_what_the_laws_ask_and_the_table_lacks(cli, staff, tmp_path):
    staff.to_csv(tmp_path / "staff.csv", index=False)
    options = ["--protected", "site", "--score", "pay", "--kind", "pay", "--output", tmp_path / "pay.html"]
    ran = cli("report", tmp_path / "staff.csv", *options)
    assert ran.status == 0
    for words in ("(--bonus)", "(--by)", "no group is named as men"):
        assert words in ran.out
    assert "Nothing here shows that any law is met" in (tmp_path / "pay.html").read_text()


def test_a_report_on_decisions_is_refused(staff):
    with pytest.raises(InputError, match="needs amounts"):
        fairdash.report(
            staff.assign(hired=staff["pay"] > 4e4), kind="pay", protected="sex", prediction="hired"
        )


def test_the_main_finding_and_the_report_give_one_percentage_though_women_are_the_largest_group(staff):
    sentence = f"The mean pay is {gap(staff, 'pay', 'mean'):.1f}% lower in “Women” than in “Men”"
    assert sentence in fairdash.audit(staff, **PAY)._repr_html_()
    assert sentence in fairdash.report(staff, kind="pay", **PAY)._repr_html_()


def test_a_table_in_an_engine_gives_the_same_report(staff):
    options = {"bonus": "bonus", "by": "job", "control": "years_of_service"}
    theirs, ours = (
        pd.json_normalize(report(frame, **options)["bonus"]["groups"])
        for frame in (pl.from_pandas(staff), staff)
    )
    pd.testing.assert_frame_equal(theirs, ours)


def test_a_run_of_nines_among_the_bonuses_is_asked_about(staff):
    with pytest.raises(InputError, match="999999999"):
        report(
            staff.assign(bonus=staff["bonus"].where(staff.index != staff.index[3], 999_999_999)),
            bonus="bonus",
        )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take only text as a file's name")
def test_a_table_whose_name_is_no_text_gets_its_report(cli, staff, tmp_path):
    path = tmp_path / os.fsdecode(b"l\xf6hne.csv")
    staff.to_csv(path, index=False)
    cli(
        "report",
        path,
        "--kind",
        "pay",
        "--protected",
        "sex",
        "--score",
        "pay",
        "--output",
        tmp_path / "pay.md",
    )
    assert "l?hne.csv" in (tmp_path / "pay.md").read_text()
