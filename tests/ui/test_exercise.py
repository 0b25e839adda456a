from tests.ui.test_thresholds import named


def kinds(app):
    assert not app.exception
    return [one.kind for one in app.session_state["workspace"].results["exercise"].exercise.questions]


def test_the_ready_exercise_is_reordered_edited_cut_and_brought_back(render):
    app = render("learn", lesson="exercises")
    assert named(app.button, "Download the exercise").disabled
    named(app.button, "Use the ready exercise").click().run()
    assert app.session_state["workspace"].analysis.source.demo == "fico"
    [button for button in app.button if button.label == "Up"][2].click().run()
    assert kinds(app) == ["number", "goal", "choice", "text"]

    [button for button in app.button if button.label == "Edit"][1].click().run()
    assert named(app.number_input, "Widest gap").value == 3
    named(app.number_input, "Least profit").set_value(7.5)
    next(button for button in app.button if button.label == "Save the question").click().run()
    assert "Nobody can reach the goal of question 2" in app.error[0].value
    assert named(app.button, "Download the exercise").disabled

    [button for button in app.button if button.label == "Remove"][1].click().run()
    assert not named(app.button, "Download the exercise").disabled
    named(app.button, "Undo").click().run()
    assert kinds(app) == ["number", "goal", "choice", "text"]

    assert not app.warning
    space = app.session_state["workspace"]
    space.analysis = space.analysis.with_settings(threshold=60)
    assert "another analysis" in app.run().warning[0].value
    assert not named(app.button, "They are still right").click().run().warning
