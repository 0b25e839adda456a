"""A file that rests on something which the release chose unasked is asked about, and then opens whole."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.project import Project, project_bytes, read_project
from fairdash.analysis.saved import Saved
from fairdash.analysis.setup.describe import answered
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.questions import UnansweredError
from fairdash.settings import Settings
from tests.storage.rates import assert_rates

FEATURES = [part for name in ("id", "race", "income", "debt") for part in ("--feature", name)]
PROJECTS = pytest.mark.parametrize(
    ("name", "words", "option", "flags"),
    [
        ("unasked-model", "What should be audited?", "builtin", ["--builtin", "boosting"]),
        ("learned-from-race", 'could learn from "id" and "race"', "feature", FEATURES),
    ],
    ids=["model", "features"],
)


def path_of(fixtures, name):
    return fixtures / f"project-v1-{name}.fairdash-project"


def question_of(opening):
    with pytest.raises(UnansweredError) as raised:
        opening()
    (question,) = raised.value.questions
    return question


def opened_with(project, option):
    (answer,) = (one for one in question_of(project.open).answers if option in one.options)
    return project.open(answered(project.saved.settings, answer))


def rates(audit):
    return {group["name"]: group["selection_rate"]["value"] for group in audit["groups"]}


@pytest.mark.slow
@PROJECTS
def test_a_project_asks_and_then_opens_with_its_model(
    fixtures, cli, loans, released, name, words, option, flags
):
    path = path_of(fixtures, name)
    project = read_project(path.read_bytes(), name)
    assert words in question_of(project.open).text
    analysis = opened_with(project, option)
    assert analysis.model is project.trained
    held_out = released["held out by project-v1-built-in"] == 1
    selected = released[f"{name} score"][held_out] >= 0.5
    assert_rates(analysis.audit, loans.sex[held_out], selected)
    assert_rates(read_project(project_bytes(analysis), name).open().audit, loans.sex[held_out], selected)

    asked = cli("audit", path, "--json")
    assert (asked.status, asked.out) == (2, "")
    assert words in asked.err
    assert " ".join(flags) in asked.err
    assert cli("audit", path, *flags, "--json").json["groups"] == analysis.full_audit.to_dict()["groups"]


def test_doing_without_the_columns_trains_a_model_that_lacks_them(fixtures):
    project = read_project(path_of(fixtures, "learned-from-race").read_bytes(), "project")
    assert opened_with(project, "drop").model.features == ("income", "debt")


@pytest.mark.slow
def test_an_analysis_cut_at_the_median_asks_and_then_gives_the_releases_figures(fixtures, cli, loans):
    path = fixtures / "analysis-v2-median-cutoff.json"
    project = Project(Saved.from_json(path.read_bytes()), Source("loans.csv", loans), {}, None)
    assert "Which cut-off is in use?" in question_of(project.open).text
    selected = loans.points >= loans.points.median()
    assert_rates(opened_with(project, "explore").audit, loans.sex, selected)

    command = ("audit", fixtures / "loans.csv", "--config", path, "--json")
    asked = cli(*command)
    assert (asked.status, asked.out) == (2, "")
    assert "--threshold" in asked.err
    assert rates(cli(*command, "--explore").json) == pytest.approx(
        selected.groupby(loans.sex).mean().to_dict()
    )


def test_a_model_trained_on_rows_is_trained_again_once_they_are_settled_to_be_persons():
    """The release divided rows, so its model has learnt from nearly everyone who is now held out."""
    random, person = np.random.default_rng(0), np.repeat(np.arange(150), 4)
    income = random.normal(size=150)[person]
    repaid = income + random.normal(size=150)[person] > 0
    source = Source(
        "t", pd.DataFrame({"person_id": person, "sex": person % 2, "income": income, "repaid": repaid})
    )
    stored = Settings(protected=("sex",), label="repaid", builtin=Builtin.LOGISTIC, features=("income",))
    by_row = analyse(source, replace(stored, confirm=("person_id",)))

    def opened(settings):
        return Project(Saved(settings=settings, from_version=2), source, {}, by_row.model).open()

    assert opened(by_row.settings).model is by_row.model
    analysis = opened(stored)
    assert analysis.settings.person == "person_id"
    assert {*analysis.audited_rows.frame.index} & {*by_row.training_rows.frame.index}
    assert not {*analysis.audited_rows.frame["person_id"]} & {*analysis.training_rows.frame["person_id"]}
    anew = analyse(source, stored).model.predict_proba(source.frame)
    assert analysis.model.predict_proba(source.frame) == pytest.approx(anew)
    assert by_row.model.predict_proba(source.frame) != pytest.approx(anew)
