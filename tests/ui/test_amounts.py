"""Every page on amounts, without a browser."""

import numpy as np
import pandas as pd
import pytest

from fairdash.api.audit import analysis_of
from fairdash.ui.diagnosis import causes, person
from fairdash.ui.metrics import tabs_for
from fairdash.ui.tab_bar import titles
from tests.ui.test_pages import press, run_audit, widget

NEED_A_YES_OR_NO = ("subgroups", "thresholds", "retrain", "compare")


def staff():
    """A small table with a missing group, a group of one, and some unknown pay."""
    random = np.random.default_rng(0)
    group = np.array(["lone", *random.choice(["a", "b", None], 399, p=[0.5, 0.45, 0.05])])
    years = random.uniform(0, 20, 400) + 5 * (group == "a")
    pay = 30_000 + 1_000 * years + random.normal(0, 2_000, 400)
    return pd.DataFrame(
        {
            "g": group,
            "years": years,
            "job": random.choice(["clerk", "cook"], 400),
            "day": random.choice(["2024-01-05", "2024-02-05", "2024-03-05"], 400),
            "w": random.lognormal(size=400),
            "pay": np.where(np.arange(400) % 40 == 7, np.nan, pay),
            "offer": 30_000 + 1_000 * years,
        }
    )


def analysed(kind):
    roles = {
        "column": {"label": "pay", "score": "offer", "weight": "w", "by": ["job", "day"], "control": "job"},
        "model": {"label": "pay", "builtin": "linear", "feature": ["years", "job", "g"], "adverse": True},
        "no outcome": {"score": "offer", "drop": "pay"},
    }
    return analysis_of(staff(), protected="g", numeric=True, **roles[kind])


def faults(app):
    return [one.value for one in (*app.exception, *app.error)]


def text_of(app):
    """All that the page says outside its tooltips."""
    parts = (*app.markdown, *app.caption, *app.info, *app.warning, *app.get("html"))
    return " ".join(
        part.proto.body for part in parts if not part.proto.body.startswith(("<style", "<script"))
    )


@pytest.mark.parametrize("kind", ["column", "model", "no outcome"])
def test_every_view_of_amounts_draws_and_none_speaks_of_rates(render, kind):
    analysis = analysed(kind)
    views = {
        "overview": {},
        "data": {},
        "metrics": titles(tabs_for(analysis)),
        "causes": causes.TABS,
        "person": person.TABS,
    }
    for page, tabs in views.items():
        app = render(page, analysis)
        for tab in tabs or [None]:
            if tab:
                app.query_params["tab"] = tab
                app.run()
            assert not faults(app), (page, tab)
            text = text_of(app)
            assert not any(word in text for word in (" points", "selected", "needs a yes")), (page, tab, text)
            assert kind != "no outcome" or "mean prediction" not in text.lower(), (page, tab, text)


@pytest.mark.parametrize("page", NEED_A_YES_OR_NO)
def test_a_page_that_needs_a_yes_or_no_offers_the_cut(render, page):
    app = render(page, analysed("no outcome"))
    assert not app.error
    assert "needs a yes or no" in app.info[0].value


@pytest.mark.parametrize("kind", ["column", "model"])
def test_the_cut_is_one_click_and_so_is_the_way_back(render, kind):
    before = analysed(kind)
    app = render("thresholds", before)
    widget(app.number_input, "Count a predicted pay").set_value(45_000)
    widget(app.button, "Cut it in two").click().run()
    assert not faults(app)
    cut = app.session_state["workspace"].analysis
    assert (cut.usable_rows.labels == (cut.usable_rows.frame["pay"] >= 45_000)).all()
    assert cut.policy.threshold == (45_000 if kind == "column" else 0.5)

    widget(app.button, "Back to amounts").click().run()
    assert app.session_state["workspace"].analysis.full_audit.to_dict() == before.full_audit.to_dict()


def test_running_the_form_unchanged_keeps_the_amounts(render):
    analysis = analysed("column")
    assert run_audit(render("data", analysis)).full_audit.to_dict() == analysis.full_audit.to_dict()


def test_the_question_turns_a_cut_outcome_into_an_amount(render):
    cut = analysis_of(staff(), protected="g", label="pay", label_cut=45_000, score="offer", threshold=45_000)
    app = render("data", cut)
    press(app, "Test a model")
    widget(app.radio, "The model gives").set_value("An amount").run()
    settings = run_audit(app).settings
    assert (settings.numeric, settings.label, settings.score, settings.label_cut) == (
        True,
        "pay",
        "offer",
        None,
    )


def test_the_tolerance_and_the_other_outcome_are_chosen_on_the_page(render):
    app = render("overview", analysed("column"))
    widget(app.number_input, "Tolerance").set_value(9_000).run()
    app = render("metrics", app.session_state["workspace"].analysis, tab="At the same prediction")
    app.session_state["metrics-tab"] = "At the same prediction"
    widget(app.selectbox, "Outcome to compare").set_value("years").run()
    audit = app.session_state["workspace"].analysis.audit
    assert (audit.tolerance, audit.same_prediction.outcome) == (9_000, "years")


def test_the_presentation_has_its_own_steps(render):
    app = render("present", analysed("column"))
    titles = [app.title[0].value]
    for _ in range(4):
        widget(app.button, "Next").click().run()
        assert not faults(app)
        titles.append(app.title[0].value)
    assert titles == [
        "What we found",
        "Why",
        "How the amounts are spread",
        "At the same prediction",
        "What we recommend",
    ]
