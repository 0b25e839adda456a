"""Questions that come before any page: from the bar, from a saved file and from a launched table."""

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from fairdash.api.audit import analysis_of
from fairdash.api.opening import opening_of
from fairdash.ui import state
from fairdash.ui.starting import start_of
from tests.ui.test_pages import press, run_audit, widget
from tests.ui.test_setup import DECISIONS, HIRED, answer, go, rates_of, selection_rates

WAITING = "Before any figure"


def title(app):
    assert not app.exception
    return app.title[0].value


@pytest.fixture
def coded():
    frame = pd.DataFrame({"sex": list("FM") * 180, "origin": np.repeat(np.arange(1, 180, 3), 6)})
    return analysis_of(frame.assign(hired=[1, 1, 0] * 120), protected="sex", prediction="hired")


def test_a_change_in_the_bar_waits_for_its_answer_or_is_cancelled(render, coded):
    app = render("overview", coded)
    widget(app.multiselect, "Groups by").set_value(["origin"]).run()
    assert title(app) == WAITING
    assert widget(app.button, "Continue").disabled
    answer(app, "Amounts")
    assert press(app, "Cancel").analysis is coded
    assert widget(app.multiselect, "Groups by").value == ["sex"]

    widget(app.multiselect, "Groups by").set_value(["origin"]).run()
    assert widget(app.button, "Continue").disabled
    answer(app, "Codes")
    assert len(press(app, "Continue").analysis.audit.groups) == 60
    assert title(app) == "Overview"


def test_a_control_that_may_be_a_code_is_asked_about(render, coded):
    frame = coded.source.frame.assign(unit=np.where(coded.source.frame["hired"], [10, 30] * 180, 20))
    app = render("metrics", analysis_of(frame, protected="sex", prediction="hired"), tab="Like with like")
    widget(app.multiselect, "Or adjust by regression").set_value(["unit"]).run()
    assert title(app) == WAITING
    answer(app, "Codes")
    settings = press(app, "Continue").analysis.settings
    assert (settings.controls, settings.types) == (("unit",), {"unit": "category"})
    assert widget(app.multiselect, "Or adjust by regression").value == ["unit"]


def test_going_back_to_earlier_work_drops_the_questions_about_the_later(render, coded):
    earlier = analysis_of(pd.DataFrame(HIRED), protected="sex", prediction="Hired")
    app = render("overview", coded)
    app.session_state["workspace"].aside = (state.Work(earlier, own_data=True),)
    widget(app.multiselect, "Groups by").set_value(["origin"]).run()
    assert title(app) == WAITING
    assert press(app, "Back to").analysis is earlier
    assert title(app) == "Overview"


@pytest.fixture
def launched(monkeypatch):
    def start(**options):
        monkeypatch.setattr(state, "_launched", start_of(opening_of(pd.DataFrame(HIRED), None, options)))
        app = AppTest.from_string("from fairdash.ui.shell import main; main()", default_timeout=120)
        app.session_state["workspace"] = state.new_workspace()
        return app.run()

    return start


@pytest.mark.slow
def test_a_table_launched_with_no_options_waits_on_the_set_up_page(launched):
    app = launched()
    assert title(app) == "Data and model"
    press(go(app, "data"), DECISIONS)
    assert selection_rates(app) == {"F": 0.5, "M": 1.0}
    assert app.session_state["workspace"].arriving is None


def test_a_table_launched_with_only_an_outcome_asks_what_to_audit(launched):
    app = launched(protected="sex", label="Hired")
    assert title(app) == WAITING
    answer(app, "Audit the decisions")
    assert rates_of(press(app, "Continue").analysis) == {"F": 0.5, "M": 1.0}


def test_a_launched_table_whose_questions_do_not_fit_goes_to_set_up_and_not_to_the_demo(launched):
    app = launched(protected="sex", label="Hired")
    press(app, "Choose the columns myself")
    assert title(app) == "Data and model"
    press(go(app, "data"), DECISIONS)
    assert run_audit(app).source.name == "Your data"


def test_an_answer_that_is_refused_can_be_changed(launched):
    app = launched(protected="Hired")
    answer(app, "Amounts or scores")
    widget(app.selectbox, "Amounts or scores").select("sex").run()
    press(app, "Continue")
    assert title(app) == WAITING
    assert "must hold numbers" in app.error[0].value
    assert widget(app.selectbox, "Amounts or scores").value == "sex"


def give(app, path, position=0):
    app.file_uploader[position].set_value((path.name, path.read_bytes(), "text/plain")).run()


@pytest.mark.parametrize(
    ("name", "text", "reads_race"),
    [
        ("unasked-model", "Train a model", False),
        ("learned-from-race", "Yes, keep them", True),
        ("learned-from-race", "No, do without", False),
    ],
)
def test_a_project_that_rests_on_an_invention_opens_once_answered(render, fixtures, name, text, reads_race):
    app = render("report", tab="Save or open")
    give(app, fixtures / f"project-v1-{name}.fairdash-project")
    assert title(app) == WAITING
    answer(app, text)
    analysis = press(app, "Continue").analysis
    assert title(app) == "Report and save"
    assert app.success[0].value.startswith("Opened")
    assert (analysis.built_in, "race" in analysis.model.features) == (True, reads_race)


def test_saved_settings_with_an_invented_cut_off_ask_for_the_table_and_then_the_cut_off(render, fixtures):
    app = render("report", tab="Save or open")
    give(app, fixtures / "analysis-v2-median-cutoff.json")
    give(app, fixtures / "loans.csv", position=1)
    press(app, "Open the analysis")
    assert title(app) == WAITING
    answer(app, "People are selected from")
    widget(app.number_input, "People are selected from").set_value(60).run()
    assert press(app, "Continue").analysis.policy.threshold == 60
