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
        def submit(function, task, recipe):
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
    assert [button.label for button in app.main.button] == ["Scan all", "Open the demo: Adult income"]


def test_a_picked_network_takes_charge_and_the_own_model_comes_back_with_its_threshold(
    finish, analysis, result
):
    app, space = finish(analysis.with_settings(threshold=0.3), result)
    assert "Against your model" in text(app)
    assert "&lt;b&gt;b&lt;/b&gt; $1" in text(app)
    next(box for box in app.selectbox if box.label.startswith("Network shown")).select(1).run()
    assert [one.name for one in space.analysis.pinned] == ["Retrained network (strength 0.1)"]
    button(app, "Try this network on every page").click().run()
    gap = Criterion.DEMOGRAPHIC_PARITY
    assert space.analysis.audit.criteria[gap] == replace(result, picked=1).effect.after.criteria[gap]
    assert button(app, "Shown on every page").disabled
    button(app, "Back to the system in use").click().run()
    assert (space.analysis.model_name, space.analysis.policy.threshold) == ("Logistic regression", 0.3)


def test_a_result_is_hidden_while_other_people_are_held_out(finish, analysis, result):
    app, space = finish(analysis, result)
    space.analysis = analysis.with_settings(seed=1)
    assert "Against your model" not in text(app.run())
    assert "out of date" in app.info[0].value
    space.analysis = analysis.with_settings(drop=("district",))
    assert 'reads "district"' in app.run().info[0].value.replace("\\", "")
    space.analysis = analysis.with_settings(threshold=0.7)
    assert "Against your model" in text(app.run())


def test_a_collapsed_network_cannot_be_put_in_charge(finish, analysis, result):
    trials = tuple(replace(trial, health=Health.COLLAPSED) for trial in result.run.trials)
    app, _ = finish(analysis, replace(result, run=replace(result.run, trials=trials)))
    assert "collapsed" in app.error[0].value
    assert button(app, "Try this network on every page").disabled
