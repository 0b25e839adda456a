import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import fairdash
from fairdash.goal import Aim, Goal
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.models.specimen import Specimen
from fairdash.settings import Condition
from tests.mitigation.thresholds.people import analysis, gap, table


@pytest.fixture
def saved(fixtures):
    return fairdash.load_policy(fixtures / "policy-v1.json")


def test_a_version_1_file_opens_and_decides(saved, fixtures):
    rows = pd.DataFrame(
        {"age": [39, 39, 40, 40, None, 20], "s": [0.6, 0.59, 0.39, 0.9, -5, None]}, index=list("uvwxyz")
    )
    with pytest.warns(UserWarning, match="far outside"):
        decided = saved.apply(rows)
    assert decided.chance.tolist()[:5] == [1, 0, 0, 0.25, 1]
    assert decided.decision[["u", "v", "w", "y"]].tolist() == [1, 0, 0, 1]
    assert decided.loc["z"].isna().all()
    added = {"version": 3, "one_hot": {}, "own": False, "approximate": False, "age_at": None}
    added |= {"score_shares": [], "where": [], "specimen": None}
    assert saved.to_dict() == json.loads((fixtures / "policy-v1.json").read_text()) | added


def test_saving_and_opening_changes_nothing(saved):
    adults = (Condition(column="age", low=18), Condition(column="day", since="2024-01-01"))
    policy = replace(saved, age_at="2024-12-31", subgroups={"adults": adults}, where=adults)
    specimen = Specimen(
        {"day": ("2024-01-01", None), "n": (1, 2.5), "b": (True, False)}, (0.5, 1.0), ("day",)
    )
    policy = replace(policy, specimen=specimen, score_shares=(0.01, 0.1))
    assert vars(PolicyFile.from_json(policy.to_json())) == vars(policy)


def test_draws_follow_the_seed_and_the_person_but_not_the_order(saved):
    alike = pd.DataFrame({"age": 50, "s": [0.5] * 4000})
    decided = saved.apply(alike).decision
    assert decided.mean() == pytest.approx(0.25, abs=0.025)
    assert saved.apply(alike.sample(frac=1, random_state=0)).decision.sort_index().equals(decided)
    assert np.corrcoef(decided, replace(saved, seed=8).apply(alike).decision)[0, 1] == pytest.approx(
        0, abs=0.06
    )

    named = alike.assign(person=range(4000))
    some = named.sample(50, random_state=0).assign(s=0.7)
    by_id = saved.apply(named, id="person").decision
    assert (
        saved.apply(some.reset_index(drop=True), id="person").decision.tolist() == by_id[some.index].tolist()
    )


def test_the_decisions_drawn_meet_the_criterion():
    frame = table(3, size=6000, levels=8)
    options = {"protected": "g", "label": "y", "score": "s", "max_gap": 0, "holdout": 0}
    result = fairdash.optimize(frame, criterion="equalized_odds", randomize=True, **options)
    decisions = result.policy.apply(frame).decision.to_numpy(dtype=float)
    assert (
        max(gap(frame, decisions, 0), gap(frame, decisions, 1))
        < 0.025
        < result.before.criteria["equalized_odds"].gap
    )
    assert (decisions == frame.y).mean() == pytest.approx(result.after.overall["accuracy"].value, abs=0.01)


@pytest.mark.parametrize(
    "settings",
    [
        {"protected": ("w",)},
        {"protected": ("g", "n"), "recode": {"g": {"g001": "g000"}}},
        {"protected": ("heavy",), "subgroups": {"heavy": (Condition(column="w", low=2),)}},
    ],
)
def test_new_rows_are_grouped_as_the_fitting_rows_were(settings):
    frame = table(1, size=400, levels=None)
    opened = analysis(frame, **settings)
    fitted = opened.trying(Optimizer.of(opened).fit(Goal(Aim.FOUR_FIFTHS)).candidate(opened))
    saved = PolicyFile.from_json(PolicyFile.of(fitted).to_json())
    decided = saved.apply(frame).decision
    assert (
        decided.groupby(opened.usable_rows.groups.codes).sum().tolist()
        == fitted.audit.counts.people[..., 1].sum(axis=1).tolist()
    )
    assert saved.apply(frame[frame.w > 2.5]).decision.equals(decided[frame.w > 2.5])


