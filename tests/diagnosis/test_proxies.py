import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.data.dataset import prepare
from fairdash.data.demos import DEMOS
from fairdash.data.hiring import PROXY
from fairdash.diagnosis.features import find_proxies, reliance
from fairdash.diagnosis.proxies import rank_proxies, reveal_together
from fairdash.errors import InputError
from fairdash.mitigation.remedies.drop_one import plan_drop, refit
from fairdash.models.loading import as_model
from fairdash.reports.diagnosis_proxies import proxies_cautions
from fairdash.settings import Criterion, Settings

PARITY = Criterion.DEMOGRAPHIC_PARITY


def people(rows=6_000, seed=0):
    random = np.random.default_rng(seed)
    member, coin = random.random((2, rows)) < 0.5
    return pd.DataFrame(
        {
            "g": np.where(member, "a", "b"),
            "shifted": random.normal(size=rows) + member,
            "noise": random.normal(size=rows),
            "coin": coin,
            "other coin": coin != member,
            "name": [f"person {row}" for row in range(rows)],
        }
    )


@pytest.mark.slow
def test_the_hiring_demos_planted_proxy_ranks_first_and_carries_the_gap(hiring):
    found = find_proxies(hiring)
    first, *rest = found.features
    assert first.feature == PROXY
    assert first.reveals.low > 0.9
    assert all(role.reveals.low < 0.5 for role in rest)
    assert first.reliance.low > 0


def test_relationship_or_marital_status_ranks_first_for_sex_on_adult():
    ranked = rank_proxies(prepare(DEMOS["adult"].load(), DEMOS["adult"].settings))
    assert ranked[0].feature in ("relationship", "marital-status")


def test_the_auc_matches_theory_and_an_id_reveals_nothing():
    ranked = {p.feature: p.reveals for p in rank_proxies(prepare(people(), Settings(protected=("g",))))}
    assert ranked["shifted"].value == pytest.approx(norm.cdf(2**-0.5), abs=0.025)
    assert ranked["name"].value == pytest.approx(0.5, abs=0.015)
    assert ranked["noise"].value == pytest.approx(0.5, abs=0.035)


def test_features_that_reveal_nothing_alone_can_reveal_everything_together():
    data = prepare(people(), Settings(protected=("g",), features=("coin", "other coin")))
    assert rank_proxies(data)[0].reveals.value < 0.55
    assert reveal_together(data).value == pytest.approx(1)


def postcodes(spell, seed=0):
    random = np.random.default_rng(seed)
    code = random.integers(0, 300, 4_000)
    member = (random.random(300) < 0.5)[code] == (random.random(4_000) < 0.95)
    return pd.DataFrame(
        {
            "race": np.where(member, "a", "b"),
            "postcode": spell(10_000 + code),
            "income": random.normal(size=4_000) + 0.7 * member,
            "branch": spell(random.integers(0, 300, 4_000)),
        }
    )


@pytest.mark.parametrize(
    "spell", [np.asarray, lambda codes: np.char.add("P", codes.astype(str))], ids=["numbers", "text"]
)
def test_a_feature_with_hundreds_of_values_is_not_lumped(spell):
    data = prepare(postcodes(spell), Settings(protected=("race",)))
    ranked = rank_proxies(data)
    assert [proxy.feature for proxy in ranked] == ["postcode", "income", "branch"]
    assert [proxy.reveals.value for proxy in ranked[::2]] == pytest.approx([0.95, 0.5], abs=0.03)
    assert reveal_together(data).value > 0.94


@pytest.mark.slow
def test_hundreds_of_values_in_a_table_of_counts():
    frame = postcodes(np.asarray)[["race", "postcode"]].value_counts().reset_index()
    data = prepare(frame, Settings(protected=("race",), count="count"))
    assert (rank_proxies(data)[0].reveals.value, reveal_together(data).value) == pytest.approx(
        (0.95, 0.95), abs=0.025
    )


def test_counts_and_weights_reach_the_auc():
    # The feature matches the group for 80% of the people, which is then also the AUC. Weighted, for 50%.
    frame = pd.DataFrame({"g": list("aabb"), "x": list("pqpq"), "n": [8e3, 2e3, 2e3, 8e3], "w": [1, 4, 4, 1]})
    data = prepare(frame, Settings(protected=("g",), count="n", features=("x",)))
    assert rank_proxies(data)[0].reveals.value == pytest.approx(0.8, abs=0.015)
    assert reveal_together(data).value == pytest.approx(0.8, abs=0.015)
    weighted = prepare(frame, Settings(protected=("g",), count="n", weight="w"))
    assert rank_proxies(weighted)[0].reveals.value == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(("change", "message"), [({"g": "a"}, "two groups"), ({}, "no features")])
