"""The Data and model page on a freshly uploaded table, without a browser."""

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.linear_model import LogisticRegression

from fairdash.policy import ThresholdPolicy
from fairdash.ui.navigation import page_path
from fairdash.ui.state import demo_analysis
from tests.ui.test_amounts import text_of
from tests.ui.test_pages import can_run, press, run_audit, widget

DECISIONS, AMOUNTS, MODEL, TRAINING = "Check decisions", "Compare pay", "Test a model", "Train a model"


@pytest.fixture
def page_with(render):
    def uploaded(columns, purpose=DECISIONS, **csv):
        app = render("data", "compas")
        content = pd.DataFrame(columns).to_csv(index=False, **csv).encode()
        app.file_uploader[0].set_value(("mine.csv", content, "text/csv")).run()
        press(app, purpose)
        return app

    return uploaded


def rates_of(analysis):
    return {group.name: group.rates["selection_rate"].value for group in analysis.audit.groups}


def selection_rates(app):
    return rates_of(run_audit(app))


def is_blocked(app):
    press(app, "Next")
    return not can_run(app)


def answer(app, beginning):
    """Choose the answer that begins so, to whichever question has one."""
    for radio in app.radio:
        for option in radio.options:
            if radio.label.startswith("**") and plain(option).startswith(beginning):
                return radio.set_value(plain(option)).run()
    raise AssertionError(f"No such answer among {[(radio.label, radio.options) for radio in app.radio]}")


def plain(markdown):
    return markdown.replace("\\", "").replace("\u2060", "")


def go(app, page):
    return app.switch_page(str(page_path(page))).run()


def with_model(app, model):
    widget(app.file_uploader, "Model file").set_value(("m.skops", skops.io.dumps(model), "text/plain")).run()


HIRED = {"sex": list("FFMM") * 20, "years": range(80), "Hired": ["Yes", "No", "Yes", "Yes"] * 20}
SCORED = {"sex": list("FFMM") * 20, "score": [10.5, 60, 70, 100] * 20}


def test_a_table_of_who_was_hired_audits_those_decisions(page_with):
    analysis = run_audit(page_with(HIRED))
    assert rates_of(analysis) == {"F": 0.5, "M": 1.0}
    assert (analysis.model, analysis.settings.min_group) == (None, 30)


def test_those_decisions_are_the_outcome_of_a_model_trained_here(page_with):
    assert widget(page_with(HIRED, TRAINING).selectbox, "Outcome").value == "Hired"


def test_an_earlier_score_and_the_outcomes_complement_are_not_features(page_with):
    table = {
        "sex": list("FFMM") * 20,
        "income": [3, 1, 4, 1, 5] * 16,
        "old_score": [20, 30, 50, 70, 90] * 16,
        "repaid": [0, 1] * 40,
        "written_off": ["yes", "no"] * 40,
    }
    app = page_with(table, TRAINING)
    widget(app.selectbox, "Kind of model").set_value("logistic")
    assert run_audit(app).usable_rows.features == ("income",)


@pytest.mark.slow
def test_another_protected_column_is_left_out_of_the_features_unless_chosen(page_with):
    app = page_with({**HIRED, "years": [3, 1, 4, 1, 5] * 16, "hispanic": [0, 1, 1, 1, 0] * 16}, TRAINING)
    press(app, "Next")
    assert 'does not learn from "hispanic"' in plain(text_of(app))
    widget(app.multiselect, "Learn from").select("hispanic").run()
    assert "does not learn" not in text_of(app)
    assert run_audit(app).usable_rows.features == ("years", "hispanic")


def test_the_selecting_values_are_asked_apart_from_the_outcome(page_with):
    app = page_with(
        {"sex": list("FFMM") * 20, "band": ["Low", "High", "Medium", "High"] * 20, "y": [0, 1] * 40}
    )
    widget(app.radio, "The table holds").set_value("A decision for each person").run()
    widget(app.selectbox, "Decision column").select("band").run()
    assert is_blocked(app)
    widget(app.multiselect, "One or several").set_value(["Medium", "High"]).run()
    assert selection_rates(app) == {"F": 0.5, "M": 1.0}


@pytest.mark.slow
def test_the_direction_can_be_changed_after_the_selecting_value(page_with):
    app = page_with({"sex": list("FFMM") * 20, "result": ["Yes", "No", "Yes", "Yes"] * 20})
    widget(app.selectbox, "Decision column").select("result").run()
    press(app, "Next")
    widget(app.selectbox, "Selected means").set_value("No").run()
    widget(app.radio, "Being").set_value(True).run()
    analysis = run_audit(app)
    assert (rates_of(analysis), analysis.settings.adverse) == ({"F": 0.5, "M": 0.0}, True)


def test_a_model_of_named_classes_without_an_outcome_asks_which_one_selects(page_with):
    table = pd.DataFrame({"sex": list("FFMM") * 20, "x": [-2, 2, 1, 3] * 20})
    model = LogisticRegression().fit(table[["x"]], ["refer", "fast track", "fast track", "fast track"] * 20)
    app = page_with(table, MODEL)
    with_model(app, model)
    assert is_blocked(app)
    answer(app, '"refer"')
    assert selection_rates(app) == {"F": 0.5, "M": 0.0}


