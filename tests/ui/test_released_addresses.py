"""The addresses of demos and lessons that earlier releases gave out."""

import pytest

DEMOS = {"hiring": "Hiring", "adult": "Adult", "german": "German", "compas": "COMPAS", "fico": "FICO"}
LESSONS = "biased-data proxies criteria compas cost intersections small-groups adversary language"


@pytest.mark.parametrize(("demo", "name"), DEMOS.items())
def test_every_demo_keeps_its_address(render, demo, name):
    another = "fico" if demo == "compas" else "compas"
    app = render("overview", another, link={"demo": demo})
    assert app.session_state["workspace"].analysis.source.name.startswith(name)


@pytest.mark.parametrize("lesson", [*LESSONS.split(), "never-released"])
def test_every_lesson_keeps_its_address(render, ends_later, lesson):
    is_listed = render("learn", "compas", lesson=lesson).title[0].value == "Lessons"
    assert is_listed == (lesson == "never-released")
