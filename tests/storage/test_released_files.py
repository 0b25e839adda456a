"""The models, policies and other files that a release wrote give what they gave."""

import json

import pytest

import fairdash
from fairdash.language.words import WordLists
from fairdash.mitigation.decider import Decider


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("kind", ["built-in", "imported", "network", "corrected", "refitted", "thresholded"])
def test_a_model_scores_and_decides_as_it_did(kind, saved_again, fixtures, loans, released, tmp_path):
    path = fixtures / f"{kind}-v1-loans.fairdash"
    if saved_again:
        Decider.load(path).save(path := tmp_path / "again.fairdash")
    model = fairdash.load_model(path)
    scores = model.predict_proba(loans[list(model.features)])[:, 1]
    assert scores == pytest.approx(released[f"{kind} score"], abs=1e-6)
    # A refitted model has no threshold until it is exported with one.
    if kind != "refitted":
        assert fairdash.score(loans, model=path).decision.tolist() == released[f"{kind} decision"].tolist()


@pytest.mark.parametrize("indent", [None, 2])
def test_an_exported_model_keeps_its_thresholds_by_group(fixtures, loans, tmp_path, indent):
    document = json.loads((fixtures / "thresholded-v1-by-group.fairdash").read_bytes())
    (tmp_path / "model.fairdash").write_text(json.dumps(document, indent=indent))
    decided = fairdash.score(loans, model=tmp_path / "model.fairdash")
    assert decided.decision.tolist() == (loans.score >= loans.sex.map({"female": 0.4, "male": 0.55})).tolist()


@pytest.mark.parametrize("version", [1, 3])
def test_a_policy_draws_the_same_lottery(fixtures, loans, released, version):
    decided = fairdash.load_policy(fixtures / f"policy-v{version}-loans.json").apply(loans, id="id")
    chances = (loans.score >= 0.45) * loans.sex.map({"female": 1, "male": 0.75})
    assert decided.chance.tolist() == chances.tolist()
    assert decided.decision.tolist() == released["policy-v1-loans"].tolist()


def test_a_version_2_policy_leaves_the_decisions_to_its_model(fixtures, loans, released):
    policy = fairdash.load_policy(fixtures / "policy-v2-loans.json")
    decided = policy.apply(loans, model=fixtures / "imported-v1-loans.fairdash")
    assert policy.own
    assert decided.decision.tolist() == released["imported decision"].tolist()


def test_a_report_keeps_its_keys_and_the_hash_of_its_table(fixtures, loans, tmp_path):
    roles = {"protected": "sex", "label": "repaid", "positive": "yes", "score": "score", "threshold": 0.5}
    fairdash.report(loans, kind="impact", **roles).save(tmp_path / "report.json")
    then, now = (
        json.loads(path.read_bytes())
        for path in (fixtures / "report-v1-loans.json", tmp_path / "report.json")
    )
    assert then.keys() <= now.keys()
    assert then["record"].keys() <= now["record"].keys()
    assert then["results"].keys() <= now["results"].keys()
    assert then["record"]["data_hash"] == now["record"]["data_hash"]


def test_word_lists_open_whole(fixtures):
    content = (fixtures / "word-lists-v1.json").read_bytes()
    assert json.loads(WordLists.from_json(content).to_json()) == json.loads(content)
