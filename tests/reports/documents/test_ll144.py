"""Whom a Local Law 144 summary counts, in which categories, and what it keeps to itself."""

import io
import json
from datetime import UTC, datetime

import docx
import numpy as np
import pandas as pd
import pytest

from fairdash.api.audit import analysis_of
from fairdash.errors import InputError
from fairdash.goal import Aim
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.questions import UnansweredError
from fairdash.reports.documents.formats import to_json
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.ll144 import ll144_summary
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.word import to_word
from fairdash.settings import Costs
from tests.reports.documents.test_signed import rates
from tests.reports.documents.test_withholding import readable

SCORES = {"score": "score", "threshold": 0.5, "adverse": False}


@pytest.fixture(scope="module")
def people():
    random, size = np.random.default_rng(0), 1_200
    sex = random.choice(["Female", "Male"], size)
    score = (random.random(size) + 0.2 * (sex == "Male")).round(3)
    waits = random.random(size) < 0.2
    return pd.DataFrame(
        {
            "sex": sex,
            "race": random.choice(["Asian", "Black", "White"], size),
            "score": score,
            "good": (random.random(size) < score) * 1,
            "screen": np.where(score >= 0.5, "yes", "no"),
            "offer": np.select([score < 0.5, waits, score > 0.8], ["", "in progress", "yes"], "no"),
            "band": np.select([score > 0.8, score > 0.4], ["high", "medium"], "low"),
        }
    )


def table(document, *columns, **where):
    found = (one for one in document.results["tables"] if one["columns"] == list(columns))
    return next(one for one in found if where.items() <= one.items())


def by(values, groups):
    return pytest.approx({(name,): rate for name, rate in values.groupby(groups).mean().items()})


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("ethnicity", "Hispanic or Latino", "Not Hispanic or Latino"),
        ("ethnic_group", "Latino", "Non-Hispanic"),
        ("hispanic", 1, 0),
    ],
)
def test_whoever_is_hispanic_is_that_and_anyone_else_is_of_their_race(people, name, yes, no):
    hispanic = people.index % 4 == 0
    frame = people.assign(
        **{name: np.where(hispanic, yes, no)}, race=people.race.mask(people.index % 10 == 0)
    )
    document = ll144_summary(analysis_of(frame, protected="sex", **SCORES))
    found = table(document, f"race or {name}")
    assert rates(found) == by(people.score >= 0.5, frame.race.mask(hispanic, "Hispanic or Latino"))
    assert found["unknown"] == 60
    assert len(table(document, "sex", f"race or {name}")["categories"]) == 8


def test_of_two_columns_of_sex_it_asks_unless_one_is_protected(people):
    frame = people.rename(columns={"sex": "applicant_gender"}).assign(
        manager_gender=people.sex[::-1].to_numpy()
    )
    with pytest.raises(UnansweredError, match="sex_column='applicant_gender'"):
        ll144_summary(analysis_of(frame, protected="race", **SCORES))
    for options in (
        {"protected": "race", "sex_column": "applicant_gender"},
        {"protected": "applicant_gender"},
    ):
        document = ll144_summary(analysis_of(frame, **options, **SCORES))
        assert rates(table(document, "applicant_gender")) == by(people.score >= 0.5, people.sex)
        assert "manager" not in to_markdown(document)


def test_rows_that_are_left_out_are_stated(people):
    frame = people.assign(score=people.score.mask(people.index < 30), year=2023 + (people.index < 1_000))
    text = to_markdown(ll144_summary(analysis_of(frame, protected="sex", where="year=2024", **SCORES)))
    assert "Left out: 200 rows, to keep those where" in text
    assert 'Left out: 30 rows with no value in "score"' in text
    assert "**People assessed:** 970" in text
    assert "No row of the table is left out" in to_markdown(
        ll144_summary(analysis_of(people, protected="sex", **SCORES))
    )


def preset(analysis):
    return Optimizer.of(analysis).fit(analysis.settings.goal(Aim.DEMOGRAPHIC_PARITY)).candidate(analysis)


