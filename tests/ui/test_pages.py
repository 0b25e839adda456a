"""Every page on every kind of analysis, without a browser."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairdash.api.audit import analysis_of
from fairdash.data.demos import DEMOS
from fairdash.policy import ThresholdPolicy
from fairdash.ui.metrics import tabs_for
from fairdash.ui.navigation import SECTIONS
from fairdash.ui.state import demo_analysis
from tests.reports.documents.samples import odd_names

ON_THE_ANALYSIS = [page for title in ("Measure", "Explain", "Act") for page in SECTIONS[title]]


def awkward(kind):
    """A small table with a missing group, a group of one, weights and three classes."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "g": ["lone", *random.choice(["a", "b", None], 299)],
            "x": random.normal(size=300),
            "y": random.choice(["low", "mid", "high"], 300),
            "p": random.choice(["low", "mid", "high"], 300),
            "w": random.lognormal(size=300),
        }
    )
    roles = {
        "decisions": {"label": "y", "prediction": "p", "positive": "high", "weight": "w", "adverse": True},
        "no outcome": {"score": "x", "threshold": 0},
    }
    return analysis_of(frame, protected="g", **roles[kind])


@pytest.mark.parametrize("kind", ["fico", "decisions", "no outcome"])
def test_every_page_shows_results_or_says_what_it_needs(render, kind):
    analysis = demo_analysis(kind) if kind == "fico" else awkward(kind)
    for page in ON_THE_ANALYSIS:
        app = render(page, analysis)
        assert not app.error, (page, app.error[0].value)
        assert app.title, page


@pytest.mark.parametrize("kind", ["compas", "decisions", "no outcome"])
def test_every_tab_of_the_metrics_page_draws(render, kind):
    analysis = demo_analysis(kind) if kind == "compas" else awkward(kind)
    app = render("metrics", analysis)
    tabs = tabs_for(analysis)
    assert len(app.tabs) == len(tabs) <= 6
    for position, title in ((at, title) for at, views in enumerate(tabs.values()) for title in views):
        app.query_params["tab"] = title
        app.run()
        assert not app.exception, title
        assert not app.error, title
        assert app.tabs[position].children, title


def widget(widgets, label):
    return next(one for one in widgets if one.label.startswith(label))


def press(app, label):
    widget(app.button, label).click().run()
    assert not app.exception
    return app.session_state["workspace"]


def run_audit(app):
    """From the columns of set-up, through the check, to the analysis."""
    press(app, "Next")
    assert not app.error, app.error[0].value
    assert can_run(app), [radio.label for radio in app.radio if radio.value is None]
    return press(app, "Run the audit").analysis


def can_run(app):
    return any(button.label == "Run the audit" for button in app.button)


@pytest.mark.parametrize("demo", DEMOS)
def test_running_the_form_unchanged_keeps_a_demos_numbers(render, demo):
    assert run_audit(render("data", demo)).full_audit.to_dict() == demo_analysis(demo).full_audit.to_dict()


def test_the_form_changes_bands_and_filters(render):
    app = render("data", "german")
    widget(app.text_input, "Cut age").set_value("30, 50")
    widget(app.multiselect, "Filter rows by").select("housing").run()
    widget(app.multiselect, "These values").select("owns")
    data = run_audit(app).usable_rows
    assert data.groups.names == ("under 30", "30 to under 50", "50 and over")
    assert len(data) == 713


def test_a_bad_choice_gets_a_message_and_leaves_the_analysis_as_it_was(render):
    app = render("data", "german")
    press(app, "Check decisions already made")
    widget(app.radio, "The table holds").set_value("A score for each person").run()
    widget(app.selectbox, "Score column").select("purpose").run()
    press(app, "Next")
    assert not can_run(app)
    assert "must hold numbers" in app.error[0].value
    assert not app.exception
    assert app.session_state["workspace"].analysis is demo_analysis("german")


@pytest.mark.parametrize("demo", [name for name, demo in DEMOS.items() if not demo.settings.numeric])
def test_running_the_audit_unchanged_keeps_thresholds_and_scenarios(render, demo):
    analysis = demo_analysis(demo)
    start = analysis.with_policy(ThresholdPolicy.single(0.7))
    start = start.pinning(start.current)
    after = run_audit(render("data", start))
    assert (after.pinned, after.current, after.baseline) == (start.pinned, start.current, start.baseline)


def test_the_users_own_work_can_be_had_back_after_demos(render):
    own = replace(odd_names(), card={"name": "Mine"})
    app = render("data", own)
    assert press(app, "COMPAS").analysis.card == {}
    space = press(app, "Back to")
    assert (space.analysis, space.aside) == (own, ())
