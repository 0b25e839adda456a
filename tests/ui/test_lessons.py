import re
from html import escape, unescape

import pytest

from fairdash.builtin import Builtin
from fairdash.lessons.catalog import lessons
from fairdash.policy import ThresholdPolicy
from fairdash.ui.lessons import work
from fairdash.ui.navigation import page_path
from tests.lessons.test_own_analysis import ADAPTED, tenants


def page_text(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def test_an_unknown_lesson_leads_to_the_list(render):
    app = render("learn", lesson="nope")
    assert "nope" in app.warning[0].value
    assert len(app.get("page_link")) > len(lessons())


@pytest.mark.parametrize("slug", [slug for slug, lesson in lessons().items() if slug != "adversary"])
def test_a_prediction_moves_the_controls(render, slug):
    lesson, app = lessons()[slug], render("learn", lesson=slug)
    assert not app.session_state["workspace"].jobs
    app.main.radio[0].set_value(lesson.prediction.answer).run()
    scene = lesson.scene(lesson.prediction.shown_at)
    assert escape(scene.takeaway) in page_text(app)
    assert any("Right" in text.value for text in app.markdown)
    if slug == "language":
        assert tuple(field.value for field in press(app, "Open this").text_input) == scene.situation.sentences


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
    assert press(app, "Open this").title[0].value == "Metrics"


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert (list(app.exception), list(app.error)) == ([], [])
    return app


def figures(text):
    return set(re.findall(r"\d[\d,]*\.\d+|\d{1,3}(?:,\d{3})+", text))


# Figures that the page's text need not have: those of another model, say, or those that it draws.
ASIDES = {
    "biased-data": r"is \S+ points in the record",
    "proxies": r"against \S+ points|(?<=points) \(.*?\)|Accuracy goes.*?\)",
    "intersections": r"Simpson.*",
    "adversary": r"(?<=%) \(.*?\)",
    "criteria": r"thresholds of .*?:",
    "care": r"\S+% \S+%$",
    "cost": r"keeps \S+",
    "compas": r"\(\S+ points\)",
    "small-groups": r"(?<=lottery is biased).*inconclusive",
}
POSITIONS = [
    *((slug, False, lesson.prediction.shown_at) for slug, lesson in lessons().items() if slug != "language"),
    ("criteria", False, {"case": "lending", "criterion": "equalized_odds", "lending_0": 0.55}),
    ("cost", False, {"rule": "demographic_parity"}),
    ("proxies", False, {"hidden": "nothing"}),
    ("intersections", False, {"puzzle": "paradox", "apart": True}),
    *((slug, True, None) for slug in ADAPTED),
    ("cost", True, {"rule": "equalized_odds"}),
]


@pytest.mark.parametrize(("slug", "own", "moved"), POSITIONS)
def test_the_page_that_a_lesson_opens_has_the_lessons_figures(render, monkeypatch, slug, own, moved):
    analysis, lesson = tenants(1.0).with_settings(builtin=Builtin.LOGISTIC), lessons()[slug]
    lesson = lesson.adapt(analysis) if own else lesson
    result = lesson.work and lesson.work.run()
    monkeypatch.setitem(work._DONE, slug, result)
    address = lesson.address(lesson.defaults | (moved or lesson.prediction.shown_at))
    scene = lesson.scene(lesson.values_at(address), result)
    app = render("learn", analysis, lesson=slug, **address, **({"on": "open-analysis"} if own else {}))
    assert escape(scene.takeaway) in page_text(app)
    press(app, "Open this")
    assert (
        app.session_state["workspace"].analysis.full_audit.to_dict() == scene.situation.full_audit.to_dict()
    )
    assert [tab.label for tab in app.tabs if len(tab)] == ([scene.tab] if scene.tab else [])

    shown = " ".join(element.value for element in (*app.markdown, *app.caption)).replace("\\", "")
    shown += unescape(page_text(app))
    told = scene.takeaway
    if scene.table is not None:
        told += " " + " ".join(scene.table.to_numpy()[:, 2 if slug == "adversary" else 1 :].ravel())
    told = re.sub(ASIDES.get(slug, "^$"), "", told)
    if scene.tab == "Rates":
        told += " ".join(f" {share.value:.1%}" for row in scene.picture.rows for share in row.shares)
    assert figures(told)
    assert figures(told) <= figures(shown), told
    if slug == "cost":
        assert ("nobody gains" in told.lower()) == bool(re.search(r"Newly \w+: 0 people", shown))


def test_a_lessons_address_has_its_moved_controls_and_nothing_else(render):
    app = render("learn", lesson="compas", first="7", second="99", demo="adult", tab="Rates")
    assert [slider.value for slider in app.select_slider] == ["7", "5"]
    assert app.query_params == {"lesson": "compas", "first": "7"}


def test_a_visit_leaves_the_users_own_work_as_it_was(render):
    own = tenants(1.0).with_policy(ThresholdPolicy.single(620))
    app = render("metrics", own.pinning(own.current), tab="Scores")
    space = app.session_state["workspace"]
    own, revision = space.analysis, space.revision
    space.results["inputs"]["typed"] = None, "half a sentence"
    app.switch_page(str(page_path("learn"))).query_params.update(lesson="compas", first="7")
    press(app.run(), "Open this")
    assert space.analysis.source.demo == "compas"
    press(app, "Back to the lesson")
    assert [slider.value for slider in app.select_slider] == ["7", "5"]
    assert (space.analysis, space.revision, space.aside) == (own, revision, ())
    assert space.results["inputs"]["typed"][1] == "half a sentence"


def test_opening_other_data_during_a_visit_sets_the_users_own_work_aside(render):
    own = tenants(1.0)
    app = press(render("learn", own, lesson="compas"), "Open this")
    space = press(app.switch_page(str(page_path("data"))).run(), "German").session_state["workspace"]
    assert (space.visit, space.analysis.source.demo, space.aside[0].analysis) == (None, "german", own)


def test_an_analysis_that_cannot_carry_a_lesson_says_why_and_offers_the_way_back(render):
    app = render("learn", tenants(label=None), lesson="cost")
    assert "needs the true outcomes" in app.toggle[0].set_value(True).run().info[0].value
    assert "The lender keeps" in page_text(app.toggle[0].set_value(False).run())
