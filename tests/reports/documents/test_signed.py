"""The Local Law 144 summary and the memo."""

import json
import re
from dataclasses import replace

import pandas as pd
import pytest

from benchmarks.applications import STAGES, synthetic_applications
from fairdash.api.audit import analysis_of
from fairdash.policy import ThresholdPolicy
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.ll144 import ll144_summary
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.questions import LL144, MEMO

ROLES = {"protected": ["age_band", "race", "sex"], "score": "score", "label": "succeeded", "threshold": 0.5}


@pytest.fixture(scope="module")
def people():
    return synthetic_applications(4_000).query("department in ('IT', 'Sales')").reset_index(drop=True)


def tables(document):
    return {(t.get("segment"), t.get("stage"), *t["columns"]): t for t in document.results["tables"]}


def rates(table):
    return {tuple(c["group"].values()): c["rate"]["value"] for c in table["categories"] if c["n"]}


def test_the_summary_gives_the_example_in_the_citys_rules():
    cells = [("Male", 1, 667), ("Male", 0, 723), ("Female", 1, 555), ("Female", 0, 626), ("Declined", 1, 250)]
    frame = pd.DataFrame(cells, columns=["gender", "hired", "n"])
    text = to_markdown(ll144_summary(analysis_of(frame, protected="gender", prediction="hired", count="n")))
    assert re.search(r"\| Female \| 1,181 \| 555 \| 47.0% .* \| 0.979 ", text)
    assert "**Unknown gender:** 250" in text
    assert "Missing: no column is named as race or ethnicity" in text


@pytest.mark.slow
def test_the_summary_has_sex_race_and_both_for_every_segment_and_then_the_stages(people):
    found = tables(ll144_summary(analysis_of(people, by="department", stage=STAGES, min_cell=1, **ROLES)))
    kinds = [("sex",), ("race",), ("sex", "race"), ("age_band",)]
    assert list(found) == [
        *((d, None, *kind) for d in (None, "IT", "Sales") for kind in kinds),
        *((None, stage, *kind) for stage in STAGES for kind in kinds if len(kind) == 1),
    ]
    sales = people[people["department"] == "Sales"]
    known = sales[sales["race"] != "Declined"]
    by = [known["sex"], known["race"]]
    assert rates(found["Sales", None, "sex", "race"]) == pytest.approx(
        (known["score"] >= 0.5).groupby(by).mean().to_dict()
    )
    passed = people["interview"].map({"yes": 1, "no": 0}).groupby(people["sex"]).mean()
    assert rates(found[None, "interview", "sex"]) == pytest.approx(
        {(sex,): rate for sex, rate in passed.items()}
    )
    assert found["Sales", None, "race"]["unknown"] == len(sales) - len(known)


@pytest.mark.slow
def test_sex_by_race_is_there_with_a_third_attribute_or_with_only_one_chosen(people):
    assert (None, None, "race", "sex") in tables(impact_report(analysis_of(people, **ROLES)))
    assert (None, None, "sex", "race") in tables(
        ll144_summary(analysis_of(people, protected="sex", score="score", threshold=0.5))
    )


@pytest.mark.slow
def test_scoring_rates_use_the_median_of_everyone_with_a_score(people):
    document = ll144_summary(analysis_of(people, by="department", **ROLES), scoring_rate=True)
    above = (people["score"] > people["score"].median())[people["department"] == "Sales"]
    expected = {(sex,): rate for sex, rate in above.groupby(people["sex"]).mean().items()}
    assert rates(tables(document)["Sales", None, "sex"]) == pytest.approx(expected)


def test_a_reason_is_asked_for_only_where_a_category_is_left_out(people):
    given = {key: f"answer to {key}" for key in LL144 if key != "exclusion_reason"}
    analysis = replace(analysis_of(people, **ROLES), card=given)
    whole, short = (ll144_summary(analysis, exclude_small=small) for small in (False, True))
    assert (whole.results["unanswered"], short.results["unanswered"]) == ([], ["exclusion_reason"])
    assert ["Draft" in to_markdown(document) for document in (whole, short)] == [False, True]
    assert all(text in to_markdown(whole).replace("\\", "") for text in given.values())


@pytest.mark.slow
def test_the_memo_reviews_the_system_in_use_and_lists_what_was_tried(people):
    options = {"protected": "sex", "score": "score", "label": "succeeded", "control": "age_band"}
    analysis = analysis_of(people, by="department", period="year", stage=STAGES, min_cell=1, **options)
    document = memo(
        replace(analysis.with_policy(ThresholdPolicy.single(0.7)), card={key: f"My {key}." for key in MEMO})
    )
    assert document.results["audit"] == analysis.full_audit.to_dict()
    text = to_markdown(document).replace("\\", "")
    odds = document.results["audit"]["controlled"][0]["odds_ratio"]["value"]
    for expected in (
        *(f"My {key}." for key in MEMO),
        f"{odds:.3f}",
        "Threshold 0.7",
        "Selection rate against",
    ):
        assert expected in text
    assert all(f"### By {what}" in text for what in ("department", "year", "stage"))
    assert not re.search("Draft|complian|complies|is fair", text)


def test_the_command_fills_in_fields_and_names_the_open_ones(cli, people, tmp_path):
    people.to_csv(tmp_path / "people.csv", index=False)
    command = "report", tmp_path / "people.csv", "--protected", "sex", "--stage", "screen", "--kind", "ll144"
    ran = cli(*command, "--answer", "auditor=A=B Ltd", "--output", tmp_path / "out.json")
    assert "for employer, tool, audit_date" in ran.out
    assert "A=B Ltd" in json.dumps(json.loads((tmp_path / "out.json").read_text("utf-8"))["sections"])
    assert (
        '"editor", which is no part'
        in cli(*command, "--answer", "editor=x", "--output", tmp_path / "o.docx").err
    )
