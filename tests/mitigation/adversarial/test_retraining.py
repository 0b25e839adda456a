import json
from dataclasses import replace

import numpy as np
import pytest
from fairlearn.metrics import demographic_parity_difference

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.retraining import retrain
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.adversarial.task import Task
from fairdash.mitigation.baselines import Method
from fairdash.mitigation.comparison import Change, Word
from fairdash.models.network import dump_network
from fairdash.reports import retrain as words
from fairdash.settings import Criterion

PARITY = Criterion.DEMOGRAPHIC_PARITY
BRIEF = Recipe(strengths=(3,), steps=100, threshold=0.5)


def test_the_reported_gaps_are_those_of_the_networks_on_the_held_out_people(analysis, result):
    test, gaps = analysis.test, []
    for trial in (result.before, result.after):
        decisions = trial.candidate.network.predict_proba(test.frame)[:, 1] >= 0.5
        gaps.append(
            demographic_parity_difference(test.labels, decisions, sensitive_features=test.frame["group"])
        )
        assert trial.audit.criteria[PARITY].gap == pytest.approx(gaps[-1])
    assert (result.before.candidate.strength, result.after.candidate.strength) == (0, 3)
    assert gaps[0] > 0.2
    assert gaps[1] < 0.05
    assert result.after.audit.overall["accuracy"].value > 0.7
    assert result.after.leakage.linear.value < 0.6 < 0.9 < result.before.leakage.linear.value
    assert f"fell from {100 * gaps[0]:.1f} to {100 * gaps[1]:.1f} points" in words.headline(result)


def test_the_simpler_methods_are_fitted_and_say_what_they_need(result):
    others = {other.method: other for other in result.alternatives}
    assert [other.needs_attribute for other in others.values()] == [False, False, False, True]
    assert others[Method.DROPPED].detail == 'Logistic regression without "district"'
    gaps = {method: other.audit.criteria[PARITY].gap for method, other in others.items()}
    assert gaps.pop(Method.OWN) > 0.35
    assert max(gaps.values()) < 0.15


def test_it_says_when_a_simpler_method_wins_but_not_for_one_that_is_merely_accurate(result):
    assert Method.OWN not in [other.method for other in result.winners]
    rivals = list(result.after.rivals)
    rivals[3] = replace(rivals[3], accuracy=Change(0.02, 0.01, 0.03, Word.BETTER))
    beaten = replace(result, trials=(result.before, replace(result.after, rivals=tuple(rivals))), picked=1)
    caution = next(text for text in words.cautions(beaten) if text.startswith("A simpler method does better"))
    assert "optimized thresholds" in caution
    assert "needs the protected attribute" in caution


def test_it_says_what_grew_worse(result):
    swapped = replace(result.after.change, gaps=dict.fromkeys(Criterion, Change(0.2, 0.1, 0.3, Word.WORSE)))
    worse = replace(result, trials=(result.before, replace(result.after, change=swapped)), picked=1)
    assert "grew worse" in words.headline(worse)
    assert "the equal opportunity gap, from" in words.cautions(worse)[0]


@pytest.mark.parametrize("health", [Health.COLLAPSED, Health.DIVERGED])
def test_an_unsound_network_is_never_a_success(result, health):
    failed = replace(result, trials=(result.before, replace(result.after, health=health)), picked=1)
    assert health in words.headline(failed)
    assert not failed.within_allowed_gap
    assert (
        not words.before_after_table(failed)[["After", "Result"]].stack().str.contains("better|holds").any()
    )


def test_the_held_out_rows_play_no_part_and_a_gain_that_vanishes_on_them_is_said_to(loans, settings):
    # In this test file the district says nothing about the group, so there is no gap to close.
    train, test = loans[:5_000], loans[5_000:]
    shuffled = test.assign(group=np.random.default_rng(0).permutation(test["group"]))
    real, unrelated = (
        retrain(Task.of(analyse(Source("loans", train, part), settings)), BRIEF) for part in (test, shuffled)
    )
    assert dump_network(real.after.candidate.network) == dump_network(unrelated.after.candidate.network)
    assert real.after.change.gaps[PARITY].word == "better"
    assert words.headline(unrelated).startswith("No clear change")


def test_a_score_column_is_a_baseline_and_never_a_feature(loans, settings):
    frame = loans.assign(points=(600 + 50 * loans["skill"]).mask(loans.index % 10 == 0))
    task = Task.of(analyse(Source("loans", frame), replace(settings, score="points", threshold=610.0)))
    # A quicker model than the network that stands in where scores cannot be refitted.
    result = retrain(replace(task, own=replace(task.own, kind=settings.builtin)), BRIEF)
    own = result.alternatives[0]
    assert result.after.candidate.network.features == ("skill", "district")
    assert (own.needs_attribute, own.audit.policy.threshold) == (None, 610)
    assert own.audit.people == frame["points"][task.test.frame.index].count() < result.after.audit.people
    assert "has no score for" in words.methods_notes(result)[0]


def test_verdicts_follow_the_tolerance_and_the_result_is_json(result):
    assert result.before.audit.criteria[PARITY].verdict == "fails"
    document = json.loads(json.dumps(result.at_tolerance(0.9).to_dict(), allow_nan=False))
    assert document["before"]["criteria"]["demographic_parity"]["verdict"] == "holds"
