"""The commands, documents and saved files on amounts."""

import re

import pytest

from fairdash.analysis.project import project_bytes, read_project
from fairdash.api.audit import analysis_of
from fairdash.mitigation.remedies.drop_one import plan_drop, refit
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.html import to_html
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from tests.metrics.test_amounts import people


@pytest.fixture
def table(tmp_path):
    frame = people()
    frame.assign(y=frame["y"] + 60 * (frame["g"] == "c")).to_csv(tmp_path / "pay.csv", index=False)
    return [tmp_path / "pay.csv", "--numeric", "--protected", "g", "--label", "y", "--score", "p"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gate", "status", "said"),
    [
        ("mean_residual", 1, "Gate failed: mean_residual fails"),
        ("mean_residual --tolerance 80 --strict", 0, "within your tolerance of 80"),
        ("mean_prediction --allow-inconclusive", 0, "mean_prediction inconclusive"),
        ("mean_prediction", 1, "Gate failed"),
        ("mean_absolute_error --by job", 1, 'fails in "clerk" and "cook"'),
        ("demographic_parity", 2, 'With --numeric, choose "mean_prediction"'),
    ],
)
def test_the_gate(cli, table, gate, status, said):
    ran = cli("audit", *table, "--fail-on", *gate.split())
    assert ran.status == status
    assert said in ran.err


def test_a_gate_on_amounts_needs_the_flag(cli, table):
    ran = cli("audit", table[0], "--protected", "g", "--score", "p", "--fail-on", "mean_prediction")
    assert (ran.status, "Add --numeric" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "command",
    [
        "optimize --criterion demographic_parity",
        "retrain --criterion demographic_parity",
        "alternatives --criterion demographic_parity",
        "discover",
        *(f"report --output {{}}/out.html --kind {kind}" for kind in ("impact", "ll144", "explorer")),
    ],
)
def test_a_command_that_needs_a_yes_or_no_says_how_to_cut(cli, table, tmp_path, command):
    name, *options = (part.format(tmp_path) for part in command.split())
    ran = cli(name, *table, *options)
    assert ran.status == 2
    assert "needs a yes or no" in ran.err


def test_a_saved_analysis_gives_the_same_figures(cli, table, tmp_path):
    options = [*table, "--tolerance", "25", "--other-outcome", "X", "--control", "job"]
    assert cli("report", *options, "--kind", "analysis", "--output", tmp_path / "saved.json").status == 0
    reopened = cli("audit", table[0], "--config", tmp_path / "saved.json", "--json").json
    assert reopened == cli("audit", *options, "--json").json
    assert (reopened["tolerance"], reopened["at_same_prediction"]["outcome"]) == (25, "x")


@pytest.fixture(scope="module")
def with_a_refit():
    roles = {"protected": ["g", "job"], "label": "y", "feature": ["x", "p"], "control": "x", "by": "x"}
    analysis = analysis_of(people(3_000), numeric=True, builtin="linear", bins={"x": [0]}, **roles)
    return analysis.pinning(refit(plan_drop(analysis, "p")).candidate(analysis))


@pytest.mark.slow
def test_a_project_keeps_the_regressors(with_a_refit):
    reopened = read_project(project_bytes(with_a_refit), "work.fairdash").open()
    assert brief(reopened).results == brief(with_a_refit).results
    assert reopened.trying(reopened.pinned[0]).audit.overall["mean_absolute_error"].value > 50


@pytest.mark.slow
@pytest.mark.parametrize("build", [brief, model_card, memo])
def test_a_document_speaks_of_amounts(with_a_refit, build):
    document = build(with_a_refit)
    text = to_markdown(document).partition("settings")[0]
    error = with_a_refit.audit.overall["mean_absolute_error"].value
    assert f"{error:.3f}" in text
    assert "At the same predicted y" in text
    assert not re.search(r"\d points|selected|[Ss]election", text)
    assert all(0 <= float(share) <= 100 for share in re.findall(r'="(-?[\d.]+)%"', to_html(document)))
