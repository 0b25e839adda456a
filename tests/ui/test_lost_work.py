"""A mistake, another page or a reopened file costs the user nothing."""

import json
from dataclasses import replace

import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.project import project_bytes
from fairdash.analysis.rivals import rival_candidate
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.metrics.audit_data import audit_frame
from fairdash.policy import ThresholdPolicy
from fairdash.ui import tab
from tests.analysis.test_journeys import FRAME, SETTINGS
from tests.ui.test_pages import press, run_audit, widget
from tests.ui.test_report import open_tab, preview
from tests.ui.test_setup import DECISIONS, go, plain

HIRES = b"sex,hired\n" + b"F,1\nF,0\nM,1\nM,1\nzz,0\n" * 20
OTHER = b"gender,approved\n" + b"F,1\nM,0\nF,0\nM,1\n" * 20


def give(app, name, content, label="Upload your own"):
    uploader = widget(app.file_uploader, label)
    file = None if content is None else (name, content, "text/csv")
    uploader.set_value([file] if label == "Further rows" else file).run()
    assert not app.exception
    return app


def with_marks_and_more(app, name):
    give(app, name, HIRES)
    widget(app.text_input, "Missing-value marks").set_value("zz").run()
    return give(app, "more.csv", HIRES + b"F,1\n", "Further rows")


def audited_groups(app):
    press(app, DECISIONS)
    analysis = run_audit(app)
    return len(analysis.source.frame), int(analysis.source.frame["sex"].isna().sum())


@pytest.mark.parametrize(
    "wrong", [("other.csv", OTHER), ("photo.png", b"\x89PNG\0"), ("a.fairdash-project", b"PK"), ("", None)]
)
def test_a_wrong_file_and_then_the_right_one_again_keeps_the_marks_and_added_files(render, wrong):
    app = give(with_marks_and_more(render("data"), "hires.csv"), *wrong)
    assert audited_groups(give(go(app, "data"), "hires.csv", HIRES)) == (201, 40)


def test_a_file_takes_over_from_a_wrong_one_but_not_from_one_that_was_audited(render):
    app = give(with_marks_and_more(render("data"), "wrong.csv"), "hires.csv", HIRES)
    assert any("replaces wrong.csv" in plain(caption.value) for caption in app.caption)
    assert audited_groups(app) == (201, 40)
    assert audited_groups(give(go(app, "data"), "next year.csv", HIRES)) == (100, 0)


def test_a_wrong_file_that_was_audited_costs_no_choice(render):
    app = with_marks_and_more(render("data"), "hires.csv")
    audited_groups(app)
    space = app.session_state["workspace"]
    space.analysis = replace(space.analysis.with_settings(tolerance=0.1), card={"name": "Mine"})
    press(give(go(app, "data"), "other.csv", OTHER), DECISIONS)
    assert run_audit(app).source.name == "other.csv"
    assert audited_groups(give(go(app, "data"), "hires.csv", HIRES)) == (201, 40)
    assert (space.analysis.card, space.analysis.settings.tolerance) == ({"name": "Mine"}, 0.1)


def scored():
    return analyse(Source("applicants.csv", FRAME), replace(SETTINGS, score="score", threshold=0.7))


def test_scoring_rates_are_saved_for_the_page_and_the_command(render, cli, tmp_path):
    app = render("report", scored())
    selection_rates = preview(open_tab(app, "Adverse impact"))
    widget(app.toggle, "Scoring rates").set_value(True)
    scoring_rates = preview(open_tab(app, "Adverse impact"))
    space = app.session_state["workspace"]
    assert scoring_rates != selection_rates
    assert space.unsaved
    project, output = tmp_path / "a.fairdash-project", tmp_path / "impact.json"
    project.write_bytes(project_bytes(space.analysis))

    other = open_tab(render("report"), "Save or open")
    other.file_uploader[0].upload(project.name, project.read_bytes(), "application/zip")
    assert preview(open_tab(other, "Adverse impact")) == scoring_rates
    for flags, rate in [((), "scoring_rate"), (("--no-scoring-rate",), "selection_rate")]:
        assert cli("report", project, "--kind", "impact", *flags, "--output", output).status == 0
        assert json.loads(output.read_bytes())["results"]["rate"] == rate


def test_undoing_a_removal_ends_with_its_table(render):
    analysis = scored().with_policy(ThresholdPolicy.single(0.4))
    app = render("thresholds", analysis.pinning(analysis.current), tab="Scenarios and export")
    app.query_params["tab"] = "Scenarios and export"
    press(app, "Remove it")
    assert widget(app.button, "Undo")
    press(go(app, "data"), "COMPAS")
    go(app, "thresholds").query_params["tab"] = "Scenarios and export"
    labels = [button.label for button in app.run().button]
    assert any(label.startswith("Pin") for label in labels)
    assert not any(label.startswith("Undo") for label in labels)


@pytest.mark.parametrize(("page", "label"), [("retrain", "Retrain"), ("compare", "Search")])
def test_a_job_that_ends_on_another_page_is_kept_once_its_table_is_open(render, ends_later, page, label):
    analysis = scored()
    app = render(page, analysis)
    space = press(app, label)
    assert [work.unsaved for work in space.works] == [True]
    press(go(app, "data"), "COMPAS")
    ends_later()
    assert (go(app, "overview").session_state["workspace"].analysis.pinned, space.analysis.searches) == (
        (),
        (),
    )
    press(app, "Back to")
    assert space.analysis.source is analysis.source
    assert len(space.analysis.searches if page == "compare" else space.analysis.pinned) == 1
    assert not space.jobs


def offered(render, analysis):
    app = render("overview")
    app.session_state[tab.COPIES] = {"gone:0": Saved.of(analysis).to_json()}
    return app.run()


def test_the_browsers_copy_comes_back_on_its_table_and_names_the_models_that_are_gone(render):
    analysis = scored()
    analysis = analysis.adopting(rival_candidate(analysis, Builtin.LOGISTIC))
    app = offered(render, replace(analysis, card={"name": "Mine"}))
    press(app, "Upload the table again")
    assert "a model that is gone" in open_tab(go(app, "report"), "Save or open").warning[0].value

    def upload(frame):
        widget(app.file_uploader, "The table").set_value(
            ("a.csv", frame.to_csv(index=False).encode(), "text/csv")
        )
        return [one.value for one in open_tab(app, "Save or open").warning]

    assert "not the table" in upload(FRAME[1:])[1]
    assert len(upload(FRAME)) == 1
    widget(app.button, "Open the analysis").click()
    space = open_tab(app, "Save or open").session_state["workspace"]
    assert (space.analysis.card, space.unsaved) == ({"name": "Mine"}, True)
    assert audit_frame(space.analysis.audit).equals(audit_frame(scored().audit))
    assert "Logistic regression" in space.analysis.source.notes[0]
    assert app.session_state[tab.FORGOTTEN] == ["gone:0"]
