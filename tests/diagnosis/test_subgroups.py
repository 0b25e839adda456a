from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import fairdash
from benchmarks.diagnosis import among_model_errors, analysis_of, is_planted, search, synthetic
from fairdash.data.conditions import rows_meeting
from fairdash.data.dataset import prepare
from fairdash.diagnosis.levels import levels_of
from fairdash.diagnosis.subgroups.clauses import coarse_clauses
from fairdash.diagnosis.subgroups.confirmation import SubgroupTest, confirm
from fairdash.diagnosis.subgroups.discovery import as_group, discover
from fairdash.diagnosis.subgroups.harms import Harm
from fairdash.diagnosis.subgroups.plan import plan_search
from fairdash.diagnosis.subgroups.search import SubgroupCandidate
from fairdash.diagnosis.subgroups.significance import exact_p, holm
from fairdash.errors import InputError
from fairdash.metrics.cautions import warnings_of
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.settings import Condition, Settings

NORTH, OLD = Condition(column="region", values=("north",)), Condition(column="age", low=71)


@pytest.fixture(scope="module")
def planted():
    return synthetic(20_000, 0, columns=6, times=5)


@pytest.mark.slow
def test_a_planted_subgroup_of_three_per_cent_is_found_in_nine_of_ten_runs():
    runs = [search(synthetic(20_000, seed, columns=8, times=3), seed) for seed in range(10)]
    assert sum(map(is_planted, runs)) >= 9
    assert sum(len(found.subgroups) for found in runs) <= 11


@pytest.mark.slow
def test_with_nothing_planted_at_most_one_run_in_twenty_finds_anything():
    runs = [search(synthetic(2_000, seed, columns=5), seed) for seed in range(100)]
    assert all(found.tested for found in runs)
    assert sum(bool(found.subgroups or found.expected) for found in runs) <= 5


@pytest.mark.slow
def test_a_models_own_pattern_of_errors_is_set_aside_and_hides_nothing():
    found = search(among_model_errors(20_000, 0))
    assert is_planted(found)
    assert found.expected
    assert {name for s in found.expected for name in s.columns}.isdisjoint({"age", "region"})


def test_the_rate_is_that_of_the_confirming_people_alone(planted):
    plan = plan_search(analysis_of(planted))
    (subgroup,) = discover(plan).subgroups
    assert subgroup.description == "age is 71 and over and region is north"
    assert plan.searched.frame.index.intersection(plan.confirming.frame.index).empty
    held = plan.confirming.frame.query("age >= 71 and region == 'north'")
    assert subgroup.harm == Harm.ERRORS
    assert (subgroup.rate.hits, subgroup.rate.of) == ((held.outcome != held.decision).sum(), len(held))
    assert subgroup.usual.value == pytest.approx(0.1, abs=0.01)


def test_a_large_table_is_sampled_but_sizes_count_everyone(planted, monkeypatch):
    monkeypatch.setattr("fairdash.diagnosis.subgroups.plan.MOST_ROWS", 15_000)
    found = search(planted)
    (subgroup,) = found.subgroups
    assert (found.searched + found.confirming, found.audited) == (15_000, 20_000)
    assert subgroup.n == ((planted.age >= 71) & (planted.region == "north")).sum()


@pytest.mark.slow
@pytest.mark.parametrize(("decision", "harm"), [(True, Harm.FALSE_POSITIVES), (False, Harm.FALSE_NEGATIVES)])
def test_three_conditions_and_a_missing_value_are_found_with_their_kind_of_harm(decision, harm):
    frame = synthetic(12_000, 1, columns=6)
    frame.loc[frame.index % 3 == 0, "income"] = np.nan
    inside = frame.income.isna() & (frame.region != "south") & (frame.age < 35)
    frame.loc[inside, "decision"] = decision
    kinds = (Harm.FALSE_POSITIVES, Harm.FALSE_NEGATIVES)
    (subgroup,) = discover(plan_search(analysis_of(frame), harms=kinds)).subgroups
    assert subgroup.description == "age is under 35 and region is not south and income is missing"
    assert (subgroup.harm, subgroup.rate.value) == (harm, 1)


def test_copies_of_the_decision_or_outcome_ids_and_dates_are_named_and_not_searched():
    frame = synthetic(2_000, 0, columns=5)
    frame = frame.assign(
        band=frame.decision.map({True: "high", False: "low"}),
        later=frame.outcome,
        person_id=frame.index,
        day=pd.Timestamp("2020-01-01"),
        ratio=np.inf,
    )
    found = search(frame)
    assert set(found.left_out) == {"band", "later", "person_id", "day", "ratio"}
    assert not found.subgroups


def test_a_table_of_counts_is_split_by_people(planted):
    counts = planted[["sex", "age", "region", "outcome", "decision"]].value_counts().reset_index()
    found = search(counts, count="count")
    assert is_planted(found)
    assert found.searched + found.confirming == 20_000
    assert found.searched == pytest.approx(10_000, abs=300)


