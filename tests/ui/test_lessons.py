from html import escape

import pytest

from fairdash.lessons.catalog import lessons


def page_text(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def test_an_unknown_lesson_leads_to_the_list(render):
    app = render("learn", lesson="nope")
    assert "nope" in app.warning[0].value
    assert len(app.get("page_link")) > len(lessons())


@pytest.mark.parametrize("slug", [slug for slug, lesson in lessons().items() if slug != "adversary"])
def test_a_prediction_moves_the_controls_and_the_dashboard_opens_that_situation(render, slug):
    lesson, app = lessons()[slug], render("learn", lesson=slug)
    space = app.session_state["workspace"]
    assert not space.jobs
    app.main.radio[0].set_value(lesson.prediction.answer).run()
    scene = lesson.scene(lesson.prediction.shown_at)
    assert escape(scene.takeaway) in page_text(app)
    assert any("Right" in text.value for text in app.markdown)
    next(button for button in app.button if button.label.startswith("Open this")).click().run()
    assert (list(app.exception), list(app.error)) == ([], [])
    if slug == "language":
        assert tuple(field.value for field in app.text_input) == scene.situation.sentences
    else:
        assert space.analysis.audit.to_dict() == scene.situation.audit.to_dict()
    assert not app.title[0].value.startswith(str(lesson.number))


def test_thresholds_set_by_hand_outlast_revealing_the_optimum(render):
    app = render("learn", lesson="criteria")
    app.select_slider[2].set_value("0.30").run()
    app.radio(key="lesson-criteria-optimum").set_value("Reveal the optimum").run()
    assert ("The optimum" in page_text(app), len(app.select_slider)) == (True, 0)
    app.radio(key="lesson-criteria-optimum").set_value("By hand").run()
    assert [slider.value for slider in app.select_slider] == ["0.50", "0.50", "0.30"]


def test_presenting_keeps_the_controls_and_hides_the_rest(render):
    app = render("learn", lesson="compas")
    assert (len(app.select_slider), len(app.latex)) == (2, 1)
    app.sidebar.button[0].click().run().run()
    assert (len(app.select_slider), len(app.latex), len(app.sidebar.button)) == (2, 0, 0)
