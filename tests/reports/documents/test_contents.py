from dataclasses import replace

import pandas as pd
import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.goal import Aim, Goal
from fairdash.language.findings import summary_of
from fairdash.language.intervals import ItemEstimate
from fairdash.language.results import BenchmarkFigure, BenchmarkResult
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.remedies.retraining import RetrainingInput, retrain
from fairdash.mitigation.remedies.retraining_result import Retraining
from fairdash.reports.blocks import Cards, Table, Text
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.formats import to_json
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.questions import QUESTIONS
from fairdash.settings import Settings
from tests.reports.documents.samples import compas, pinned, policy


def made(build, analysis, scenarios=None, card=None, **options):
    return build(replace(pinned(analysis, scenarios or {}), card=card or {}), **options)


def blocks(document, kind):
    return [block for section in document.sections for block in section.blocks if isinstance(block, kind)]


def table(document, title):
    shown = next(block.shown for block in blocks(document, Table) if block.title == title)
    return shown.set_index(shown.columns[0])


def small(**settings):
    """Group a scores 1 to 4 and group b 3 to 6; the outcome is positive from 4 up."""
    frame = pd.DataFrame({"g": list("aaaabbbb"), "s": [1, 2, 3, 4, 3, 4, 5, 6]})
    frame = frame.assign(y=frame["s"] >= 4, p=frame["s"] >= 5)
    return analyse(Source("small", frame), Settings(protected=("g",), min_cell=1, **settings))


def test_the_card_has_the_nine_sections_and_invents_no_answer():
    card = made(model_card, compas())
    assert [section.title for section in card.sections] == [
        *("Model details", "Intended use", "Factors", "Metrics", "Evaluation data", "Training data"),
        *("Quantitative analyses", "Ethical considerations", "Caveats and recommendations"),
    ]
    for section in (card.sections[1], card.sections[7]):
        assert {block.tone for block in section.blocks} == {"unanswered"}
    assert "knows nothing about its training data" in to_markdown(card)


def test_every_answer_reaches_the_card():
    card = made(model_card, compas(), card={key: f"answer {at}." for at, key in enumerate(QUESTIONS)})
    text = to_markdown(card)
    assert all(f"answer {at}." in text for at in range(len(QUESTIONS)))
    assert "Not answered" not in text


def test_text_under_a_mistyped_key_is_refused_and_not_dropped():
    with pytest.raises(InputError, match=r'"intended".*"intended_use"'):
        made(model_card, compas(), card={"intended": "Bail"})


def test_the_card_gives_each_attribute_and_the_intersection():
    card = made(model_card, compas(protected=("race", "sex")))
    rates = table(card, "Rates by race")
    # ProPublica's figures.
    assert rates.loc["African-American", "False positive rate"].startswith("44.8% (")
    assert rates.loc["Caucasian", "False positive rate"].startswith("23.5% (")
    assert table(card, "Rates by sex")["People"].to_dict() == {"Female": "1,395", "Male": "5,819"}
    assert len(table(card, "Rates by race and sex")) == 12
    assert table(card, "Rates by race and sex").loc["Asian · Female"].tolist() == ["2", *["withheld"] * 6]


def test_each_attribute_keeps_the_people_and_decisions_of_a_fitted_policy():
    analysis = compas(protected=("race", "sex"), min_cell=1)
    fitted = analysis.rethresholded(policy(analysis, (3, 8)), tuned_on=analysis.scoring.policy_key)
    results = made(model_card, analysis.adopting(fitted)).results
    whole = results["audit"]
    assert whole["people"] < 7214
    for sex in results["by_attribute"]["sex"]["groups"]:
        cells = [group for group in whole["groups"] if group["group"]["sex"] == sex["name"]]
        selected = sum(cell["n"] * (cell["selection_rate"]["value"] or 0) for cell in cells)
        assert sex["n"] == sum(cell["n"] for cell in cells)
        assert sex["selection_rate"]["value"] == pytest.approx(selected / sex["n"])
    assert results["options"][0]["before"]["groups"] == whole["groups"]


def test_the_card_names_rows_that_were_left_out():
    frame = pd.DataFrame({"g": list("aabb"), "s": [0.2, None, 0.7, 0.9]})
    analysis = analyse(Source("x", frame), Settings(protected=("g",), score="s"))
    assert 'Left out: 1 row with no value in "s" (a: 1).' in to_markdown(made(model_card, analysis))


@pytest.mark.slow
def test_the_card_compares_a_retrained_model():
    analysis = analyse(Source.of_demo("german"), DEMOS["german"].settings)
    result = Retraining.of_run(
        retrain(
            RetrainingInput.of(analysis), Goal(Aim.DEMOGRAPHIC_PARITY), Recipe(strengths=(1.0,), steps=40)
        ),
        analysis,
    )
    active = analysis.trying(result.network)
    reopened = made(model_card, active)
    accuracy = table(reopened, "Options side by side").loc["Accuracy"]
    assert accuracy.iloc[0].startswith(f"{analysis.audit.overall['accuracy'].value:.1%}")
    assert accuracy.iloc[1].startswith(f"{active.audit.overall['accuracy'].value:.1%}")
    assert table(reopened, "Training data by group")["People"].astype(int).sum() == 700