def test_what_is_lacking_is_named(change, message):
    frame = people(100).assign(**change)
    with pytest.raises(InputError, match=message):
        rank_proxies(prepare(frame, Settings(protected=("g",), features=None if change else ())))


def test_reliance_is_the_share_of_decisions_that_shuffling_changes(analysed):
    analysis = analysed(people(), lambda rows: (rows["noise"] > norm.ppf(0.8)).astype(float))
    found = reliance(analysis, ("noise", "shifted"))
    assert found["noise"].value == pytest.approx(2 * 0.2 * 0.8, abs=0.03)
    assert found["shifted"].value == 0


def test_a_model_that_reads_the_attribute_is_pointed_out(analysed):
    analysis = analysed(people(400), lambda rows: (rows["g"] == "a") * 1.0, features=("g", "noise"))
    found = find_proxies(analysis)
    assert [role.feature for role in found.features] == ["noise"]
    assert 'also given "g"' in proxies_cautions(found)[0]


def test_dropping_the_proxy_shows_what_the_analysis_without_it_would(hiring):
    result = refit(plan_drop(hiring, PROXY))
    effect = result.effect(hiring)
    assert effect.before.criteria == hiring.audit.criteria
    assert effect.after.criteria == hiring.with_settings(drop=("qualified", PROXY)).audit.criteria
    assert effect.changes.gaps[PARITY].word == "better"
    assert result.still_revealed.value == pytest.approx(0.5, abs=0.03)
    assert not result.stand_in


def test_the_users_own_model_is_the_one_refitted_without_the_feature():
    frame = people(600)[["g", "shifted", "noise"]].assign(y=lambda f: f.shifted + f.noise > 0.5)
    own = LogisticRegression(C=0.01).fit(frame[["shifted", "noise"]], frame.y)
    analysis = analyse(
        Source("people", frame, model=as_model(own)),
        Settings(protected=("g",), label="y", seen_in_training=False),
    )
    result, train, test = (
        refit(plan_drop(analysis, "shifted")),
        analysis.training_rows.frame,
        analysis.held_out_rows.frame,
    )
    expected = LogisticRegression(C=0.01).fit(train[["noise"]], train.y).predict_proba(test[["noise"]])[:, 1]
    assert not result.stand_in
    assert result.effect(analysis).new.audited_rows.scores == pytest.approx(expected, abs=2e-3)


def test_a_copy_of_the_attribute_is_the_top_proxy_of_a_score_column(analysed):
    frame = people(600)[["g", "shifted", "noise", "name"]].assign(
        ward=lambda f: f.g.map({"a": 1, "b": 2}), y=lambda f: f.shifted > 0.5, s=lambda f: f.shifted
    )
    analysis = analysed(frame, label="y", score="s", threshold=1.0)
    found = find_proxies(analysis)
    assert [one.feature for one in found.features] == ["ward", "shifted", "noise"]
    assert plan_drop(analysis, "ward").training_rows.features == ("shifted", "noise", "ward")
    assert plan_drop(analysis, "noise").training_rows.features == ("shifted", "noise")


def test_for_a_score_column_the_built_in_model_stands_in(analysed):
    frame = people(600)[["g", "shifted", "noise"]].assign(
        y=lambda f: f.shifted + np.random.default_rng(1).normal(0, 0.7, 600) > 0.5,
        s=lambda f: 100 * f.shifted,
    )
    analysis = analysed(frame, label="y", score="s", threshold=120.0)
    result = refit(plan_drop(analysis, "shifted"))
    effect, alone = result.effect(analysis), result.feature_effect(analysis)
    assert effect.before.policy.threshold == 120
    # The stand-in selects as many as the cut-off in use, and not as many as at 0.5.
    assert alone.before.overall["selection_rate"].value == pytest.approx((frame.s >= 120).mean(), abs=0.07)
    assert (frame.s >= 120).mean() < frame.y.mean() - 0.15
    assert alone.changes.accuracy.word == "worse"
    with pytest.raises(InputError, match="needs outcomes"):
        plan_drop(analysed(frame, score="s", threshold=120.0), "shifted")
    with pytest.raises(InputError, match="the only feature"):
        plan_drop(analysed(frame, label="y", score="s", threshold=120.0, drop=("noise",)), "shifted")