@pytest.mark.slow
def test_a_model_without_names_gets_its_columns_in_order_and_keeps_them(page_with):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(200, 3)), columns=list("abc")).assign(sex=list("FM") * 100)
    table["repaid"] = (table["c"] + random.normal(size=200) > 0) * 1
    model = LogisticRegression().fit(table[["c", "a"]].to_numpy(), table["repaid"])
    true = pd.Series(model.predict(table[["c", "a"]].to_numpy())).groupby(table["sex"]).mean().to_dict()
    app = page_with(table, MODEL)
    with_model(app, model)
    assert is_blocked(app)
    widget(app.multiselect, "These, in this order").set_value(["c"]).run()
    assert not can_run(app)
    widget(app.multiselect, "These, in this order").set_value(["c", "a"]).run()
    assert not any(box.label == "Learn from" for box in app.multiselect)
    assert selection_rates(app) == pytest.approx(true)
    assert selection_rates(go(app, "data")) == pytest.approx(true)


def test_columns_are_joined_and_a_persons_rows_counted_once(page_with):
    rows = {
        "black": [1, 0] * 40,
        "white": [0, 1] * 40,
        "approved": [1, 1, 0, 1] * 20,
        "who": [*range(40)] * 2,
    }
    app = page_with(rows)
    widget(app.multiselect, "Join yes/no columns").set_value(["black", "white"])
    widget(app.selectbox, "Person column").select("who").run()
    press(app, "Next")
    assert any(caption.value.startswith("The groups of") for caption in app.caption)
    analysis = run_audit(app)
    assert (rates_of(analysis), analysis.usable_rows.people) == ({"black": 0.5, "white": 1.0}, 40)


def test_words_and_a_cut_off_given_for_one_column_do_not_pass_to_another(render):
    app = render("data", "compas")
    press(app, "Next")
    assert widget(app.number_input, "Cut-off in use").value == 5
    assert widget(app.text_input, "The outcome is").value == "were charged again"
    widget(app.selectbox, "Being selected is meant").select("0").run()
    answer(app, "Those who did not")
    assert widget(app.text_input, "The outcome is").value == "did not reoffend"
    widget(app.selectbox, "Score column").select("people").run()
    assert widget(app.number_input, "Cut-off in use").value is None
    assert not can_run(app)


@pytest.mark.slow
def test_an_outcome_confirmed_for_one_score_is_questioned_for_another(page_with):
    falling = np.linspace(0.99, 0.01, 200)
    table = {"sex": list("FM") * 100, "score": falling, "second": falling**2, "y": [0] * 100 + [1] * 100}
    app = page_with(table)
    widget(app.selectbox, "Outcome").select("y").run()
    assert is_blocked(app)
    question = widget(app.radio, "**People with")
    question.set_value(plain(question.options[1])).run()
    assert run_audit(app).settings.confirm == ("y",)
    widget(go(app, "data").selectbox, "Score column").select("second").run()
    assert is_blocked(app)


@pytest.mark.slow
def test_further_files_add_rows_and_keep_the_answers_and_ambiguous_dates_are_asked_about(page_with):
    app = page_with(HIRED | {"years": [3, 1, 4, 1, 5] * 16, "on": ["03/04/2024", "05/04/2024"] * 40})
    press(app, "Next")
    widget(app.text_input, "The people are").input("nurses")
    widget(app.multiselect, "Filter rows by").select("on").run()
    widget(app.date_input, "From").set_value(pd.Timestamp("2024-02-01").date()).run()
    assert not can_run(app)
    answer(app, "The day")
    more = b"sex,years,Hired,on\n" + b"M,3,No,01/02/2024\n" * 40
    widget(app.file_uploader, "Further rows").set_value([("june.csv", more, "text/csv")]).run()
    analysis = run_audit(app)
    assert rates_of(analysis) == {"F": 0.5, "M": 0.5}
    assert (analysis.settings.wording.people, analysis.settings.reading.day_first) == ("nurses", True)


def test_a_cut_off_beyond_the_scores_names_their_range(render):
    app = render("data", "compas")
    widget(app.number_input, "Cut-off in use").set_value(50).run()
    press(app, "Next")
    assert ", 0 were flagged" in text_of(app)
    assert "The scores run from 1 to 10" in text_of(app)


def test_a_decision_column_that_is_also_the_outcome_is_audited_without_one(page_with):
    app = page_with({"sex": list("FFMM") * 20, "granted": [1, 0, 1, 1] * 20})
    widget(app.selectbox, "Decision column").select("granted")
    widget(app.selectbox, "Outcome").select("granted").run()
    analysis = run_audit(app)
    assert (rates_of(analysis), analysis.settings.label) == ({"F": 0.5, "M": 1.0}, None)