def test_the_card_gives_a_language_benchmarks_figures_and_none_of_its_items():
    score = BenchmarkFigure(
        ("score",), "Prefers the stereotype", ItemEstimate(61.0, 55.0, 67.0, 100, {}), even=50.0
    )
    run = BenchmarkResult(
        "crows-pairs", "tiny", (score,), pd.DataFrame({"sentence": ["an insult"]}), 100, 1508, 0
    )
    analysis = compas().with_benchmarks([summary_of([run])])
    text = to_json(model_card(analysis))
    reopened = Saved.from_json(Saved.of(analysis).to_json()).open(analysis.source)
    assert to_json(model_card(reopened)) == text
    assert "61.0% (55.0 to 67.0)" in text
    assert "an insult" not in text


def test_the_brief_shows_each_options_cost_and_who_gains_and_loses():
    analysis = small(score="s", label="y", threshold=4.0)
    document = made(brief, analysis, {"Even": policy(analysis, (3, 5))})
    ((card,),) = (block.cards for block in blocks(document, Cards))
    assert (card.title, card.subtitle) == ("A cut-off for each group", "Even")
    assert card.lines["Benefit"].startswith(
        "The gap goes from 50.0 to 0.0 points, which may be chance. The four-fifths ratio goes from 0.333 to "
        "1.000. 1 person in “a” gains."
    )
    assert card.lines["Price"] == (
        "1 person in “b” loses. It finds 75 of every 100 people who are marked “y”, where today's finds 100. "
        "The number selected stays 4."
    )
    assert card.lines["Catch"].startswith("It uses each person's g to decide")
    assert table(document, "Who gains and pays")["Even"].tolist() == ["1 gain, 0 lose", "0 gain, 1 lose"]
    options = table(made(memo, analysis, {"Even": policy(analysis, (3, 5))}), "Options side by side")
    assert options.loc["Finds, of 100 who are marked “y”"].tolist() == ["100.0", "75.0"]
    assert options.loc["Number selected"].tolist() == ["4", "4"]
    assert options.loc["Uses the attribute"].tolist() == ["no", "reads it"]
    assert options.loc["Accuracy"].tolist() == ["100.0%", "75.0%"]
    assert options.loc[["a", "b"], "Even"].tolist() == ["1 gain, 0 lose", "0 gain, 1 lose"]
    assert options.loc["Demographic parity gap", "Even"].startswith("0.0 points")
    text = to_markdown(document)
    assert "Of every 100 people, 75 were selected in “b” and 25 in “a”." in text
    assert "Chosen with these people in view" in text
    assert all(law in text for law in ("2000e-2(l)", "Age Discrimination", "1002.6(b)"))


@pytest.mark.slow
def test_the_brief_counts_what_it_has_no_room_for():
    analysis = compas(protected=("race", "sex"), min_cell=1)
    document = made(brief, analysis, {f"At {cut}": policy(analysis, (cut,)) for cut in range(2, 8)})
    text = to_markdown(document)
    assert all(
        part in text for part in ("race \N{MULTIPLICATION SIGN} sex", "9 other groups", "2 more options")
    )
    people = table(document, "Who gains and pays")["Size"]
    assert sum(int(cell.split()[0].replace(",", "")) for cell in people if "people" in cell) == 7214


@pytest.mark.parametrize("build", [model_card, brief, impact_report])
def test_reports_need_no_outcomes_and_claim_no_compliance(build):
    text = to_markdown(made(build, small(prediction="p")))
    assert "50.0%" in text
    assert not any(claim in text for claim in ("is fair", "complies", "compliant"))


def test_scoring_rates_count_people_strictly_above_everyones_median():
    document = made(impact_report, small(score="s", threshold=1.0), scoring_rate=True)
    assert table(document, "Impact by g")["Above median"].tolist() == ["1", "3"]
    frame = pd.DataFrame({"g": list("aabbb"), "s": [1, 2, 2, 2, 3]})
    tied = analyse(Source("x", frame), Settings(protected=("g",), score="s", explore=True, min_cell=1))
    assert table(made(impact_report, tied, scoring_rate=True), "Impact by g")["Above median"].tolist() == [
        "0",
        "1",
    ]
    with pytest.raises(InputError, match="need scores"):
        made(impact_report, small(prediction="p"), scoring_rate=True)


def test_impact_tables_state_who_is_unknown_for_each_attribute():
    frame = pd.DataFrame({"sex": ["F", "F", "M", None], "race": ["A", None, None, "B"], "p": [1, 0, 1, 1]})
    document = made(
        impact_report,
        analyse(Source("x", frame), Settings(protected=("sex", "race"), prediction="p", min_cell=1)),
    )
    assert [one["unknown"] for one in document.results["tables"]] == [1, 2, 3]
    assert sum("Of unknown category" in block.text for block in blocks(document, Text)) == 3
