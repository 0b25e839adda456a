from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.diagnosis import analysis_of, synthetic
from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.settings import Settings
from fairdash.ui.diagnosis import causes, person, waiting

ODD = "<b>$x$ *y*"
EDIT = "Edit their values"
VIEWS = [
    *(("causes", "causes-tab", title) for title in causes.TABS),
    *(("person", "person-tab", title) for title in person.TABS),
    ("person", "picker", "Pick from a chart"),
    ("subgroups", "none", ""),
]


def text_of(app):
    shown = (*app.markdown, *app.caption, *app.info, *app.error, *app.warning)
    markup = " ".join([*(each.value for each in shown), *(each.proto.body for each in app.get("html"))])
    return markup.replace("\\", "").replace("\u2060", "")


def press(app, label):
    next(button for button in app.button if button.label.replace("\\", "").startswith(label)).click().run()
    assert not app.exception
    return app


def open_tab(app, key, title):
    app.session_state[key] = title
    app.run()
    assert not app.exception
    return app


@pytest.fixture(scope="module")
def awkward():
    """Weights, counts, odd names, missing values, dates, an intersection, a lone person and a model that reads it."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "g": ["alone", *random.choice(np.array([ODD, "NA", None]), 299)],
            "age": random.integers(18, 70, 300),
            ODD: np.where(random.random(300) < 0.2, np.nan, random.normal(size=300)),
            "Score": pd.Categorical(random.choice(["p", "q", None], 300)),
            "day": pd.date_range("2020-01-01", periods=300),
            "flag": random.random(300) < 0.5,
            "nothing": np.nan,
            "y": random.integers(0, 2, 300),
            "n": random.integers(1, 4, 300),
            "w": random.uniform(0.5, 2, 300),
        }
    )
    features = ("g", "age", ODD, "Score", "day", "flag", "nothing")
    settings = Settings(
        protected=("g", "age"),
        label="y",
        count="n",
        weight="w",
        adverse=True,
        features=features,
        builtin=Builtin.LOGISTIC,
    )
    return analyse(Source("awkward", frame), settings)


@pytest.fixture(scope="module")
def bare():
    frame = pd.DataFrame({"g": ["a", "b"] * 50, "s": np.linspace(0, 1, 100)})
    return analyse(Source("bare", frame), Settings(protected=("g",), score="s"))


@pytest.mark.parametrize("page", ["causes", "person", "subgroups"])
@pytest.mark.parametrize("table", ["awkward", "bare"])
def test_every_view_draws_without_an_error(render, request, page, table):
    app = render(page, request.getfixturevalue(table))
    for _, key, title in (view for view in VIEWS if view[0] == page):
        errors = [error.value for error in open_tab(app, key, title).error]
        assert not errors or (table, title) == ("bare", "Most similar person"), errors
        assert all(ODD not in each.value for each in (*app.markdown, *app.caption))
        assert all("<b>" not in each.proto.body for each in app.get("html"))


def test_views_that_need_features_or_a_model_say_so(render, bare):
    assert "needs features" in text_of(render("causes", bare, tab="Proxies"))
    app = render("person", bare)
    assert "Giving reasons needs a model" in text_of(app)
    assert "Editing a person needs a model" in text_of(open_tab(app, "person-tab", EDIT))
    assert "needs features" in text_of(open_tab(app, "person-tab", "Most similar person"))
    assert "Flipping needs a model" in text_of(open_tab(app, "person-tab", "Flip everyone's group"))


def test_population_shares_are_compared_as_they_are_entered(render):
    app = open_tab(render("causes"), "causes-tab", "Against the population")
    app.number_input[3].set_value(25.0)
    assert "“55 and over” is under-represented: 9.8%" in text_of(
        open_tab(app, "causes-tab", "Against the population")
    )


def test_dropping_a_feature_changes_the_analysis_only_when_kept(render):
    app = press(render("causes"), "Drop it and refit")
    assert "Without “graduation_year”: The gap" in text_of(app)
    assert "graduation_year" in app.session_state["workspace"].analysis.model.features
    press(app, "Try this model on every page")
    assert "graduation_year" not in app.session_state["workspace"].analysis.model.features
    assert "goes from -21.3 points to" in text_of(app)
    assert "not shown to give away" in text_of(open_tab(app, "causes-tab", "Proxies"))


def test_every_kind_of_value_can_be_edited_and_undone(render, awkward):
    app = render("person", awkward, tab=EDIT)
    next(box for box in app.number_input if box.label == "age").set_value(33.5)
    app.date_input[0].set_value("2031-01-01")
    for box in app.selectbox:
        box.select_index((box.index or 0) - 1 if box.index else 1)
    app.run()
    assert not app.exception
    assert "Changed: g, age, Score, day, flag." in text_of(app)
    assert "Change a value" in text_of(press(app, "Undo the edits"))


def test_a_large_table_is_searched_in_a_job_that_can_be_cancelled_and_started_again(render, monkeypatch):
    monkeypatch.setattr(waiting, "QUICK_CELLS", 0)
    app = render("subgroups", analysis_of(synthetic(8_000, 0, columns=5, times=8)))
    jobs = app.session_state["workspace"].jobs
    jobs["subgroups"].cancel()
    press(app.run(), "Start again")
    assert jobs["subgroups"].wait(120)
    assert "age is 71 and over and region is north" in text_of(app.run())


def by_postcode(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"g": ["a", "b"] * 600, "postcode": [f"P{at % 400}" for at in range(1_200)]})
    frame = frame.assign(x=random.normal(size=1_200), y=random.integers(0, 2, 1_200))
    settings = Settings(protected=("g",), label="y", features=("postcode", "x"), builtin=Builtin.LOGISTIC)
    return analyse(Source("same name.csv", frame), replace(settings, confirm=("postcode", "y")))


def test_every_value_of_a_column_is_offered_and_edits_end_with_their_table(render):
    app = render("person", by_postcode(0), tab=EDIT)
    assert len(next(box for box in app.selectbox if box.label == "postcode").options) == 400
    app.text_input[0].set_value("7").run()
    next(box for box in app.number_input if box.label == "x").set_value(0.25).run()
    assert "Changed: x." in text_of(app)
    app.session_state["workspace"].analysis = by_postcode(1)
    app.run().text_input[0].set_value("7").run()
    assert "Change a value" in text_of(app)
