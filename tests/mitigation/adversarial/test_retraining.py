import json
from dataclasses import replace

import numpy as np
import pytest
from fairlearn.metrics import demographic_parity_difference
from sklearn.linear_model import LogisticRegression

from fairdash.analysis.analysis import analyse
from fairdash.analysis.search_log import Method
from fairdash.analysis.source import Source
from fairdash.metrics.paired import Change, Word
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.remedies.retraining import Task, model_features, retrain
from fairdash.mitigation.remedies.retraining_result import Retraining
from fairdash.models.loading import as_model
from fairdash.reports import retrain as words
from fairdash.settings import Criterion
from fairdash.storage.models import model_to_bytes

PARITY = Criterion.DEMOGRAPHIC_PARITY
BRIEF = Recipe(strengths=(3,), steps=100, threshold=0.5)


def retrained(analysis, features=None):
    return Retraining.of(retrain(Task.of(analysis, features), BRIEF), analysis)


def test_the_reported_gaps_are_those_of_the_models_on_the_held_out_people(analysis, result):
    test, gaps = analysis.test, []
    audits = result.effect.before, result.against_plain.before, result.effect.after
    models = analysis.model, result.plain.checkpoint.network, result.trial.checkpoint.network
    for model, audit in zip(models, audits, strict=True):
        decisions = model.predict_proba(test.frame)[:, 1] >= 0.5
        gaps.append(
            demographic_parity_difference(test.labels, decisions, sensitive_features=test.frame["group"])
        )
        assert audit.criteria[PARITY].gap == pytest.approx(gaps[-1])
    assert (result.plain.checkpoint.strength, result.trial.checkpoint.strength) == (0, 3)
    assert min(gaps[:2]) > 0.2 > 0.05 > gaps[2]
    assert result.effect.after.overall["accuracy"].value > 0.7
    assert result.trial.leakage.linear.value < 0.6 < 0.9 < result.plain.leakage.linear.value
    assert f"from {100 * gaps[0]:.1f} points to {100 * gaps[2]:.1f} points (better)" in words.headline(result)
    assert f"from {100 * gaps[1]:.1f} points to" in words.plain_sentence(result)


def test_the_simpler_methods_are_fitted_and_say_what_they_need(result):
    others = {other.method: other for other in result.methods}
    assert [other.needs_attribute for other in others.values()] == [False, False, False, False, True]
    assert others[Method.PROXIES_DROPPED].effect.candidate.name == 'Without "district"'
    gaps = {method: other.effect.after.criteria[PARITY].gap for method, other in others.items()}
    assert gaps.pop(Method.OWN) > 0.35
    assert max(gaps.values()) < 0.15
    assert all(other.effect.new.held_out for other in others.values())


def test_it_says_when_a_simpler_method_wins_but_not_for_one_that_is_merely_accurate(result):
    assert Method.OWN not in [other.method for other in result.winners]
    beaten = replace(result)
    effect = beaten.methods[4].effect
    vars(effect)["changes"] = replace(effect.changes, accuracy=Change(0.02, 0.01, 0.03, Word.BETTER))
    caution = next(text for text in words.cautions(beaten) if text.startswith("A simpler method does better"))
    assert "optimized thresholds" in caution
    assert "reads the protected attribute" in caution


def test_it_says_what_grew_worse(analysis, result):
    worse = replace(result, analysis=analysis.adopting(result.candidate), picked=0)
    assert "(worse)" in words.headline(worse)
    assert "the demographic parity gap, from" in words.cautions(worse)[0]


@pytest.mark.parametrize("health", [Health.COLLAPSED, Health.DIVERGED])
def test_an_unsound_network_is_never_a_success(result, health):
    trials = result.plain, replace(result.trial, health=health)
    failed = replace(result, run=replace(result.run, trials=trials), picked=1)
    assert health in words.headline(failed)
    assert not failed.within_allowed_gap
    assert not words.plain_table(failed).iloc[:-1, 2:].stack().str.contains("better|holds").any()


def test_the_held_out_rows_play_no_part_and_a_gain_that_vanishes_on_them_is_said_to(loans, settings):
    # In this test file the district says nothing about the group, so there is no gap to close.
    train, test = loans[:5_000], loans[5_000:]
    shuffled = test.assign(group=np.random.default_rng(0).permutation(test["group"]))
    real, unrelated = (
        retrained(analyse(Source("loans", train, part), settings)) for part in (test, shuffled)
    )
    assert model_to_bytes(real.candidate.model) == model_to_bytes(unrelated.candidate.model)
    assert real.effect.changes.gaps[PARITY].word == "better"
    assert unrelated.effect.changes.gaps[PARITY].word == "no clear change"


def test_a_score_column_is_the_baseline_and_never_a_feature(loans, settings):
    frame = loans.assign(points=(600 + 50 * loans["skill"]).mask(loans.index % 10 == 0))
    analysis = analyse(Source("loans", frame), replace(settings, score="points", threshold=610.0))
    result = retrained(analysis)
    own, document = result.effect.before, result.to_dict()
    assert result.candidate.model.features == ("skill", "district")
    assert (result.methods[0].needs_attribute, document["baseline"]["threshold"]) == (None, 610)
    assert own.people == frame["points"][analysis.test.frame.index].count() < document["after"]["people"]
    assert "has no score for" in words.methods_notes(result)[0]


def test_a_leak_and_a_restated_attribute_are_withheld_and_named_features_get_cautions(loans, settings):
    frame = loans.head(2_000).assign(
        second=lambda t: t["group"] != "=a", closed=lambda t: t["repaid"] == "no"
    )
    model = as_model(LogisticRegression().fit(frame[["skill"]], frame["repaid"]))
    analysis = analyse(Source("loans", frame, model=model), settings)
    assert retrained(analysis).run.features == ("skill", "district")
    analysis = analysis.with_settings(confirm=("second",))
    restated, more = words.cautions(result := retrained(analysis, ("skill", "district", "second")))[:2]
    assert 'reads the protected attribute, through "second"' in restated
    assert 'also learned from "district" and "second"' in more
    assert words.methods_table(result)["Attribute"][0] == "reads"
    assert model_features(analysis) == ("skill",)
    assert not words.feature_cautions(retrained(analysis, ("skill",)))


def test_verdicts_follow_the_tolerance_and_the_result_is_json(analysis, result):
    assert result.against_plain.before.criteria[PARITY].verdict == "fails"
    tolerant = replace(result, analysis=analysis.with_settings(tolerance=0.9))
    document = json.loads(json.dumps(tolerant.to_dict(), allow_nan=False))
    assert document["before"]["criteria"]["demographic_parity"]["verdict"] == "holds"
