"""Until a threshold is set, every figure and file rests on what the model's `predict` says."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.tree import DecisionTreeClassifier

import fairdash
from fairdash.analysis.analysis import analyse
from fairdash.analysis.comparison import effect_of
from fairdash.analysis.project import project_bytes, read_project
from fairdash.analysis.regrouping import audit_by
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.diagnosis.person import edited, person_at
from fairdash.errors import InputError
from fairdash.metrics.cautions import warnings_of
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.models.loading import as_model
from fairdash.policy import ThresholdPolicy
from fairdash.reports.tables import decisions_table
from fairdash.settings import Settings
from fairdash.storage.models import model_to_bytes

RANDOM = np.random.default_rng(0)
ROWS = 400
GROUP = RANDOM.choice(["a", "b"], ROWS)
FEATURES = pd.DataFrame(
    {"test": RANDOM.integers(0, 12, ROWS) + 2 * (GROUP == "a"), "years": RANDOM.integers(0, 9, ROWS)}
)
MERIT = FEATURES["test"] + RANDOM.normal(0, 4, ROWS)
TWO, THREE = (
    np.where(MERIT > 6, "hire", "reject"),
    np.array(["reject", "wait", "hire"])[np.digitize(MERIT, [4, 9])],
)
MODELS = {
    "ties": (DecisionTreeClassifier(random_state=0), TWO, "reject"),
    "stored threshold": (FixedThresholdClassifier(LogisticRegression(), threshold=0.7), TWO, "reject"),
    "three classes": (LogisticRegression(), THREE, "wait"),
}


class Case:
    def __init__(self, kind):
        estimator, outcomes, self.positive = MODELS[kind]
        self.estimator = estimator.fit(FEATURES, outcomes)
        self.table = FEATURES.assign(g=GROUP, y=outcomes)
        self.selected = estimator.predict(FEATURES) == self.positive
        self.scores = estimator.predict_proba(FEATURES)[:, list(estimator.classes_).index(self.positive)]
        self.settings = Settings(protected=("g",), label="y", positive=(self.positive,), adverse=False)
        self.analysis = analyse(Source("people", self.table, model=as_model(estimator)), self.settings)
        self.rates = [self.selected[group == GROUP].mean() for group in "ab"]
        assert (self.selected != (self.scores >= 0.5)).sum() > 10


@pytest.fixture(scope="module", params=MODELS)
def case(request):
    return Case(request.param)


def rates(audit):
    return pytest.approx([group.rates["selection_rate"].value for group in audit.groups])


@pytest.mark.slow
def test_the_audit_its_views_and_the_download(case):
    analysis = case.analysis
    assert rates(analysis.audit) == rates(audit_by(analysis, ["g"])).expected == case.rates
    assert decisions_table(analysis)["decision"].tolist() == case.selected.tolist()
    for row in np.flatnonzero(case.selected != (case.scores >= 0.5))[:3]:
        assert (
            person_at(analysis, row).result.chance == edited(analysis, row, {}).chance == case.selected[row]
        )


def test_a_threshold_takes_over_and_gains_count_from_the_models_decisions(case):
    analysis, reached = case.analysis, case.scores >= 0.5
    assert rates(analysis.with_settings(threshold=0.5).audit) == [
        reached[group == GROUP].mean() for group in "ab"
    ]
    tried = analysis.with_policy(ThresholdPolicy.single(0.5))
    effect = effect_of(tried, tried.current)
    assert (effect.gained, effect.lost) == (
        (reached & ~case.selected).sum(),
        (case.selected & ~reached).sum(),
    )
    adopted = tried.adopting(tried.current)
    back = adopted.adopting(adopted.pinned[0])
    assert (back.settings.threshold, rates(back.audit)) == (None, case.rates)


def test_without_outcomes_unchanged_means_the_models_decisions(case):
    analysis = analyse(case.analysis.source, replace(case.settings, label=None, drop=("y",)))
    effect = effect_of(analysis, analysis.rethresholded(ThresholdPolicy.single(0.5)))
    same = 100 * (case.selected == (case.scores >= 0.5)).mean()
    assert (effect.values[1], effect.measure.value(effect.after.tally, effect.after.policy)) == pytest.approx(
        (same, same)
    )


def test_a_reopened_project(case):
    pinned = case.analysis.pinning(case.analysis.baseline).with_settings(threshold=0.5)
    reopened = read_project(project_bytes(pinned), "p", confirmed=True).open()
    assert rates(reopened.trying(reopened.pinned[0]).audit) == case.rates


@pytest.mark.slow
def test_the_commands_and_the_exported_policy(case, cli, tmp_path):
    data, model, policy, output = (tmp_path / name for name in ("d.csv", "m.skops", "p.json", "o.csv"))
    case.table.to_csv(data, index=False)
    skops.io.dump(case.estimator, model)
    PolicyFile.of(case.analysis).save(policy)
    given = (data, "--model", model, "--trust")
    audit = ("audit", *given, "--protected", "g", "--label", "y", "--positive", case.positive, "--beneficial")
    found = cli(*audit, "--json").json
    assert [group["selection_rate"]["value"] for group in found["groups"]] == pytest.approx(case.rates)
    assert (
        found["threshold"] is None or (case.scores >= found["threshold"]).tolist() == case.selected.tolist()
    )
    assert "The model's own decisions" in cli(*audit).out
    for command, option in (("apply", ("--policy", policy)), ("score", ("--positive", case.positive))):
        assert cli(command, *given, *option, "--output", output).status == 0
        assert pd.read_csv(output)["decision"].tolist() == case.selected.tolist()
        output.unlink()


def test_each_kind_in_plain_words():
    ties, stored, three = map(Case, MODELS)
    assert ties.analysis.policy.text == "The model's own decisions (threshold above 0.5)"
    assert stored.analysis.policy.text == "The model's own decisions (threshold 0.7)"
    assert three.analysis.policy.text == "The model's own decisions"
    differing = (three.selected != (three.scores >= 0.5)).sum()
    assert any(
        f"decide otherwise for {differing} people" in note for note in warnings_of(three.analysis.audit)
    )
    with pytest.raises(InputError, match="Give that model"):
        PolicyFile.of(three.analysis).apply(three.table.assign(s=three.scores), score="s")


def test_a_built_in_model_of_three_classes_selects_the_likeliest_and_scores_from_its_file(cli, tmp_path):
    table = FEATURES.assign(g=GROUP, y=THREE)
    analysis = analyse(
        Source("people", table),
        Settings(protected=("g",), label="y", positive=("wait",), builtin=Builtin.BOOSTING, adverse=False),
    )
    likeliest = analysis.model.predict_proba(table).argmax(axis=1) == analysis.model.classes.index("wait")
    assert (
        analysis.audit.overall["selection_rate"].value == likeliest[analysis.held_out_rows.frame.index].mean()
    )
    (tmp_path / "m.fairdash").write_bytes(model_to_bytes(analysis.model))
    table.to_csv(tmp_path / "d.csv", index=False)
    cli("score", tmp_path / "d.csv", "--model", tmp_path / "m.fairdash", "--output", tmp_path / "o.csv")
    assert pd.read_csv(tmp_path / "o.csv")["decision"].tolist() == likeliest.tolist()


class Referring(LogisticRegression):
    def predict(self, rows):
        return np.where(rows["years"] == 0, "refer", super().predict(rows))


def test_decisions_that_cannot_be_read_get_no_verdict():
    options = {"model": Referring().fit(FEATURES, TWO), "protected": "g", "positive": "hire"}
    with pytest.raises(
        InputError, match=f"For {(FEATURES['years'] == 0).sum()} people .* none of its classes"
    ):
        fairdash.audit(FEATURES.assign(g=GROUP), **options)
    assert fairdash.audit(FEATURES.assign(g=GROUP), threshold=0.5, **options).people == ROWS


def test_a_version_2_policy_file_opens(fixtures):
    policy, ties = fairdash.load_policy(fixtures / "policy-v2.json"), Case("ties")
    assert policy.apply(ties.table, model=ties.estimator)["decision"].tolist() == ties.selected.tolist()


@pytest.mark.parametrize(
    "page", ["overview", "metrics", "thresholds", "causes", "subgroups", "person", "compare", "report"]
)
def test_every_page_draws_them_without_a_long_number(case, page, render):
    app = render(page, case.analysis)
    shown = [each.value for each in (*app.markdown, *app.caption)] + [
        each.proto.body for each in app.get("html")
    ]
    assert not app.exception
    assert not re.search(r"0\.500000000", " ".join(shown))
