"""A model file decides one way, whichever command, function or page reads it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import fairdash
from fairdash.analysis.attribute_use import attribute_use
from fairdash.analysis.project import project_bytes, read_project
from fairdash.analysis.search_log import AttributeUse
from fairdash.api.alternatives import with_rivals
from fairdash.api.opening import analysis_of
from fairdash.diagnosis.flipping import flip_groups
from fairdash.metrics.decisions import chances
from fairdash.mitigation.decider import Decider
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.reports.tables import decisions_table
from fairdash.settings import Reading
from fairdash.storage.models import load_upload

FIXTURES = Path(__file__).parents[1] / "fixtures"
LOANS = pd.read_csv(FIXTURES / "loans.csv")
RELEASED = pd.read_csv(FIXTURES / "loans-results.csv")
ROLES = {"protected": "sex", "label": "repaid", "adverse": False}
INPUTS = LOANS[["income", "debt"]]
FEMALE = (LOANS.sex == "female").to_numpy()
BY_SEX = ThresholdPolicy(((("female",), Rule((0.4,))), (("male",), Rule((0.6,)))))
LOTTERY = ThresholdPolicy(((("female",), Rule((0.3, 0.7), (0.25, 0.75))), (("male",), Rule((0.6,)))))


def by_sex(scores):
    return scores >= np.where(FEMALE, 0.4, 0.6)


def by_lot(scores):
    return np.where(FEMALE, 0.25 * (scores >= 0.3) + 0.75 * (scores >= 0.7), scores >= 0.6)


def made(kind):
    """An analysis that tries this kind of candidate, and each person's chance, worked out apart from it."""
    if kind.startswith("column"):
        analysis, scores = analysis_of(LOANS, score="score", threshold=0.5, **ROLES), LOANS.score.to_numpy()
    elif kind.startswith("estimator"):
        outcome = "no" if "for no" in kind else "yes"
        model = LogisticRegression().fit(INPUTS, LOANS.repaid)
        analysis = analysis_of(LOANS, model=model, positive=outcome, **ROLES)
        scores = model.predict_proba(INPUTS)[:, int(outcome == "yes")]
    elif kind.startswith("nameless"):
        model = LogisticRegression().fit(INPUTS.to_numpy(), (LOANS.repaid == "yes").astype(int))
        analysis = analysis_of(LOANS, model=model, feature=list(INPUTS), **ROLES)
        scores = model.predict_proba(INPUTS.to_numpy())[:, 1]
    else:
        name = kind.split()[0]
        analysis = analysis_of(LOANS, model=FIXTURES / f"{name}-v1-loans.fairdash", **ROLES)
        scores = RELEASED[f"{name} score"].to_numpy()
    if "by sex" in kind:
        return analysis.with_policy(BY_SEX), by_sex(scores)
    if "lottery" in kind:
        return analysis.with_policy(LOTTERY), by_lot(scores)
    if "nobody" in kind:
        return analysis.with_policy(ThresholdPolicy.single(np.inf)), scores > 1
    if "as it is" in kind:
        return analysis, scores > 0.5
    return analysis.with_policy(ThresholdPolicy.single(0.35)), scores >= 0.35


@dataclass
class File:
    kind: str
    path: Path
    expected: np.ndarray
    policy: Path | None = None

    @cached_property
    def drawn(self):
        return fairdash.score(LOANS, model=self.path).decision.tolist()


EXPORTED = (
    "column at 0.35",
    "column by sex",
    "column lottery",
    "column nobody",
    "estimator as it is",
    "estimator by sex",
    "estimator for no as it is",
    "estimator for no by sex",
    "nameless as it is",
    "nameless lottery",
    "built-in by sex",
    "network lottery",
    "corrected at 0.35",
    "corrected by sex",
    "refitted at 0.35",
)


@pytest.fixture(
    scope="module",
    params=[*EXPORTED, "built-in", "imported", "network", "corrected", "thresholded", "by-group"],
)
def file(request, tmp_path_factory):
    kind = request.param
    if kind == "by-group":
        expected = (LOANS.score >= np.where(FEMALE, 0.4, 0.55)).to_numpy(float)
        return File("released by sex", FIXTURES / "thresholded-v1-by-group.fairdash", expected)
    if kind not in EXPORTED:
        return File(
            kind, FIXTURES / f"{kind}-v1-loans.fairdash", RELEASED[f"{kind} decision"].to_numpy(float)
        )
    (analysis, expected), folder = made(kind), tmp_path_factory.mktemp("exported")
    Decider.of(analysis, analysis.current).save(folder / "model.fairdash")
    PolicyFile.of(analysis).save(folder / "policy.json")
    return File(kind, folder / "model.fairdash", expected.astype(float), folder / "policy.json")


@pytest.mark.slow
def test_python(file):
    scored = fairdash.score(LOANS, model=file.path)
    assert scored.get("chance", scored.decision).tolist() == file.expected.tolist()
    certain = np.isin(file.expected, (0, 1))
    assert scored.decision[certain].tolist() == file.expected[certain].tolist()
    model = fairdash.load_model(file.path)
    assert model.predict(LOANS).tolist() == file.drawn
    assert model.predict(LOANS[list(model.features)])[certain].tolist() == file.expected[certain].tolist()
    if file.policy:
        given = None if file.kind.startswith("column") else model
        assert fairdash.load_policy(file.policy).apply(LOANS, model=given).decision.tolist() == file.drawn