def test_an_unseen_group_is_named_and_one_threshold_needs_no_group():
    frame = table(0)
    by_group = fairdash.optimize(
        frame, protected="g", label="y", score="s", criterion="none", holdout=0
    ).policy
    with pytest.raises(fairdash.InputError, match='without the group "new"'):
        by_group.apply(pd.DataFrame({"g": ["G000 ", "new"], "s": 0.5}))
    with pytest.raises(fairdash.InputError, match='differ by "g"'):
        by_group.apply(frame[["s"]])
    assert PolicyFile.of(analysis(frame)).apply(frame[["s"]]).decision.tolist() == (frame.s >= 0.5).tolist()


def test_a_models_policy_needs_that_model():
    frame = table(0, levels=None)
    model = LogisticRegression().fit(frame[["s"]], frame.y)
    result = fairdash.optimize(
        frame, protected="g", label="y", positive=0, model=model, criterion="none", holdout=0
    )
    assert (
        result.policy.apply(frame, model=model).decision.sum() == result.after.overall["selection_rate"].hits
    )
    with pytest.raises(fairdash.InputError, match="Give that model"):
        result.policy.apply(frame)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 4', "Upgrade fairdash"),
        ("fairdash policy", "fairdash analysis", "not a fairdash policy"),
        ("0.25, 0.75", "0.25, 0.7", "add up to 1"),
        ("[0.6]", '["high"]', "rules.0.thresholds"),
        ("[0.6]", '["NaN"]', "must be a number"),
        ('["age"]', '["sex"]', "every protected column"),
        ("null}", '"Under 40"}', "two rules"),
        ('"seed"', '"sead"', "sead"),
    ],
)
def test_a_damaged_file_is_refused(fixtures, old, new, message):
    with pytest.raises(fairdash.InputError, match=message):
        PolicyFile.from_json((fixtures / "policy-v1.json").read_text().replace(old, new))


@pytest.mark.parametrize("age_at", ["2024-12-31", "applied"])
def test_a_policy_by_age_with_a_recoded_score_applies_to_new_rows(age_at):
    random = np.random.default_rng(0)
    years = random.integers(1955, 2000, 2_000)
    score = (random.random(2_000) * np.where(years < 1985, 0.6, 1)).round(3)
    repaid = random.random(2_000) < score
    score[:20] = 999
    frame = pd.DataFrame(
        {"born": [f"{year}-06-15" for year in years], "applied": "2024-12-31", "s": score, "y": repaid}
    )
    options = {"age_at": age_at, "bins": {"born": [40]}, "recode": {"s": {"999": "", "-1": "1"}}}
    fitted = fairdash.optimize(
        frame, protected="born", label="y", score="s", criterion="demographic_parity", **options
    )
    policy = PolicyFile.from_json(fitted.policy.to_json())
    cuts = {rule.group["born"]: rule.thresholds[0] for rule in policy.rules}
    assert cuts["40 and over"] < cuts["under 40"]
    between = (cuts["40 and over"] + cuts["under 40"]) / 2
    new = pd.DataFrame(
        {
            "born": ["1984-12-31", "1985-01-01", "1985-01-01", "1985-01-01"],
            "applied": ["2024-12-31", "2024-12-31", "2025-01-01", "2024-12-31"],
            "s": [between, between, between, -1],
        }
    )
    decided = policy.apply(pd.concat([new, new[:1].assign(s=999)], ignore_index=True)).decision
    assert decided[:4].tolist() == [1, 0, int(age_at == "applied"), 1]
    assert decided[4] is pd.NA
