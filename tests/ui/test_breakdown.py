import pandas as pd
import pytest

from benchmarks.applications import STAGES, synthetic_applications
from fairdash.api.audit import analysis_of
from fairdash.criteria import Criterion


@pytest.fixture(scope="module")
def analysis():
    frame = synthetic_applications(3_000)
    frame["department"] = frame["department"].replace({"IT": "<b>*IT*</b>"})
    return analysis_of(
        frame.assign(pay=frame["applicant"] * 7), protected="race", score="score", label="succeeded"
    )


def opened(app):
    return app.session_state["workspace"].analysis


def text(app):
    return " ".join(part.value for part in (*app.markdown, *app.caption, *app.error)).replace("\\", "")


def test_a_saved_factor_shows_as_segments_with_simpsons_paradox(render):
    cells = [
        ("easy", "m", 800, 1000),
        ("easy", "f", 90, 100),
        ("hard", "m", 10, 100),
        ("hard", "f", 200, 1000),
    ]
    rows = [(d, g, a, n) for d, g, hits, of in cells for a, n in ((1, hits), (0, of - hits))]
    frame = pd.DataFrame(rows, columns=["course", "sex", "admitted", "n"])
    analysis = analysis_of(frame, protected="sex", prediction="admitted", count="n").with_settings(
        within=("course",)
    )
    found = text(render("metrics", analysis, tab="Like with like"))
    assert "Simpson's paradox" in found
    assert "it is 10.0 points" in found


def test_an_amount_starts_in_bands_and_a_refused_choice_changes_nothing(render, analysis):
    app = render("metrics", analysis, tab="Like with like")
    app.multiselect(key="segments-by").set_value(["pay"]).run()
    assert len(opened(app).full_audit.breakdown.segments) == 4
    app.text_input(key="segments-cuts-pay").set_value("").run()
    assert "more than 1,000 segments" in text(app)
    assert len(opened(app).full_audit.breakdown.segments) == 4


def test_segments_and_periods_are_chosen_apart_and_kept_together(render, analysis):
    app = render("metrics", analysis.with_settings(by=("department",)), tab="Over time")
    app.selectbox(key="time-date").set_value("applied").run()
    app.selectbox(key="time-period").set_value("year").run()
    assert (opened(app).settings.by, opened(app).settings.period) == (("department", "applied"), "year")
    assert opened(app).scoring is analysis.scoring
    app.selectbox(key="time-date").set_value(None).run()
    assert (opened(app).settings.by, opened(app).settings.period) == (("department",), None)


@pytest.mark.parametrize("tab", ["Like with like", "Over time", "Funnel"])
def test_each_tab_draws_for_an_error_rate_and_for_odd_names(render, analysis, tab):
    chosen = analysis.with_settings(
        by=("department", "applied"), stages=STAGES, lead_with=Criterion.EQUALIZED_ODDS
    )
    app = render("metrics", chosen, tab=tab)
    assert not app.error
    assert "intervals hold across all" in text(app)
    assert not any("<b>*IT" in part.proto.body for part in app.get("html"))
