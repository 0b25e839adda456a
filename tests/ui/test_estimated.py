import pytest

from fairdash.api.opening import analysis_of
from fairdash.ui.metrics import tabs_for
from fairdash.ui.navigation import SECTIONS
from tests.metrics.test_estimated_groups import GROUPS, applicants


@pytest.fixture(scope="module", params=[{"score": "score", "threshold": 0.5}, {"builtin": "logistic"}])
def analysis(request):
    rows = applicants(3_000, by_group=0.3)
    rows = rows.assign(score=(rows["approved"] + rows.index % 7 / 3.5) / 3, branch=rows.index % 2).drop(
        columns="truth"
    )
    return analysis_of(
        rows, **GROUPS, area="tract", label="approved", by="branch", confirm="score", **request.param
    )


def test_every_page_shows_estimated_groups_or_says_why_not(render, analysis):
    assert not {"p_black", "p_white"} & {*analysis.usable_rows.features}
    for page in (*(name for pages in SECTIONS.values() for name in pages), "present"):
        app = render(page, analysis)
        assert not app.error, page
        is_refused = any("each person" in note.value for note in app.info)
        assert is_refused == (page in ("causes", "subgroups", "person", "compare", "retrain")), page
    for tab in tabs_for(analysis):
        assert not render("metrics", analysis, tab=tab).error


def test_one_threshold_can_be_tried_adopted_and_reported(render, analysis):
    app = render("thresholds", analysis)
    app.slider[0].set_value(0.6).run()
    tried = app.session_state["workspace"].analysis
    assert tried.policy.threshold == 0.6
    for shown in (tried, tried.adopting(tried.current)):
        assert not render("report", shown, tab="Committee memo").error