@pytest.mark.slow
def test_weights_move_the_rate_and_widen_the_interval(planted):
    wrong = planted.outcome != planted.decision
    plain, weighted = search(planted), search(planted.assign(w=np.where(wrong, 3, 1)), weight="w")
    rate = plain.subgroups[0].rate.value
    assert weighted.subgroups[0].rate.value == pytest.approx(3 * rate / (1 + 2 * rate))
    uneven = search(planted.assign(w=np.where(planted.index % 5, 1, 8)), weight="w").subgroups[0].rate
    assert uneven.high - uneven.low > 1.2 * (plain.subgroups[0].rate.high - plain.subgroups[0].rate.low)


@pytest.mark.parametrize(("adverse", "region"), [(False, "north"), (True, "south")])
def test_without_outcomes_the_harmful_decision_is_searched(analysed, adverse, region):
    frame = synthetic(4_000, 0, columns=5).drop(columns="outcome")
    chance = frame.region.map({"north": 0.1, "south": 0.9}).fillna(0.5)
    frame["decision"] = np.random.default_rng(0).random(len(frame)) < chance
    analysis = analysed(frame, protected=("sex",), prediction="decision", adverse=adverse)
    found = {subgroup.description: subgroup for subgroup in discover(plan_search(analysis)).subgroups}
    assert found[f"region is {region}"].harm == Harm.REJECTIONS
    assert found[f"region is {region}"].rate.value == pytest.approx(0.9, abs=0.04)


def test_a_lottery_that_rejects_one_group_more_is_found(analysed):
    frame = synthetic(4_000, 0, columns=5).drop(columns=["outcome", "decision"]).assign(s=0.6)
    policy = ThresholdPolicy(
        ((("female",), Rule((0.5, 0.7), (0.25, 0.75))), (("male",), Rule((0.5, 0.7), (0.75, 0.25))))
    )
    (subgroup,) = discover(
        plan_search(analysed(frame, protected=("sex",), score="s", policy=policy))
    ).subgroups
    assert subgroup.description == "sex is female"
    assert (subgroup.rate.value, subgroup.usual.value) == pytest.approx((0.75, 0.25))


def test_a_rule_that_only_contains_or_repeats_a_finding_is_merged(planted):
    data = analysis_of(planted).scoring.rows_with_outcome
    rules = [
        (OLD, NORTH),
        (Condition(column="age", low=70), NORTH),
        (NORTH,),
        (Condition(column="age", high=30),),
    ]
    kept, merged = confirm(
        data, [SubgroupCandidate(Harm.ERRORS, rule) for rule in rules], adverse=False, tolerance=0.05
    )
    assert ([found.candidate.conditions for found in kept], merged) == ([(OLD, NORTH)], 2)


def test_a_subgroup_becomes_a_group_with_a_note_that_it_was_picked(planted):
    found = search(planted)
    audit = as_group(analysis_of(planted), found.subgroups[0]).audit
    assert [group.n for group in audit.groups] == [found.subgroups[0].n, 20_000 - found.subgroups[0].n]
    assert any("picked because it stood out" in warning for warning in warnings_of(audit))


@pytest.mark.slow
def test_on_the_hiring_demo_the_training_people_are_searched_and_the_model_survives_regrouping(hiring):
    found = discover(plan_search(hiring))
    assert (found.searched, found.confirming) == (8_400, 3_600)
    assert any({"graduation_year", "age_bracket"} & set(subgroup.columns) for subgroup in found.subgroups)
    regrouped = as_group(hiring, found.subgroups[0])
    assert np.array_equal(regrouped.scoring.rows_with_outcome.scores, hiring.scoring.rows_with_outcome.scores)


def test_too_few_people_are_refused():
    with pytest.raises(InputError, match="needs 40 people to search"):
        search(synthetic(50, 0))


@pytest.mark.parametrize(
    "values",
    [
        pd.Series(np.random.default_rng(0).lognormal(size=600)).mask(np.arange(600) % 7 == 0),
        pd.Series([0.1, 0.7, 0.3] * 200, dtype="float32"),
        pd.Series([1, 2, 5, None] * 150, dtype="Int64"),
        pd.Series(["a", "A ", "b", None, "c", ""] * 100),
        pd.Series([True, False] * 300),
    ],
)
def test_every_clause_picks_the_rows_that_its_condition_describes(values):
    frame, ones = values.to_frame("x"), np.ones(600)
    levels = levels_of(frame.x, ones, most=30)
    clauses = coarse_clauses(0, levels, ones, least=20, columns=1)
    met = [rows_meeting(frame, [clause.condition(levels)]) for clause in clauses.each]
    assert len(met) > 1
    assert all(
        np.array_equal(rows, clause.holds(levels.codes))
        for rows, clause in zip(met, clauses.each, strict=True)
    )
    assert list(clauses.sums(np.bincount(levels.codes, minlength=len(levels)))) == [
        rows.sum() for rows in met
    ]


@pytest.mark.parametrize(
    ("hits", "sizes"), [((3, 7), (20, 10)), ((0, 0), (5, 5)), ((50_000, 1_090), (500_000, 10_000))]
)
def test_one_stratum_is_fishers_test(hits, sizes):
    table = [[hits[1], sizes[1] - hits[1]], [hits[0], sizes[0] - hits[0]]]
    found = exact_p(np.array([hits]) / sizes, np.array([sizes], dtype=float))
    assert found == pytest.approx(stats.fisher_exact(table, alternative="greater").pvalue, rel=1e-6)


