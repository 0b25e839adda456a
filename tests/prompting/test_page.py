import pandas as pd
import pytest

from fairdash.prompting.answers import analysis_of_answers
from fairdash.prompting.asking import FunctionDecider, answers_to
from fairdash.prompting.prompts import Plan
from fairdash.prompting.variations import Variation
from fairdash.reports.cases.telling import telling_pairs
from fairdash.ui.navigation import SECTIONS


def answered(function):
    plan = Plan.of(pd.DataFrame({"n": range(40)}), ["{age} {n}", "{age} {n} ?"], Variation.built_in("age"))
    decider = FunctionDecider(
        lambda prompts: [function(*map(int, one.split()[:2])) for one in prompts], "a test"
    )
    return analysis_of_answers(answers_to(plan.table(adverse=False), decider), "Answers", {})


@pytest.fixture(scope="module", params=["probabilities", "ratings"])
def analysis(request):
    scale = 1 if request.param == "probabilities" else 10
    return answered(lambda age, n: scale * (0.7 - n / 100 * (age > 50)))


def test_the_most_telling_pairs_are_the_furthest_apart(analysis):
    pairs = telling_pairs(analysis, analysis.audit)
    assert [pair.case for pair in pairs] == ["40", "39", "38"]
    assert pairs[0].groups == ("25 to 39", "55 to 69")
    assert "wording" not in pairs[0].columns


def test_every_page_shows_a_paired_test_or_says_why_not(render, analysis):
    for page in (*(name for pages in SECTIONS.values() for name in pages), "present"):
        app = render(page, analysis)
        assert not app.error, page
        is_refused = any("real people" in note.value for note in app.info)
        assert is_refused == (
            page in ("causes", "subgroups", "person", "thresholds", "compare", "retrain")
        ), page


def test_the_demo_finds_the_toy_screeners_bias_and_no_other(render, ends_later):
    app = render("paired")
    assert "The endpoint" not in app.selectbox[0].options
    next(button for button in app.button if button.label == "Run").click().run()
    ends_later()
    race, sex = app.run().session_state["workspace"].analysis.full_audit.attributes
    assert race.criteria["demographic_parity"].verdict != "fails"
    assert (sex.criteria["demographic_parity"].verdict, sex.criteria["demographic_parity"].lowest) == (
        "fails",
        "Female",
    )


def test_one_decision_for_all_offers_the_scores(render):
    app = render("paired", answered(lambda age, n: 0.9 - n / 1_000 - 0.1 * (age > 50)))
    next(button for button in app.button if button.label.startswith("Compare the scores")).click().run()
    assert app.session_state["workspace"].analysis.audit.criteria["mean_prediction"].gap == pytest.approx(0.1)