@pytest.mark.slow
def test_the_commands(file, cli, tmp_path):
    runs = [("score", "--model", file.path)]
    if file.policy:
        source = () if file.kind.startswith("column") else ("--model", file.path)
        runs.append(("apply", "--policy", file.policy, *source))
    draws = {(): file.drawn}
    if "lottery" in file.kind:
        draws["--id", "id"] = fairdash.score(LOANS, model=file.path, id="id").decision.tolist()
    for (command, *options), tied in product(runs, draws):
        output = tmp_path / f"{command}{len(tied)}.csv"
        ran = cli(command, FIXTURES / "loans.csv", *options, *tied, "--output", output)
        assert ran.status == 0, ran.err
        assert pd.read_csv(output).decision.tolist() == draws[tied]


@pytest.mark.slow
@pytest.mark.parametrize(("protected", "outcome"), [("sex", ("--label", "repaid")), ("race", ())])
def test_an_audit(file, protected, outcome, cli):
    options = ("--model", file.path, "--protected", protected, *outcome, "--beneficial", "--json")
    groups = cli("audit", FIXTURES / "loans.csv", *options).json["groups"]
    rates = pd.Series(file.expected).groupby(LOANS[protected]).mean()
    assert [group["selection_rate"]["value"] for group in groups] == pytest.approx(rates.tolist())


@pytest.mark.slow
def test_an_upload_as_a_rival_kept_in_a_project_and_downloaded_again(file, tmp_path):
    positive = "no" if "for no" in file.kind else "yes"
    analysis = analysis_of(LOANS, prediction="channel", selected="online", positive=positive, **ROLES)
    analysis = with_rivals(analysis, [load_upload(file.path.read_bytes(), "model.fairdash")])
    analysis = read_project(project_bytes(analysis), "project").open()
    tried = analysis.trying(analysis.pinned[0])
    assert chances(tried.scoring.all_rows, tried.policy).tolist() == file.expected.tolist()
    assert (
        decisions_table(tried)["chance" if "lottery" in file.kind else "decision"].sum()
        == file.expected.sum()
    )
    reads = attribute_use(analysis, tried.current) == AttributeUse.READS
    assert reads == ("by sex" in file.kind or "lottery" in file.kind)
    Decider.of(analysis, tried.current).save(tmp_path / "again.fairdash")
    assert fairdash.score(LOANS, model=tmp_path / "again.fairdash").decision.tolist() == file.drawn


def test_thresholds_by_group_show_in_a_flip_and_give_way_to_a_stated_one(tmp_path):
    path = FIXTURES / "thresholded-v1-by-group.fairdash"
    between = LOANS.score.between(0.4, 0.55, inclusive="left")
    assert flip_groups(analysis_of(LOANS, model=path, **ROLES)).changed.value == pytest.approx(between.mean())
    single = analysis_of(LOANS, model=path, threshold=0.7, **ROLES)
    assert attribute_use(single, single.baseline) == AttributeUse.NEITHER
    decided = Decider.of(single, single.baseline).decide(LOANS[["score"]])
    assert decided.decisions.tolist() == (LOANS.score >= 0.7).tolist()


def test_an_audit_for_the_other_outcome_turns_the_decisions_round():
    audit = fairdash.audit(LOANS, model=FIXTURES / "thresholded-v1-by-group.fairdash", positive="no", **ROLES)
    assert audit.overall["selection_rate"].hits == (LOANS.score < np.where(FEMALE, 0.4, 0.55)).sum()


def test_marks_recoded_scores_bands_and_joined_columns_travel_with_the_file(tmp_path):
    table = LOANS.drop(columns="sex").assign(is_f=FEMALE.astype(int), is_m=1 - FEMALE)
    table.loc[:39, "age"], table.loc[40:49, "score"] = -1, 7
    options = {"one_hot": {"is": ["is_f", "is_m"]}, "bins": {"age": [40]}, "recode": {"score": {"7": "1"}}}
    roles = ROLES | {"protected": ["is", "age"], "score": "score", "threshold": 0.5}
    analysis = analysis_of(table.replace({"age": {-1: np.nan}}), **roles, **options)
    cuts = {"under 40": 0.3, "40 and over": 0.5, None: 0.1}
    rules = tuple((key, Rule((cuts[key[1]] + 0.25 * (key[0] == "m"),))) for key in analysis.tally.keys)
    analysis = analysis.with_settings(reading=Reading(missing=("-1",)))
    tried = analysis.with_policy(ThresholdPolicy(rules))
    Decider.of(tried, tried.current).save(tmp_path / "m.fairdash")
    cut = np.select([table.age < 0, table.age < 40], [0.1, 0.3], 0.5) + 0.25 * ~FEMALE
    expected = (table.score >= cut).tolist()
    assert fairdash.score(table, model=tmp_path / "m.fairdash").decision.tolist() == expected
    assert PolicyFile.of(tried).apply(table).decision.tolist() == expected
    audit = fairdash.audit(table, model=tmp_path / "m.fairdash", protected="race", adverse=False)
    assert audit.overall["selection_rate"].hits == sum(expected)
