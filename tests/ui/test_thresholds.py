import numpy as np
import pandas as pd
import pytest

from fairdash.goal import Limits
from fairdash.policy import ThresholdPolicy
from fairdash.reports.drawing.stops import grid
from fairdash.ui.thresholds.drag import Move
from tests.mitigation.thresholds.people import COUNTS, analysis, table


def named(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def opened(app):
    assert not app.exception
    return app.session_state["workspace"].analysis


def show(app, view):
    app.session_state["thresholds-view"] = view
    return app


def test_a_preset_follows_its_costs_and_limits_until_it_is_reset(render):
    app = render("thresholds", analysis(table(1, size=600, levels=None)))
    named(app.button, "Demographic parity").click().run()
    assert opened(app).audit.criteria["demographic_parity"].gap <= 0.025 + 1e-9
    named(app.number_input, "Allowed gap").set_value(0.5).run()
    assert opened(app).audit.criteria["demographic_parity"].gap <= 0.005 + 1e-9
    named(app.number_input, "Capacity").set_value(300).run()
    assert 280 < opened(app).audit.overall["selection_rate"].hits <= 300

    kept = opened(app).policy
    named(app.number_input, "Floor").set_value(95).run()
    assert "lower the floor to" in app.error[0].value
    assert opened(app).policy == kept
    named(app.button, "Back to the system").click().run()
    assert opened(app).policy.threshold == 0.5


def test_the_lottery_is_offered_and_its_size_given(render):
    app = render("thresholds", "compas")
    named(app.button, "Equalized odds").click().run()
    assert "closest useful ones" in app.warning[0].value
    named(app.button, "Use a lottery").click().run()
    assert opened(app).policy.randomized
    assert "the decision is a lottery" in app.warning[0].value
    named(app.button, "Demographic parity").click().run()
    assert not opened(app).policy.randomized


def test_levelling_down_is_met_with_the_offer_of_a_floor(render):
    start = analysis(COUNTS, count="n", threshold=2, limits=Limits(any_rate=True))
    app = render(
        "thresholds",
        start.with_policy(Move({0: 3}, linked=False).applied(start.tally, ThresholdPolicy.single(2))),
    )
    assert any("Levelling down" in warning.value for warning in app.warning)
    named(app.button, "Use a floor instead: in every group, at least 91%").click().run()
    assert [group.rates["true_positive_rate"].hits for group in opened(app).audit.groups] == [55, 42]


def test_scenarios_are_pinned_used_and_removed(render):
    app = render("thresholds", "fico")
    space, view = app.session_state["workspace"], "Scenarios and export"
    for preset, name, pinned in (
        ("Four fifths", "<b>$1", 1),
        ("Maximum profit", "<b>$1", 2),
        ("Back to the system", "", 3),
    ):
        named(show(app, view).button, preset).click().run()
        app.text_input(key="scenario-name").set_value(name)
        named(show(app, view).button, "Pin").click().run()
        assert len(space.analysis.pinned) == pinned
    named(show(app, view).button, "Try it").click().run()
    assert opened(app).current == space.analysis.pinned[0]
    named(show(app, view).button, "Remove it").click().run()
    assert [one.name for one in space.analysis.pinned] == ["<b>$1 (2)", "Threshold 50"]
    assert named(app.button, "Remove it").disabled
    named(show(app, view).button, "Undo").click().run()
    assert len(space.analysis.pinned) == 3


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (table(0), {"label": None, "weight": "w", "adverse": True}),
        (table(0, groups=2, size=4).assign(s=0.5), {"policy_holdout": 0.5}),
        (table(0, groups=1), {}),
    ],
)
def test_every_view_copes_with_awkward_data(render, frame, settings):
    app = render("thresholds", analysis(frame, **settings))
    named(app.button, "Four fifths").click().run()
    assert opened(app).policy.threshold is None
    for view in ("Compare presets", "Rates with intervals", "Scenarios and export"):
        show(app, view).run()
        assert not app.exception
        assert not app.error
        assert named(app.tabs, view).children


def test_decisions_alone_get_an_explanation(render):
    app = render("thresholds", analysis(table(0), score=None, label=None, prediction="y"))
    assert "need a score column" in app.info[0].value


@pytest.mark.parametrize(
    "scores",
    [
        np.linspace(0, 1, 999),
        np.arange(300, 851),
        np.arange(10),
        np.r_[np.linspace(-2, 2, 999), -1e12, 1e12],
        np.linspace(1e-12, 3e-12, 999),
        np.linspace(1, 1 + 1e-14, 99) * 1e15,
        np.r_[np.zeros(50_000), np.arange(100)],
    ],
)
def test_handles_can_rest_on_everybody_nobody_and_many_places_between(scores):
    cuts, _ = grid(analysis(pd.DataFrame({"g": "a", "s": scores}), label=None, explore=True).tally)
    selected = (scores >= cuts[:, None]).sum(axis=1)
    assert (np.diff(cuts) > 0).all()
    assert (selected[0], selected[-1]) == (len(scores), 0)
    assert min(len(np.unique(scores)), 90) <= len(set(selected)) <= len(cuts) <= 255


def test_presets_that_move_the_volume_wait_for_costs(render):
    app = render("thresholds", "hiring")
    assert [named(app.button, label).disabled for label in ("Maximum profit", "Four fifths")] == [True, False]
    named(app.toggle, "Let the number").set_value(True).run()
    assert not named(app.button, "Maximum profit").disabled


def test_a_refused_floor_changes_nothing(render):
    app = render("thresholds", "hiring")
    named(app.button, "Demographic parity").click().run()
    before = opened(app)
    named(app.number_input, "Floor").set_value(99.0).run()
    assert "lower the floor" in app.error[0].value
    assert opened(app) is before
    assert named(app.number_input, "Floor").value == 0


def test_a_double_click_pins_once(render):
    app = render("thresholds", "fico")
    named(app.button, "Four fifths").click().run()
    for name in ("Mine", ""):
        app.session_state["thresholds-view"] = "Scenarios and export"
        app.run().text_input(key="scenario-name").set_value(name)
        app.session_state["thresholds-view"] = "Scenarios and export"
        named(app.button, "Pin").click().run()
    assert [one.name for one in opened(app).pinned] == ["Mine"]
