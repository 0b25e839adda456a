from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairdash import InputError
from fairdash.analysis.analysis import analyse
from fairdash.analysis.rivals import rival_candidate
from fairdash.analysis.source import Source
from fairdash.api.audit import analysis_of
from fairdash.builtin import Builtin
from fairdash.data.hiring import make_hiring
from fairdash.goal import Aim, Goal
from fairdash.metrics.cautions import warnings_of
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import Rule, ThresholdPolicy

ROLES = {"protected": "age_bracket", "label": "hired", "drop": "qualified", "builtin": "logistic"}


@pytest.fixture(scope="module")
def hiring():
    return analysis_of(make_hiring(1000), **ROLES)


def preset(analysis):
    return Optimizer.of(analysis).fit(Goal(Aim.DEMOGRAPHIC_PARITY)).candidate(analysis)


def by_hand(analysis):
    return ThresholdPolicy(tuple((key, Rule((0.4 + at / 10,))) for at, key in enumerate(analysis.tally.keys)))


def test_a_model_trained_here_is_judged_on_other_people(hiring):
    assert (len(hiring.training_rows), len(hiring.scoring.rows_with_outcome)) == (700, 300)
    assert hiring.training_rows.frame.index.intersection(hiring.scoring.rows_with_outcome.frame.index).empty
    assert "age_bracket" not in hiring.model.features


def test_turning_holding_out_off_is_said(hiring):
    assert "trained on" in " ".join(warnings_of(hiring.with_settings(holdout=0).audit))
    assert "trained on" not in " ".join(warnings_of(hiring.audit))


def test_a_fitted_policy_is_judged_on_the_people_who_did_not_fit_it(hiring):
    fitted = hiring.trying(preset(hiring))
    assert fitted.audit.people == len(fitted.audited_rows) == 150
    assert sum(part.totals for part in fitted.scoring.policy_split).tolist() == hiring.tally.totals.tolist()
    unheld = hiring.with_settings(policy_holdout=0)
    for seen in (unheld.trying(preset(unheld)), fitted.with_policy(by_hand(hiring))):
        assert "same people" in " ".join(warnings_of(seen.audit))
        assert (seen.audit.people, "held" in seen.audit.basis) == (300, False)


def test_the_people_held_out_from_a_policy_do_not_depend_on_row_order():
    frame = make_hiring(500)

    def held_out(rows):
        analysis = analysis_of(rows, protected="age_bracket", label="hired", score="work_sample", threshold=3)
        return analysis.scoring.policy_split[1].counts(ThresholdPolicy.single(3)).people.tolist()

    assert held_out(frame) == held_out(frame.sample(frac=1, random_state=1))


def test_changes_reuse_what_they_leave_intact(hiring):
    assert hiring.with_settings(threshold=0.3, tolerance=0.1).scoring is hiring.scoring
    assert hiring.with_settings(recode={"age_bracket": {"40 to 54": "55 and over"}}).model is hiring.model
    assert hiring.with_settings(seed=1).model is not hiring.model


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seed": 1}, "other people"),
        ({"holdout": 0.4}, "other people"),
        ({"positive": ("no",)}, "other people or outcomes"),
        ({"drop": ("qualified", "interview")}, 'reads "interview"'),
        ({"protected": ("education",)}, 'reads "education"'),
    ],
)
def test_a_model_trained_here_goes_out_of_date_with_its_people_or_features(hiring, change, reason):
    rival = rival_candidate(hiring, Builtin.BOOSTING)
    tried = hiring.pinning(rival).trying(rival)
    changed = tried.with_settings(**change)
    assert (changed.tried, changed.pinned) == (None, tried.pinned)
    assert reason in changed.out_of_date(rival)
    assert changed.changed(tried.source, tried.settings).out_of_date(rival) is None


def test_setting_up_again_keeps_thresholds_only_for_the_same_scores_and_groups(hiring):
    moved = hiring.with_policy(by_hand(hiring))

    def tried_after(**changes):
        return moved.set_up(replace(moved.source), replace(moved.settings, **changes)).tried

    assert tried_after(adverse=True) == moved.tried
    assert tried_after(protected=("education",)) is None
    assert tried_after(score="interview", threshold=6) is None


def test_only_adopting_moves_the_baseline_and_the_former_one_is_kept(hiring):
    dragged = hiring.with_policy(ThresholdPolicy.single(0.7))
    assert dragged.baseline.policy.threshold == 0.5
    adopted = dragged.adopting(dragged.current)
    assert (adopted.settings.threshold, adopted.tried) == (0.7, None)
    assert [one.name for one in adopted.pinned] == ["Formerly in use: Threshold 0.5"]
    by_group = adopted.adopting(preset(adopted))
    assert by_group.with_settings(tolerance=0.1).baseline.policy.uses_groups
    with pytest.raises(InputError, match="a threshold for each"):
        by_group.with_settings(recode={"age_bracket": {"40 to 54": "55 and over"}})


def test_a_test_file_is_judged_whole_with_the_main_files_groups(hiring):
    test = make_hiring(200, seed=1)
    test["age_bracket"] = test["age_bracket"].str.upper()
    analysis = analyse(Source("main", hiring.source.frame, test), hiring.settings)
    assert (len(analysis.training_rows), analysis.audit.people) == (1000, 200)
    assert analysis.tally.keys == hiring.tally.keys
    with pytest.raises(InputError, match='test file lacks "interview"'):
        analyse(Source("main", hiring.source.frame, test.drop(columns="interview")), hiring.settings)


@pytest.mark.slow
@pytest.mark.parametrize("builtin", ["logistic", "boosting", "network"])
def test_built_in_models_learn_from_mixed_types_with_missing_values(builtin):
    random = np.random.default_rng(0)
    number, colour = random.normal(size=900), random.choice(["red", "Red ", "blue", None], 900)
    frame = pd.DataFrame(
        {
            "g": random.choice(list("ab"), 900),
            "number": np.where(random.random(900) < 0.05, np.nan, number),
            "colour": colour,
            "flag": random.random(900) < 0.5,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 9, 900), "D"),
            "empty": np.nan,
            "y": number + 2 * (colour == "blue") > 0.5,
        }
    )
    assert analysis_of(frame, protected="g", label="y", builtin=builtin).audit.overall["accuracy"].value > 0.9


@pytest.mark.parametrize("role", ["count", "weight"])
@pytest.mark.parametrize("builtin", ["logistic", "boosting"])
def test_counts_and_weights_reach_training(role, builtin):
    cells = pd.DataFrame({"g": "a", "x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [9, 1, 2, 8]})
    analysis = analysis_of(pd.concat([cells] * 200), protected="g", label="y", builtin=builtin, **{role: "n"})
    assert analysis.model.predict_proba(pd.DataFrame({"x": [0, 1]}))[:, 1] == pytest.approx(
        [0.1, 0.8], abs=0.04
    )


def test_an_id_and_a_feature_that_gives_away_the_outcome_are_withheld_and_named(hiring):
    frame = hiring.source.frame
    frame = frame.assign(
        applicant=np.arange(1000), salary=np.where(frame["hired"] == "yes", frame["interview"], 0)
    )
    analysis = analysis_of(frame, **ROLES)
    assert analysis.model.features == hiring.model.features
    named = [note.split('"')[1] for note in warnings_of(analysis.audit) if "does not learn" in note]
    assert named == ["applicant", "salary"]
