import json
from dataclasses import replace

import numpy as np
import pytest
from fairlearn.metrics import demographic_parity_difference
from sklearn.linear_model import LogisticRegression

from fairdash.analysis.analysis import analyse
from fairdash.analysis.search_log import Method
from fairdash.analysis.source import Source
from fairdash.goal import Aim, Goal
from fairdash.metrics.paired import Change, Word
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.remedies.retraining import RetrainingInput, model_features, retrain
from fairdash.mitigation.remedies.retraining_result import Retraining
from fairdash.models.loading import as_model
from fairdash.reports import retrain as words
from fairdash.reports.comparison import worsened_sentence
from fairdash.settings import Criterion
from fairdash.storage.models import model_to_bytes

pytestmark = pytest.mark.slow

PARITY = Criterion.DEMOGRAPHIC_PARITY
BRIEF = Recipe(strengths=(3,), steps=100, threshold=0.5)


def retrained(analysis, features=None):
    return Retraining.of_run(
        retrain(RetrainingInput.of(analysis, features), Goal(Aim(PARITY), same_rate=True), BRIEF), analysis
    )


def test_the_reported_gaps_are_those_of_the_models_on_the_held_out_people(analysis, result):
    test, gaps = analysis.held_out_rows, []
    audits = result.effect.before, result.against_plain.before, result.effect.after
    models = analysis.model, result.plain.checkpoint.network, result.trial.checkpoint.network
    for model, audit in zip(models, audits, strict=True):
        decisions = model.predict_proba(test.frame)[:, 1] >= (model.threshold or 0.5)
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
    assert [other.needs_attribute for other in others.values()] == [False, False, False, False, True, False]
    assert others[Method.PROXIES_DROPPED].effect.candidate.name == 'Your model refitted, without "district"'
    gaps = {method: other.effect.after.criteria[PARITY].gap for method, other in others.items()}
    assert gaps.pop(Method.OWN) > 0.35
    assert gaps.pop(Method.SINGLE_CUT_OFF) > 0.15
    assert max(gaps.values()) < 0.15
    assert all(other.effect.new.held_out for other in others.values())


def test_it_says_when_a_simpler_method_wins_but_not_for_one_that_is_merely_accurate(result):
    assert Method.OWN not in [other.method for other in result.winners]
    beaten = replace(result)
    effect = beaten.methods[4].effect
    vars(effect)["changes"] = replace(effect.changes, accuracy=Change(0.02, 0.01, 0.03, Word.BETTER))
    caution = next(text for text in words.cautions(beaten) if text.startswith("A simpler method does better"))
    assert "“Thresholds by group for demographic parity” (reads group), which finds" in caution


def test_the_before_and_after_stay_once_the_network_is_adopted(analysis, result):
    adopted = replace(result, analysis=analysis.adopting(result.network))
    assert adopted.out_of_date is None
    assert adopted.network_effect.before.groups == result.network_effect.before.groups
    was, now = (100 * audit.criteria[PARITY].gap for audit in (result.effect.before, result.effect.after))
    assert (
        f"now the system in use. The gap in demographic parity goes from {was:.1f} points to {now:.1f}"
        in (words.headline(adopted))
    )


def test_it_says_what_grew_worse(result):
    # From the best network, the one with no adversary widens the gap.
    backwards = result.comparison.between(1 + result.picked, 1)
    assert "What grew worse: the demographic parity gap, from" in worsened_sentence(backwards)


@pytest.mark.parametrize("health", [Health.COLLAPSED, Health.DIVERGED])
def test_an_unsound_network_is_never_a_success(result, health):
    trials = result.plain, replace(result.trial, health=health)
    failed = replace(result, run=replace(result.run, trials=trials), picked=1)
    assert health in words.headline(failed)
    assert not failed.met
    assert not words.plain_table(failed).iloc[:3, 2:].stack().str.contains("better|holds").any()


def test_the_held_out_rows_play_no_part_and_a_gain_that_vanishes_on_them_is_said_to(loans, settings):
    # In this test file the district says nothing about the group, so there is no gap to close.
    train, test = loans[:5_000], loans[5_000:]
    shuffled = test.assign(group=np.random.default_rng(0).permutation(test["group"]))
    real, unrelated = (
        retrained(analyse(Source("loans", train, part), settings)) for part in (test, shuffled)
    )
    assert model_to_bytes(real.network.model) == model_to_bytes(unrelated.network.model)
    assert real.effect.changes.gaps[PARITY].word == "better"
    assert unrelated.effect.changes.gaps[PARITY].word == "no clear change"


def test_a_score_column_is_the_baseline_and_never_a_feature(loans, settings):
    frame = loans.assign(points=(600 + 50 * loans["skill"]).mask(loans.index % 10 == 0))
    analysis = analyse(Source("loans", frame), replace(settings, score="points", threshold=610.0))
    result = retrained(analysis)
    own, document = result.effect.before, result.to_dict()
    assert result.network.model.features == ("skill", "district")
    assert (result.methods[0].needs_attribute, document["baseline"]["threshold"]) == (None, 610)
    assert (
        own.people
        == frame["points"][analysis.held_out_rows.frame.index].count()
        == document["after"]["people"]
    )
    assert "who have a score" in " ".join(words.cautions(result))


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
    assert words.methods_table(result)["Uses the attribute"][:2].tolist() == ["no", "reads it"]
    assert model_features(analysis) == ("skill",)
    assert not words.feature_cautions(retrained(analysis, ("skill",)))


def test_verdicts_follow_the_tolerance_and_the_result_is_json(analysis, result):
    assert result.against_plain.before.criteria[PARITY].verdict == "fails"
    tolerant = replace(result, analysis=analysis.with_settings(tolerance=0.9))
    document = json.loads(json.dumps(tolerant.to_dict(), allow_nan=False))
    assert document["before"]["criteria"]["demographic_parity"]["verdict"] == "holds"


def test_scores_for_the_test_file_alone_still_give_the_volume_and_the_gap_to_beat(loans, settings):
    scored = loans[5_000:].assign(points=lambda t: t["skill"] - 1.5 * (t["district"] == "south"))
    stated = replace(settings, builtin=None, score="points", threshold=0.05)
    result = retrained(analyse(Source("loans", loans[:5_000], scored), stated))
    assert result.improves
    assert result.effect.after.overall["selection_rate"].value == pytest.approx(
        (scored.points >= 0.05).mean(), abs=0.03
    )
    even = scored.assign(points=scored["skill"])
    assert not retrained(analyse(Source("loans", loans[:5_000], even), stated)).improves
