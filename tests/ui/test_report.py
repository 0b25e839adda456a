from dataclasses import replace

import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.rivals import rival_candidate
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.metrics.audit_data import audit_frame
from fairdash.settings import Condition
from fairdash.ui.address import address_of, analysis_at
from tests.reports.documents.samples import compas, odd_names, policy


def open_tab(app, name):
    app.session_state["report"] = name
    return app.run()


def preview(app):
    assert not app.exception
    assert not app.error
    return app.get("iframe")[0].proto.srcdoc


def upload(app, content):
    open_tab(app, "Save or open").file_uploader[0].upload("saved.json", content.encode(), "application/json")
    open_tab(app, "Save or open")
    assert not app.exception
    return app.session_state["workspace"]


def test_each_tab_previews_its_report_and_typed_text_appears(render):
    app = render("report", "compas")
    assert "What the data cannot tell" in preview(app)
    open_tab(app, "Adverse impact").main.toggle[1].set_value(True)
    assert "Left out of the ratios" in preview(open_tab(app, "Adverse impact"))
    open_tab(app, "Model card").text_area[0].set_value("Made by <us>")
    assert "Made by &lt;us&gt;" in preview(open_tab(app, "Model card"))
    open_tab(app, "One-page brief")
    assert open_tab(app, "Model card").text_area[0].value == "Made by <us>"


def test_a_demos_saved_analysis_opens_that_demo_with_its_scenarios_and_text(render, fixtures):
    app = render("report", odd_names())
    space = upload(app, (fixtures / "analysis-v1.json").read_text(encoding="utf-8"))
    assert (space.analysis.source.demo, [one.name for one in space.analysis.pinned]) == (
        "compas",
        ["Lottery"],
    )
    assert not app.warning
    assert "Teaching." in [field.value for field in open_tab(app, "Model card").text_area]


def test_opening_on_other_data_warns(render):
    analysis = odd_names()
    fewer = analyse(replace(analysis.source, frame=analysis.source.frame[1:]), analysis.settings)
    app = render("report", fewer)
    space = upload(app, Saved.of(analysis.with_settings(threshold=0.3)).to_json())
    assert (space.analysis.policy.threshold, space.analysis.audit.people) == (0.3, 199)
    assert "data differs" in app.warning[0].value


def test_a_file_that_cannot_be_opened_loses_nothing(render):
    analysis = replace(compas(), card={"name": "Mine"})
    app = render("report", analysis)
    assert upload(app, "not JSON").analysis is analysis
    assert len(app.error) == 1


@pytest.mark.parametrize("demo", ["compas", None])
def test_a_saved_analysis_asks_for_its_table_and_opens_on_it(render, demo):
    analysis = odd_names().with_settings(threshold=0.3)
    other = analyse(replace(compas().source, demo=demo), compas().settings)
    app = render("report", other)
    assert upload(app, Saved.of(replace(analysis, card={"name": "Mine"})).to_json()).analysis is other
    app.file_uploader[1].upload("t.csv", analysis.source.frame.to_csv(index=False).encode(), "text/csv")
    next(b for b in open_tab(app, "Save or open").button if b.label == "Open the analysis").click()
    space = open_tab(app, "Save or open").session_state["workspace"]
    assert audit_frame(space.analysis.audit).equals(audit_frame(analysis.audit))
    assert space.analysis.card == {"name": "Mine"}


def test_a_model_trained_here_is_reused_only_for_the_people_it_was_saved_with(render):
    analysis = analyse(Source.of_demo("german"), DEMOS["german"].settings)
    tried, other = (
        one.trying(rival_candidate(one, Builtin.BOOSTING))
        for one in (analysis, analysis.with_settings(seed=1))
    )
    app = render("report", tried)
    assert upload(app, Saved.of(other).to_json()).analysis is tried
    assert "Load that model" in app.info[0].value
    app = render("report", tried)
    assert upload(app, Saved.of(tried).to_json()).analysis.model is tried.model
    assert upload(render("report", tried), Saved.of(analysis).to_json()).analysis.tried is None


def test_the_address_of_a_demo_carries_its_whole_view():
    analysis = compas(filters=(Condition(column="sex", values=("Male",)),), tolerance=0.1)
    analysis = analysis.with_policy(policy(analysis, (4, float("inf"))))
    assert analysis_at(address_of(analysis)).full_audit.to_dict() == analysis.full_audit.to_dict()
    assert address_of(compas()) == {"demo": "compas"}
    assert address_of(odd_names()) == {}


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ({"demo": "nope"}, "Check the link"),
        ({"demo": "compas", "view": '{"thresh'}, "damaged"),
        ({"demo": "compas", "view": "[1]"}, "damaged"),
        ({"demo": "compas", "view": '{"threshold": "x"}'}, "link.*threshold"),
    ],
)
def test_a_damaged_link_is_refused(address, message):
    with pytest.raises(InputError, match=message):
        analysis_at(address)
