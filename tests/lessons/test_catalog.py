import sys

import pytest

from fairdash.lessons import topics
from fairdash.lessons.catalog import lessons


def test_a_new_lesson_is_one_new_file(tmp_path, monkeypatch):
    (tmp_path / "my_topic.py").write_text(
        "from dataclasses import replace\n"
        "from fairdash.lessons.topics import compas\n"
        "LESSON = replace(compas.LESSON, number=0)\n"
    )
    monkeypatch.setattr(topics, "__path__", [*topics.__path__, str(tmp_path)])
    try:
        assert list(lessons.__wrapped__()) == ["my-topic", *lessons()]
    finally:
        del sys.modules["fairdash.lessons.topics.my_topic"]


def test_the_lessons_keep_their_addresses():
    assert list(lessons())[:9] == [
        *("biased-data", "proxies", "criteria", "compas", "cost"),
        *("intersections", "small-groups", "adversary", "language"),
    ]


@pytest.mark.parametrize("slug", lessons())
def test_defaults_and_predictions_are_positions_of_the_controls(slug):
    lesson = lessons()[slug]
    options = {control.key: control.options for control in lesson.controls}
    for key, value in (*lesson.defaults.items(), *lesson.prediction.shown_at.items()):
        assert value in options[key]
    assert lesson.prediction.answer in lesson.prediction.options
