import pytest

from fairdash.analysis.project import project_bytes, read_project
from fairdash.analysis.saved import Saved
from fairdash.reports.alternatives import log_table
from fairdash.reports.blocks import Table, Text
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.ui.alternatives import session
from tests.ui.test_pages import press


@pytest.fixture
def page(render, searched, loans, monkeypatch, ends_later):
    """The page just after a search, whose job is replaced by its result."""
    result = searched(loans, goal={"same_rate": True})
    app = render("compare", result.analysis)
    monkeypatch.setattr(session, "search", lambda start, goal: result.search)
    press(app, "Search")
    ends_later()
    return app.run(), result


def text(app):
    assert not app.exception
    return " ".join([*(one.proto.body for one in app.get("html")), *(one.value for one in app.info)])


def test_the_pick_and_the_log_are_saved_reported_and_reopened(page, render):
    app, result = page
    analysis = app.session_state["workspace"].analysis
    assert f"The search chose “{result.chosen.name}”" in text(app)
    assert ([one.name for one in analysis.pinned], analysis.searches) == ([result.chosen.name], (result.log,))
    assert Saved.from_json(Saved.of(analysis).to_json()).searches == (result.log,)

    reopened = read_project(project_bytes(analysis), "p").open()
    assert reopened.trying(reopened.pinned[0]).audit.groups == result.effect.after.groups
    tables = [b for section in model_card(reopened).sections for b in section.blocks if isinstance(b, Table)]
    assert any(
        table.shown.equals(log_table(result.log, analysis.standard.words, validation_figures=False))
        for table in tables
    )
    notes = [b.text for section in brief(reopened).sections for b in section.blocks if isinstance(b, Text)]
    assert any(f"1 search tried {len(result.candidates) - 1} alternatives" in note for note in notes)
    again = render("compare", reopened)
    assert (again.number_input[-1].value, again.checkbox[0].value) == (
        3,
        True,
    )


@pytest.mark.slow
def test_every_tab_opens(page):
    app, _ = page
    for title in ("Side by side", "Search log", "Rivals and pinned options", "Score new rows"):
        app.query_params["tab"] = title
        assert text(app.run())
    assert app.selectbox[-1].value == "The system in use"


@pytest.mark.slow
def test_the_result_follows_the_analysis(page):
    app, result = page
    space = app.session_state["workspace"]
    space.analysis = adopted = space.analysis.adopting(space.analysis.pinned[0])
    assert f"“{result.chosen.name}” (infers group) is now the system in use" in text(app.run())
    space.analysis = adopted.adopting(result.candidates[0]).with_settings(seed=1)
    assert "The last search is out of date" in text(app.run())
    assert space.analysis.searches == (result.log,)