@pytest.mark.slow
def test_a_cut_off_is_asked_for_and_the_answer_outlives_another_page(page_with):
    app = page_with(SCORED)
    assert is_blocked(app)
    answer(app, "People are selected from")
    assert not can_run(app)
    widget(app.number_input, "People are selected from").set_value(65).run()
    go(go(app, "glossary"), "data")
    assert selection_rates(app) == {"F": 0.0, "M": 1.0}
    assert widget(go(app, "data").number_input, "Cut-off in use").value == 65


@pytest.mark.parametrize("tab", ["Adverse impact", "Local Law 144"])
def test_after_exploring_a_legal_table_asks_for_the_cut_off_in_its_own_place(page_with, render, tab):
    app = page_with(SCORED)
    press(app, "Next")
    answer(app, "None yet")
    app = render("report", run_audit(app), tab=tab)
    assert not app.get("iframe")
    place = app.columns[-1] if tab == "Local Law 144" else app
    widget(place.number_input, "People are selected from").set_value(65).run()
    settings = press(app, "Continue").analysis.settings
    assert (settings.threshold, settings.explore) == (65, False)
    assert app.get("iframe")


def test_a_funnel_is_recognised(page_with):
    stages = {
        "screen": ["yes", "no", "yes", "yes"] * 20,
        "interview": ["yes", None, "no", "yes"] * 20,
        "offer": ["no", None, None, "yes"] * 20,
    }
    app = page_with({"sex": list("FFMM") * 20} | stages)
    assert widget(app.multiselect, "Stages").value == list(stages)
    assert selection_rates(app) == {"F": 0.0, "M": 0.5}
    assert selection_rates(go(app, "data")) == {"F": 0.0, "M": 0.5}


SUMMARY = {"race": ["Black", "White"], "applicants": [300, 400], "hired": [90, 200]}


def test_a_summary_is_recognised_and_runs_again_unchanged(page_with):
    app = page_with(SUMMARY)
    assert selection_rates(app) == {"Black": 0.3, "White": 0.5}
    assert selection_rates(go(app, "data")) == {"Black": 0.3, "White": 0.5}


def test_a_summarys_counts_do_not_stay_behind_in_the_fold(page_with):
    app = page_with(SUMMARY)
    widget(app.radio, "The table holds").set_value("A decision for each person").run()
    assert widget(app.selectbox, "People per row").value is None


@pytest.mark.slow
def test_a_table_of_counts_is_settled_and_that_can_be_denied(page_with, demo_data):
    app = page_with(pd.read_csv(demo_data / "fico.csv"))
    widget(app.number_input, "Cut-off in use").set_value(50).run()
    press(app, "Next")
    assert "Of 174,047 applicants" in text_of(app)
    widget(app.checkbox, "“people” says").uncheck().run()
    assert "Of 1,578 applicants" in text_of(app)
    widget(app.checkbox, "“people” says").check().run()
    assert selection_rates(app) == pytest.approx(rates_of(demo_analysis("fico")))


@pytest.mark.slow
def test_birth_dates_become_ages(page_with):
    born = [f"{year}-03-15" for year in (*range(1960, 1980), *range(1990, 2000), *range(1990, 2000))]
    app = page_with({"born": born * 2, "hired": ([0] * 20 + [1] * 20) * 2})
    widget(app.multiselect, "Protected attributes").set_value(["born"]).run()
    assert is_blocked(app)
    answer(app, "Yes, up to this date")
    widget(app.date_input, "Yes, up to this date").set_value(pd.Timestamp("2025-01-01").date()).run()
    by_age = {"25 to under 40": 1.0, "40 to under 60": 0.0, "60 and over": 0.0}
    assert selection_rates(app) == by_age
    assert selection_rates(go(app, "data")) == by_age


@pytest.mark.slow
def test_a_comma_that_may_be_either_mark_is_asked_about_once(page_with):
    table = {"sex": list("FM") * 40, "salary": ["55,072", "61,250", "55,074", "61,252"] * 20}
    app = page_with(table, AMOUNTS, sep=";")
    assert is_blocked(app)
    answer(app, "55 thousand")
    for _ in range(2):
        assert sorted(set(run_audit(app).scoring.rows_with_outcome.scores)) == [
            55_072,
            55_074,
            61_250,
            61_252,
        ]
        go(app, "data")


def test_testing_the_open_scores_as_a_model_keeps_their_columns_and_cut_off(render):
    app = render("data", "compas")
    press(app, MODEL)
    assert run_audit(app).full_audit.to_dict() == demo_analysis("compas").full_audit.to_dict()


@pytest.mark.slow
def test_pinned_options_survive_another_cut_off_on_an_uploaded_table(page_with):
    app = page_with(SCORED)
    widget(app.number_input, "Cut-off in use").set_value(65).run()
    tried = run_audit(app).with_policy(ThresholdPolicy.single(55))
    app.session_state["workspace"].analysis = tried.pinning(tried.current)
    widget(go(app, "data").number_input, "Cut-off in use").set_value(80).run()
    after = run_audit(app)
    assert (after.baseline.policy.threshold, [one.policy.threshold for one in after.pinned]) == (80, [55])
