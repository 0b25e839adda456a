from tests.reports.documents.samples import odd_names
from tests.ui.test_pages import press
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


def test_undo_after_the_ready_exercise_restores_the_table_unless_another_was_opened(render):
    own = odd_names()
    app = render("learn", own, lesson="exercises")
    press(app, "Use the ready")
    space = press(app, "Undo")
    assert (space.analysis, space.aside, kinds(app)) == (own, (), [])
    press(app, "Use the ready")
    press(app, "Back to")
    assert "Undo" not in [button.label for button in app.button]


def test_line_breaks_in_collected_answers_are_shown_as_such(render, fixtures):
    content = (fixtures / "answers-v1.json").read_bytes().replace(b"=1+1", rb"One\n<b>\\new\ttwo")
    app = render("learn", lesson="exercises", tab="Collect answers")
    app.session_state["exercise-view"] = "Collect answers"
    app.run().file_uploader[0].upload("a.json", content, "application/json")
    app.session_state["exercise-view"] = "Collect answers"
    assert any(r"<td>One<br>&lt;b&gt;\new two</td>" in one.proto.body for one in app.run().get("html"))
