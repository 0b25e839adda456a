from dataclasses import replace

import pytest

from fairdash.jobs.queue import Job, State
from fairdash.mitigation.adversarial.selection import Health
from fairdash.settings import Criterion


def button(app, label):
    return next(button for button in app.button if button.label == label)


def text(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.fixture
def finish(render, monkeypatch):
    """Press Retrain, with a queue that answers at once with the given result."""

    def run(analysis, result):
        def submit(function, task, goal, recipe):
            job = Job(b"")
            job.state, job.result = State.DONE, result.run
            return job

        monkeypatch.setattr("fairdash.ui.jobs.submit", submit)
        app = render("retrain", analysis)
        button(app, "Retrain").click().run()
        assert not app.exception
        return app, app.session_state["workspace"]

    return run


def test_scores_without_features_get_an_explanation_and_a_demo(render):
    app = render("retrain", "compas")
    assert "has none" in app.info[0].value
    assert [button.label for button in app.main.button] == [
        "Scan all",
        "Rename",
        "Open the demo: Adult income",
    ]


@pytest.mark.slow
def test_a_picked_network_takes_charge_and_the_own_model_comes_back_with_its_threshold(
    finish, analysis, result
):
    app, space = finish(analysis, result)
    assert "With “New network for demographic parity”" in text(app)
    assert [one.name for one in space.analysis.pinned] == ["New network for demographic parity"]
    app.query_params["tab"] = "Price against gap"
    next(box for box in app.run().selectbox if box.label.startswith("Network shown")).select(0).run()
    assert "The system in use stays" in text(app)
    assert not space.analysis.pinned
    next(box for box in app.selectbox if box.label.startswith("Network shown")).select(2).run()
    button(app, "Try this network on every page").click().run()
    gap = Criterion.DEMOGRAPHIC_PARITY
    assert space.analysis.audit.criteria[gap] == result.effect.after.criteria[gap]
    assert button(app, "Shown on every page").disabled
    button(app, "Back to the system in use").click().run()
    assert (space.analysis.model_name, space.analysis.policy.threshold) == ("Logistic regression", 0.5)


@pytest.mark.slow
def test_a_result_is_hidden_while_other_people_are_held_out(finish, analysis, result):
    app, space = finish(analysis, result)
    space.analysis = analysis.with_settings(seed=1)
    assert "With “New network for demographic parity”" not in text(app.run())
    assert "out of date" in app.info[0].value
    space.analysis = analysis.with_settings(threshold=0.7)
    assert "another system in use" in app.run().info[0].value
    space.analysis = analysis.with_settings(tolerance=0.1)
    assert "With “New network for demographic parity”" in text(app.run())


def test_the_form_starts_on_the_criterion_that_leads_the_overview(render, analysis):
    for criterion in (Criterion.EQUAL_OPPORTUNITY, Criterion.FOUR_FIFTHS):
        app = render("retrain", analysis.with_settings(lead_with=criterion))
        assert next(box for box in app.selectbox if box.label == "Criterion").value == criterion


def test_new_rows_are_scored_from_here_starting_on_the_system_in_use(finish, analysis, result):
    app, _ = finish(analysis, result)
    app.query_params["tab"] = "Score new rows"
    assert next(box for box in app.run().selectbox if box.label == "Decide with").value == "The system in use"


def test_a_collapsed_network_cannot_be_put_in_charge(finish, analysis, result):
    trials = tuple(replace(trial, health=Health.COLLAPSED) for trial in result.run.trials)
    app, _ = finish(analysis, replace(result, run=replace(result.run, trials=trials)))
    assert "collapsed" in app.error[0].value
    assert button(app, "Try this network on every page").disabled