@pytest.mark.parametrize("build", [ll144_summary, impact_report])
def test_after_a_preset_is_adopted_everyone_is_still_counted(people, build):
    analysis = analysis_of(people, protected="sex", label="good", **SCORES)
    adopted = analysis.adopting(preset(analysis))
    assert adopted.audit.people == 600
    cuts = {key[0]: rule.thresholds[0] for key, rule in adopted.policy.rules}
    assert rates(table(build(adopted), "sex")) == by(people.score >= people.sex.map(cuts), people.sex)


@pytest.mark.slow
@pytest.mark.parametrize("build", [ll144_summary, impact_report])
def test_costs_and_trials_leave_no_trace_in_a_public_document(people, build):
    plain = analysis_of(people, protected="sex", label="good", **SCORES)
    costly = plain.with_settings(costs=Costs(false_positive_cost=4321, capacity=765), tolerance=0.02)
    tried = costly.pinning(preset(costly)).trying(preset(costly))
    assert list(readable(build(tried))) == list(readable(build(plain)))
    recorded = json.loads(to_json(build(tried)))["record"]["settings"]
    assert recorded["threshold"] == 0.5
    assert not {"costs", "limits", "tolerance"} & recorded.keys()


def test_a_funnel_asks_for_the_tools_stage_and_leads_with_everyone_assessed_there(people):
    analysis = analysis_of(people, protected="sex", stage=["screen", "offer"], by="band")
    with pytest.raises(UnansweredError, match="tool_stage='screen'"):
        ll144_summary(analysis)
    document = ll144_summary(analysis.with_settings(tool_stage="screen"))
    assert analysis.audit.people < 1_200
    assert "**People assessed:** 1,200" in to_markdown(document)
    assert rates(document.results["tables"][0]) == by(people.screen == "yes", people.sex)
    later = [
        (one["segment"], *one["columns"]) for one in document.results["tables"] if one["stage"] == "offer"
    ]
    assert later == [(None, "sex"), (None, "race")]

    text = to_markdown(ll144_summary(analysis.with_settings(tool_stage="offer", by=())))
    assert f"**People assessed:** {people.offer.isin(['yes', 'no']).sum()}" in text
    assert f"Left out: {(people.offer == 'in progress').sum()} people in progress" in text
    with pytest.raises(InputError, match='no stage "interview"'):
        ll144_summary(analysis.with_settings(tool_stage="interview"))


def test_a_tool_that_classifies_gets_tables_for_each_class(people):
    document = ll144_summary(
        analysis_of(people, protected="sex", prediction="band", selected="high", adverse=False)
    )
    for name in ("high", "medium", "low"):
        assert rates(table(document, "race", **{"class": name})) == by(people.band == name, people.race)


def test_a_ranking_has_scoring_rates_unless_it_holds_only_places(people):
    def summary(frame, **options):
        return ll144_summary(analysis_of(frame, protected="sex", top=100, **options), scoring_rate=True)

    above = people.score > people.score.median()
    assert rates(table(summary(people, score="score"), "sex")) == by(above, people.sex)
    times = summary(people.assign(seconds=2 - people.score), score="seconds", lower_is_better=True)
    assert rates(table(times, "sex")) == by(above, people.sex)
    assert "Below median" in to_markdown(times)
    with pytest.raises(InputError, match="places in a list"):
        summary(people.assign(rank=np.arange(1, 1_201)), score="rank", lower_is_better=True)


def test_it_says_that_the_law_asks_for_withheld_rates_and_how_to_print_them(people):
    frame = people.assign(race=people.race.mask(people.index < 3, "Pacific Islander"))
    some, every = (
        to_markdown(ll144_summary(analysis_of(frame, protected="race", min_cell=least, **SCORES)))
        for least in (5, 1)
    )
    assert "| Pacific Islander | 3 | withheld | withheld | withheld |" in some
    assert (
        "asks for the rates of small categories too. To print them, set the smallest cell to 1 (--min-cell 1)"
        in some
    )
    assert "Not in this table: 3 people" in some
    assert "withheld" not in every


def test_a_word_file_is_dated_when_it_is_made(people):
    start = datetime.now(UTC).replace(microsecond=0)
    content = to_word(ll144_summary(analysis_of(people, protected="sex", **SCORES)))
    about = docx.Document(io.BytesIO(content)).core_properties
    assert start <= about.created == about.modified
    assert (about.author, about.last_modified_by, about.comments) == ("", "", "")