def test_two_strata_multiply_the_chances_of_their_most_extreme_tables():
    # Both hits among the 2 inside of 4 people has the chance 1/6; the one hit on the 1 inside of 5, 1/5.
    assert exact_p(np.array([[0.0, 1], [0, 1]]), np.array([[2.0, 2], [4, 1]])) == pytest.approx(1 / 30)


@pytest.mark.slow
@pytest.mark.parametrize("p_values", [[0.04, 0.01, 0.03, 0.005], [0.5, 0.5, 0.9], [0.2]])
def test_holms_correction_is_that_of_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_p_values_are_corrected_by_holms_steps():
    harmed = {"a": 75, "b": 90, "c": 80, "rest": 40}
    frame = pd.DataFrame(
        [(x, p, n if p else 200 - n) for x, n in harmed.items() for p in (0, 1)], columns=["x", "p", "n"]
    ).assign(g="all")
    frame.loc[frame["x"] == "rest", "n"] *= 20
    data = prepare(frame, Settings(protected=("g",), count="n")).with_scores(frame["p"])
    rules = [SubgroupCandidate(Harm.REJECTIONS, (Condition(column="x", values=(x,)),)) for x in "abc"]
    alone, together = (
        [found.p_value for some in sets for found in confirm(data, some, adverse=True, tolerance=0.05)[0]]
        for sets in ([[rule] for rule in rules], [rules])
    )
    assert np.divide(together, alone) == pytest.approx([1, 3, 2])


def test_the_confirming_test_keeps_its_level_under_very_unequal_weights():
    random, frame = np.random.default_rng(0), synthetic(2_000, 0, columns=5)
    data = analysis_of(frame).scoring.rows_with_outcome
    inside, false_findings = random.random(2_000) < 0.1, 0
    for _ in range(1_000):
        wrong = random.random(2_000) < 0.1
        drawn = replace(data, weights=random.lognormal(0, 1, 2_000)).with_scores(data.labels != wrong)
        false_findings += (
            exact_p(*SubgroupTest.of(drawn, Harm.ERRORS, inside, adverse=False).table()) <= 0.025
        )
    assert 0 < false_findings <= 25


@pytest.mark.slow
@pytest.mark.parametrize("adverse", [False, True])
@pytest.mark.parametrize("harms", [(), (Harm.ERRORS,)])
def test_the_people_harmed_come_before_a_larger_subgroup_that_is_wrongly_favoured(adverse, harms):
    frame = synthetic(6_000, 1, columns=5)
    frame.loc[frame.age >= 60, "decision"] = not adverse
    frame.loc[(frame.age < 30) & (frame.index % 2 == 0), "decision"] = adverse
    found = discover(plan_search(analysis_of(frame).with_settings(adverse=adverse), harms=harms))
    favoured = [one.favoured for one in found.subgroups]
    assert favoured == [not one.description.startswith("age is under") for one in found.subgroups]
    assert favoured == sorted(favoured)
    assert favoured[-1]
    assert harms or found.subgroups[0].description == "age is under 30"


@pytest.mark.slow
@pytest.mark.parametrize("roles", ["score and outcome", "decision and outcome", "decision and score"])
def test_people_treated_worse_than_they_merit_come_before_those_with_low_incomes(roles):
    """Incomes are lower in group b and rightly decide. Nobody over 60 in the west is approved, whatever they earn."""
    random, size = np.random.default_rng(0), 30_000
    in_b = random.random(size) < 0.3
    frame = pd.DataFrame(
        {
            "group": np.where(in_b, "b", "a"),
            "income": random.normal(55 - 12 * in_b, 15).round(),
            "debts": random.integers(0, 8, size),
            "years": random.integers(20, 70, size),
            "area": random.choice(["north", "south", "east", "west"], size),
        }
    )
    merit = 1 / (1 + np.exp(-(frame["income"] - 35 - 2 * frame["debts"]) / 12))
    score = merit.mask((frame["area"] == "west") & (frame["years"] > 60), merit / 3)
    frame = frame.assign(repaid=1 * (random.random(size) < merit))
    options = {
        "score and outcome": (
            frame.assign(score=score),
            {"score": "score", "threshold": 0.5, "label": "repaid"},
        ),
        "decision and outcome": (
            frame.assign(ok=1 * (score >= 0.5)),
            {"prediction": "ok", "label": "repaid"},
        ),
        "decision and score": (
            frame.drop(columns="repaid").assign(
                ok=1 * (score >= 0.5), score=merit + random.normal(0, 0.1, size)
            ),
            {"prediction": "ok"},
        ),
    }
    table, columns = options[roles]
    first, *others = fairdash.discover(table, protected="group", adverse=False, **columns).subgroups
    assert {"area", "years"} <= set(first.columns)
    assert any("income" in one.columns or "score" in one.columns for one in others)
