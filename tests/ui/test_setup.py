"""The Data and model page on a freshly uploaded table, without a browser."""

import pandas as pd
import pytest
import skops.io
from sklearn.linear_model import LogisticRegression

from tests.ui.test_pages import press, widget


@pytest.fixture
def page_with(render):
    def uploaded(columns):
        app = render("data", "compas")
        content = pd.DataFrame(columns).to_csv(index=False).encode()
        return app.file_uploader[0].set_value(("mine.csv", content, "text/csv")).run()

    return uploaded


def selection_rates(app):
    audit = press(app, "Run the audit").analysis.audit
    return {group.name: group.rates["selection_rate"].value for group in audit.groups}


def is_blocked(app):
    return widget(app.button, "Run the audit").disabled


HIRED = {"sex": list("FFMM") * 20, "years": range(80), "Hired": ["Yes", "No", "Yes", "Yes"] * 20}


def test_a_table_of_who_was_hired_audits_those_decisions(page_with):
    app = page_with(HIRED)
    assert selection_rates(app) == {"F": 0.5, "M": 1.0}
    analysis = app.session_state["workspace"].analysis
    assert (analysis.model, analysis.settings.min_group) == (None, 30)


def test_those_decisions_are_the_outcome_of_a_model_trained_here(page_with):
    app = page_with(HIRED)
    widget(app.radio, "Decisions come from").set_value("Train a model here").run()
    assert widget(app.selectbox, "Outcome").value == "Hired"


def test_an_earlier_score_and_the_outcomes_complement_are_not_features(page_with):
    app = page_with(
        {
            "sex": list("FFMM") * 20,
            "income": [3, 1, 4, 1, 5] * 16,
            "old_score": [20, 30, 50, 70, 90] * 16,
            "repaid": [0, 1] * 40,
            "written_off": ["yes", "no"] * 40,
        }
    )
    widget(app.radio, "Decisions come from").set_value("Train a model here").run()
    widget(app.selectbox, "Kind of model").set_value("logistic")
    assert press(app, "Run the audit").analysis.data.features == ("income",)


def test_the_selecting_values_are_asked_apart_from_the_outcome(page_with):
    app = page_with(
        {"sex": list("FFMM") * 20, "band": ["Low", "High", "Medium", "High"] * 20, "y": [0, 1] * 40}
    )
    widget(app.radio, "Decisions come from").set_value("A decision column").run()
    widget(app.selectbox, "Decision column").select("band").run()
    assert is_blocked(app)
    widget(app.multiselect, "Selected means").set_value(["Medium", "High"]).run()
    assert selection_rates(app) == {"F": 0.5, "M": 1.0}


def test_a_model_of_named_classes_without_an_outcome_asks_which_one_selects(page_with):
    table = pd.DataFrame({"sex": list("FFMM") * 20, "x": [-2, 2, 1, 3] * 20})
    model = LogisticRegression().fit(table[["x"]], ["refer", "fast track", "fast track", "fast track"] * 20)
    app = page_with(table)
    widget(app.radio, "Decisions come from").set_value("My own model").run()
    widget(app.file_uploader, "Model file").set_value(("m.skops", skops.io.dumps(model), "text/plain")).run()
    assert is_blocked(app)
    widget(app.selectbox, "Selected means").select("refer").run()
    assert selection_rates(app) == {"F": 0.5, "M": 0.0}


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
    assert any(caption.value.startswith("Rename the groups of group") for caption in app.caption)
    assert selection_rates(app) == {"black": 0.5, "white": 1.0}
    assert app.session_state["workspace"].analysis.data.people == 40


def test_words_and_a_cut_off_given_for_one_column_do_not_pass_to_another(render):
    app = render("data", "compas")
    assert widget(app.number_input, "Cut-off in use").value == 5
    assert widget(app.text_input, "The outcome is").value == "were charged again"
    widget(app.selectbox, "A high score predicts").select("0")
    widget(app.selectbox, "Score column").select("people").run()
    assert widget(app.number_input, "Cut-off in use").value is None
    assert widget(app.text_input, "The outcome is").value == "did not reoffend"


def test_further_files_add_rows_and_keep_the_answers_and_ambiguous_dates_are_asked_about(page_with):
    app = page_with(HIRED | {"on": ["03/04/2024", "05/04/2024"] * 40})
    widget(app.text_input, "The people are").input("nurses")
    widget(app.radio, "Which way round").set_value("Day first (31/12)").run()
    more = b"sex,years,Hired,on\n" + b"M,3,No,01/02/2024\n" * 40
    widget(app.file_uploader, "Further rows").set_value([("june.csv", more, "text/csv")]).run()
    assert selection_rates(app) == {"F": 0.5, "M": 0.5}
    settings = app.session_state["workspace"].analysis.settings
    assert (settings.wording.people, settings.reading.day_first) == ("nurses", True)


def test_a_cut_off_beyond_the_scores_names_their_range(render):
    app = render("data", "compas")
    widget(app.number_input, "Cut-off in use").set_value(50).run()
    assert any("the scores run from 1 to 10" in text.value for text in app.markdown)


def test_other_protected_columns_among_the_features_are_pointed_out(page_with):
    app = page_with({**HIRED, "hispanic": [0, 1, 1, 1, 0] * 16})
    widget(app.radio, "Decisions come from").set_value("Train a model here").run()
    assert any('"hispanic" may be protected too' in text.value.replace("\\", "") for text in app.caption)


def test_a_decision_column_that_was_guessed_to_be_the_outcome_is_audited_without_one(page_with):
    app = page_with({"sex": list("FFMM") * 20, "high_priced": [1, 0, 1, 1] * 20})
    assert widget(app.selectbox, "Outcome").value == "high_priced"
    widget(app.radio, "Decisions come from").set_value("A decision column").run()
    widget(app.selectbox, "Decision column").select("high_priced").run()
    assert selection_rates(app) == {"F": 0.5, "M": 1.0}
    assert app.session_state["workspace"].analysis.settings.label is None
