"""Every page on a ranking, without a browser."""

import numpy as np
import pytest

from benchmarks.rankings import vacancies
from fairdash.api.audit import analysis_of
from fairdash.policy import TopPolicy
from fairdash.ui.diagnosis import causes, person
from fairdash.ui.metrics import tabs_for
from fairdash.ui.tab_bar import titles
from tests.ui.test_amounts import faults, text_of
from tests.ui.test_pages import press, run_audit, widget


def analysed(kind):
    frame = vacancies(24, 20, penalty=0.6)
    random = np.random.default_rng(0)
    frame = frame.assign(
        rank=frame["rank"].where(frame["rank"] <= 15),
        years=random.integers(0, 9, len(frame)) + 3 * frame["qualified"],
        day=random.choice(["2024-01-05", "2024-02-05"], len(frame)),
    )
    column = {"score": "rank", "lower_is_better": True}
    roles = {
        "column": {**column, "label": "qualified", "list": "vacancy", "by": "day", "control": "years"},
        "model": {"label": "qualified", "builtin": "logistic", "feature": "years", "list": "vacancy"},
    }
    return analysis_of(frame, protected="sex", top=4, **roles[kind]).with_policy(TopPolicy(6))


@pytest.mark.parametrize("kind", ["column", "model"])
def test_every_view_of_a_ranking_draws_and_none_shows_its_inner_threshold(render, kind):
    analysis = analysed(kind)
    views = {
        "overview": {},
        "data": {},
        "metrics": titles(tabs_for(analysis)),
        "thresholds": ("Along the list", "Who pays", "Scenarios and export"),
        "causes": causes.TABS,
        "person": person.TABS,
    }
    for page, tabs in views.items():
        app = render(page, analysis)
        for tab in tabs or [None]:
            if tab:
                app.query_params["tab"] = tab
                app.run()
            text = text_of(app)
            assert not faults(app), (page, tab)
            assert "Top 6" in text
            assert not any(word in text for word in ("hreshold -", "e+18", "000,000")), (page, tab, text)


@pytest.mark.parametrize("page", ["retrain", "compare"])
def test_a_remedy_that_fits_a_threshold_says_why_it_cannot(render, page):
    app = render(page, analysed("column"))
    assert not faults(app)
    assert "this is a ranking" in text_of(app)


def test_set_up_shows_the_open_ranking_and_can_leave_it_for_another_kind(render):
    analysis = analysed("column")
    app = render("data", analysis)
    assert widget(app.number_input, "How many are taken from each list").value == 4
    for purpose in ("Compare pay or prices", "Test a model", "Check decisions already made"):
        press(app, purpose)
        assert not faults(app), purpose
    widget(app.radio, "The table holds").set_value("A score for each person").run()
    press(app, "Next")
    assert any("as a rank or an id does" in radio.label for radio in app.radio)
    widget(app.radio, "The table holds").set_value("A ranking").run()
    assert run_audit(app).full_audit.to_dict() == analysis.full_audit.to_dict()
