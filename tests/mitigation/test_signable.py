"""Remedies that someone could sign: the same volume, the true price, and no harm."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import fairdash
from fairdash.mitigation.remedies import new_models

RACES = ("black", "asian", "white")
LOANS = {"protected": "race", "label": "high_priced", "adverse": True, "threshold": 0.2}
FEATURES = ["income", "skill", "area"]
PEOPLE = {"protected": "group", "label": "repaid", "criterion": "demographic_parity"}


@pytest.fixture(scope="module")
def mortgages(shared):
    """20,000 real loans, a model of other loans, and its scores."""
    frame = pd.read_csv(shared / "hmda" / "hmda_train_preprocessed.zip")
    frame = frame[frame[list(RACES)].sum(axis=1) == 1].sample(50_000, random_state=0)
    features = frame.loc[:, "term_360":"debt_to_income_ratio_std"]
    model = HistGradientBoostingClassifier(max_iter=40, random_state=0)
    model.fit(features[20_000:], frame["high_priced"][20_000:])
    loans = features.assign(race=frame[list(RACES)].idxmax(axis=1), high_priced=frame["high_priced"])[:20_000]
    return loans.reset_index(drop=True), model, model.predict_proba(features[:20_000])[:, 1]


def people(size, lag, seed=0):
    """Synthetic. Group b lives in other areas, and has less income by `lag`."""
    random = np.random.default_rng(seed)
    second = random.random(size) < 0.3
    income, skill, area = (random.normal(mean * second) for mean in (-lag, 0, 1.5))
    repaid = random.random(size) < 1 / (1 + np.exp(-income - skill))
    return pd.DataFrame(
        {
            "group": np.where(second, "b", "a"),
            "income": income,
            "skill": skill,
            "area": area,
            "repaid": repaid,
        }
    )


def fitted(lag, features=FEATURES):
    others = people(20_000, lag, seed=99)
    return LogisticRegression().fit(others[features], others.repaid)


@pytest.fixture
def no_network(monkeypatch):
    def refuse(*_, **__):
        raise fairdash.InputError("left out of this test")

    monkeypatch.setattr(new_models, "sweep", refuse)


@pytest.mark.slow
def test_the_parity_preset_refers_as_many_loans_and_says_how_many_it_misses(mortgages):
    loans, _, scores = mortgages
    table = loans[["race", "high_priced"]].assign(risk=scores)
    result = fairdash.optimize(table, criterion="demographic_parity", score="risk", holdout=0, **LOANS)
    before, after, priced = scores >= 0.2, result.policy.apply(table).decision == 1, table.high_priced == 1
    assert 0.15 < before.mean() < 0.25
    assert after.sum() == pytest.approx(before.sum(), rel=0.001)
    assert np.ptp(after.groupby(table.race).mean()) <= 0.025 + 1e-9
    text = " ".join(part.text for part in result.blocks() if hasattr(part, "text"))
    assert f"finds {100 * after[priced].mean():.0f} of every 100" in text
    assert f"where today's finds {100 * before[priced].mean():.0f}" in text
    change = result.to_dict()["change"]
    assert change["selected"] == {"before": before.sum(), "after": after.sum()}
    assert change["auc"]["after"]["value"] == pytest.approx(roc_auc_score(priced, scores))
    assert change["attribute_use"] == "reads"
    single = result.to_dict()["single_cut_off"]
    assert (
        single["change"]["selected"]["after"] == (scores >= single["after"]["threshold"]).sum() < before.sum()
    )


@pytest.mark.slow
@pytest.mark.parametrize("freed", [{"any_rate": True}, {"cost_ratio": 1}])
def test_a_freed_volume_gives_the_most_accurate_thresholds(mortgages, freed):
    loans, _, scores = mortgages
    table = loans[["race", "high_priced"]].assign(risk=scores)
    result = fairdash.optimize(table, criterion="demographic_parity", score="risk", **LOANS, **freed)
    assert result.policy.apply(table).decision.mean() < 0.02
    assert "fewer). Accuracy goes from" in " ".join(
        part.text for part in result.blocks() if hasattr(part, "text")
    )


@pytest.mark.slow
def test_a_search_refers_as_many_loans_keeps_what_it_is_told_to_and_gives_the_price(mortgages, no_network):
    loans, model, scores = mortgages
    keep = [name for name in loans if name.endswith("_std")]
    found = fairdash.alternatives(
        loans, model=model, criterion="four_fifths", max_gap=0.1, keep=keep, **LOANS
    )
    assert not found.kept
    for one in found.to_dict()["alternatives"]:
        assert not any(name in one["name"] for name in keep)
    assert any(one["method"] == "features_dropped" for one in found.to_dict()["alternatives"])
    assert found.score(loans).decision.sum() == pytest.approx((scores >= 0.2).sum(), rel=0.02)
    was, now = (100 * audit.overall["true_positive_rate"].value for audit in (found.before, found.after))
    headline, *rest = found.blocks()
    assert (
        f"finds {now:.0f} of every 100 people who are marked “high priced”, where today's finds {was:.0f}"
        in headline.text
    )
    assert "(infers race)" in headline.text
    text = " ".join(part.text for part in rest if hasattr(part, "text"))
    assert 'The best that neither reads nor infers "race" is “Your model refitted' in text
    assert "the simplest remedy moves the single cut-off" in text


@pytest.mark.slow
def test_alternatives_to_a_model_that_memorized_its_people_keep_its_volume_on_new_ones(no_network):
    table, new = people(4_000, 1), people(20_000, 1, seed=1)
    forest = RandomForestClassifier(25, min_samples_leaf=3, random_state=0).fit(table[FEATURES], table.repaid)
    found = fairdash.alternatives(table, test=new, model=forest, threshold=0.8, allow="infers", **PEOPLE)
    today = (forest.predict_proba(new[FEATURES])[:, 1] >= 0.8).mean()
    assert not found.kept
    # Two standard errors of a share of 4,000.
    assert found.score(new).decision.mean() == pytest.approx(
        today, abs=2 * (today * (1 - today) / 4_000) ** 0.5
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_on_500_rows_a_model_with_next_to_no_gap_is_kept(no_network, seed):
    table, model = people(500, 0.02, seed), fitted(0.02, ["income", "skill"])
    found = fairdash.alternatives(table, model=model, allow="infers", **PEOPLE)
    assert (found.kept, found.chosen) == (True, "LogisticRegression")
    assert repr(found).startswith("<AlternativesResult: The system in use stays")


@pytest.mark.slow
def test_a_retrain_that_cannot_improve_hands_back_the_system_in_use(tmp_path):
    table, model = people(500, 0.02, seed=1), fitted(0.02)
    result = fairdash.retrain(table, model=model, strength=2, steps=100, **PEOPLE)
    result.write(tmp_path)
    assert result.kept
    assert "too few people to improve on it" in repr(result)
    assert result.after.groups == result.baseline.groups
    new = people(1_000, 0.02, seed=2)
    decided = fairdash.score(new, model=tmp_path / "model.fairdash").decision
    assert decided.tolist() == model.predict(new[FEATURES]).tolist()
    assert json.loads((tmp_path / "result.json").read_text())["network"] != result.after.to_dict()


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [("--any-rate", "--threshold", 0.02), ("--drop", "income", "--drop", "skill")]
)
def test_a_collapsed_retrain_exits_2_and_writes_nothing(cli, tmp_path, options):
    # A threshold that nearly everyone passes; or a lone feature that is the same for everyone but one.
    people(1_500, 1).assign(area=lambda t: (t.index == 0) * 1.0, old=lambda t: t.skill > 0).to_csv(
        tmp_path / "t.csv", index=False
    )
    system = (
        ("--builtin", "logistic", "--drop", "old") if "--any-rate" in options else ("--prediction", "old")
    )
    aim = ("--criterion", "demographic_parity", "--strength", 1, "--steps", 60, "--output", tmp_path / "out")
    ran = cli(
        "retrain", tmp_path / "t.csv", "--protected", "group", "--label", "repaid", *system, *options, *aim
    )
    assert (ran.status, ran.out) == (2, "")
    assert "collapsed" in ran.err
    assert not (tmp_path / "out").exists()
