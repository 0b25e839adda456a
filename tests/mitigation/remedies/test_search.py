import numpy as np
import pandas as pd
import pytest

from fairdash.analysis.search_log import Method
from fairdash.errors import InputError
from fairdash.goal import AttributeUse
from fairdash.metrics.decisions import chances
from fairdash.mitigation.decider import Decider
from fairdash.mitigation.remedies import correction, search, start
from fairdash.reports.alternatives import cautions, headline

pytestmark = pytest.mark.slow

EVERY = {"allow": tuple(AttributeUse)}


def decisions(result, frame):
    """Of the chosen alternative, from the features alone."""
    return (
        Decider.of(result.analysis, result.chosen).decide(frame.drop(columns=["group", "repaid"])).decisions
    )


def spread(values, groups):
    return np.ptp(pd.Series(values).groupby(np.asarray(groups)).mean())


def test_every_method_is_tried_and_says_what_it_does_with_the_attribute(whole):
    assert {(one.method, one.use) for one in whole.log.tried} == {
        (Method.OWN, "neither"),
        (Method.DROPPED, "neither"),
        (Method.REGULARIZED, "neither"),
        (Method.REWEIGHED, "neither"),
        (Method.ADVERSARIAL, "neither"),
        (Method.CORRECTED, "infers"),
        (Method.THRESHOLDS, "reads"),
        (Method.SINGLE_CUT_OFF, "neither"),
    }
    assert all(effect.new.held_out for effect in whole.comparison.effects)


def test_the_pick_closes_the_gap_for_new_people_and_the_figures_are_its_real_decisions(whole, fresh):
    selected = decisions(whole, fresh)
    assert whole.effect.before.criteria["demographic_parity"].gap > 0.25
    assert whole.effect.after.criteria["demographic_parity"].gap == pytest.approx(
        spread(selected, fresh.group)
    )
    assert whole.effect.after.overall["accuracy"].value == pytest.approx(
        (selected == (fresh.repaid == "yes")).mean()
    )
    assert spread(selected, fresh.group) < 0.04


def test_thresholds_by_group_are_more_accurate_and_still_not_chosen(whole):
    tried = {one.method: one for one in whole.log.tried}
    chosen = whole.log.tried[whole.search.chosen]
    assert tried[Method.THRESHOLDS].meets
    assert tried[Method.THRESHOLDS].accuracy.value > chosen.accuracy.value
    assert chosen.meets
    assert chosen.use != AttributeUse.READS


def test_the_criteria_that_grow_worse_are_named(searched, loans, fresh):
    """Where the model knows all that sets the groups apart, parity must open the gaps in errors."""
    train, test = (
        t.assign(repaid=np.where(t.savings + 0.2 * t.skill > -0.3, "yes", "no")) for t in (loans, fresh)
    )
    assert cautions(searched(train, test=test))[0].startswith("What grew worse: the equal opportunity gap")


def test_the_held_out_people_play_no_part_in_the_pick(searched, loans, fresh):
    test = fresh.head(2_000)
    spoiled = test.assign(repaid=test.repaid.to_numpy()[::-1], group=test.group.to_numpy()[::-1])
    first, second = (searched(loans, test=table) for table in (test, spoiled))
    assert [one.validated for one in first.search.fitted] == [one.validated for one in second.search.fitted]
    assert np.array_equal(decisions(first, test), decisions(second, test))


@pytest.mark.parametrize("adverse", [False, True])
@pytest.mark.parametrize("criterion", ["equal_opportunity", "equalized_odds", "four_fifths"])
def test_a_correction_meets_each_criterion_at_the_same_rate(searched, loans, fresh, criterion, adverse):
    goal = {"same_rate": True, "max_gap": 0.15 if criterion == "four_fifths" else 0.04}
    result = searched(loans, criterion, test=fresh, goal=goal, adverse=adverse, threshold=0.6)
    selected, repaid = decisions(result, fresh), (fresh.repaid == "yes").to_numpy()
    if criterion == "four_fifths":
        rates = pd.Series(selected != adverse).groupby(fresh.group).mean()
        assert 0.82 < rates.min() / rates.max() < 0.93
    else:
        among = [repaid, ~repaid] if criterion == "equalized_odds" else [repaid != adverse]
        assert result.effect.before.criteria[criterion].gap > 0.08
        assert max(spread(selected[rows], fresh.group[rows]) for rows in among) < 0.065
    assert selected.mean() == pytest.approx(result.effect.before.overall["selection_rate"].value, abs=0.012)


def test_a_system_that_already_meets_the_gap_is_kept(searched, loans):
    result = searched(loans, goal={"max_gap": 0.6})
    assert (result.chosen, result.met) == (result.analysis.baseline, True)
    assert headline(result).endswith("it is already within the aim.")
    assert result.to_dict()["alternatives"][0]["name"] == result.to_dict()["chosen"]


def test_when_nothing_meets_the_gap_the_closest_is_chosen(searched, loans, no_network):
    result = searched(loans.drop(columns=["skill"]), goal={"max_gap": 0, "allow": (AttributeUse.NEITHER,)})
    tried = result.log.tried
    assert not result.met
    assert not any(one.meets for one in tried)
    assert tried[result.search.chosen].validation_gap == min(one.validation_gap for one in tried if one.sound)
    assert "Nothing met the aim" in headline(result)


def test_with_scores_alone_it_says_that_only_reading_the_attribute_meets_the_gap(searched, loans):
    goal = EVERY | {"same_rate": True}
    result = searched(loans[["group", "repaid", "savings"]], score="savings", explore=True, goal=goal)
    assert (result.search.chosen, result.met) == (0, False)
    assert cautions(result)[0].endswith(
        "by reading the attribute: Thresholds by group for demographic parity."
    )


def test_a_refit_whose_ties_cannot_come_near_the_volume_is_not_chosen(searched, loans, no_network):
    # Without savings only the two districts are left, so it selects everyone in one of them or in both.
    goal = {"same_rate": True, "allow": (AttributeUse.NEITHER,)}
    result = searched(loans.drop(columns=["skill"]), goal=goal, threshold=0.35)
    (tied,) = (one for one in result.search.fitted if one.name == 'Your model refitted, without "savings"')
    assert tied.validated.off_volume
    assert tied not in (
        result.search.fitted[result.search.chosen],
        result.search.fitted[result.search.best_blind],
    )


def test_counts_and_weights_stand_for_people(searched, make, fresh):
    people = make(30_000).round({"skill": 0, "savings": 0}).assign(weight=lambda t: 1 + 3 * (t.skill > 0))
    table = people.value_counts().reset_index()
    result = searched(table, count="count", weight="weight", goal={"same_rate": True, "max_gap": 0.06})
    new = fresh.round({"skill": 0, "savings": 0})
    weight = 1 + 3 * (new.skill > 0)
    rates = (weight * decisions(result, new)).groupby(new.group).sum() / weight.groupby(new.group).sum()
    assert result.log.tried[0].validation_people == result.analysis.training_rows.people
    assert result.effect.before.criteria["demographic_parity"].gap > 0.15
    assert np.ptp(rates) < 0.07


def test_tiny_and_unknown_groups_are_named_and_do_not_move_the_others(searched, loans, fresh):
    odd = loans.assign(group=["c"] * 5 + [None] * 100 + list(loans.group[105:]))
    result = searched(odd)
    assert any('"c" and "group (missing)"' in note for note in result.search.notes)
    assert spread(decisions(result, fresh), fresh.group) < 0.05


def test_noise_between_groups_that_no_feature_tells_apart_is_not_chased(searched, loans, fresh):
    """Splitting b at random changes nothing real, so it should cost next to no accuracy."""
    split = loans.assign(group=loans.group.mask((loans.group == "b") & (loans.index % 12 == 1), "c"))
    plain, noisy = (decisions(searched(table), fresh) for table in (loans, split))
    right = [(selected == (fresh.repaid == "yes")).mean() for selected in (plain, noisy)]
    assert right[1] > right[0] - 0.015
    assert spread(noisy, fresh.group) < 0.05


def test_many_groups_and_many_rows_are_bounded_and_said(searched, loans, monkeypatch):
    monkeypatch.setattr(start, "MOST_ROWS", 2_500)
    for module in (correction, search):
        monkeypatch.setattr(module, "MOST_CORRECTED_GROUPS", 4)
    result = searched(loans.assign(group=loans.group + (loans.index % 3).astype(str)))
    assert "fitted on 2,500 of the 4,200 training people, drawn at random" in " ".join(result.search.notes)
    assert "only at the 4 largest groups" in " ".join(result.search.notes)
    assert len(result.candidates[1].model.guesser.classes) == 5


def test_a_score_column_on_any_scale_is_corrected_and_a_leak_is_no_feature(searched, loans, fresh):
    def with_points(table):
        points = 600 + 50 * (2 * table.skill + table.savings - (table.district == "south"))
        return table.assign(points=points, closed=table.repaid == "yes")

    result = searched(with_points(loans), score="points", threshold=580.0)
    assert set(result.chosen.model.features) == {"points", "skill", "savings", "district"}
    assert spread(decisions(result, with_points(fresh)), fresh.group) < 0.05
    assert result.effect.after.overall["accuracy"].value > 0.74


def test_decisions_alone_get_a_stand_in(searched, loans, no_network):
    table = loans.assign(approved=np.where(2 * loans.skill + loans.savings > -0.3, "yes", "no")).head(1_000)
    result = searched(table, prediction="approved", goal=EVERY)
    notes = " ".join(result.search.notes)
    assert 'Gradient boosting on "skill", "savings" and "district" stands in' in notes
    assert "Thresholds by group could not be tried: the system in use gives decisions" in notes
    for effect in result.comparison.effects:
        rows = table.loc[effect.new.audited_rows.frame.index]
        expected = chances(effect.new.audited_rows, effect.candidate.policy)
        assert np.array_equal(Decider.of(result.analysis, effect.candidate).decide(rows).decisions, expected)


def test_a_column_that_restates_the_attribute_counts_as_reading_it(searched, loans, no_network):
    result = searched(
        loans.assign(is_b=(loans.group == "b").astype(int)).head(2_000), goal=EVERY, confirm=("is_b",)
    )
    assert result.log.tried[0].use == AttributeUse.READS
    assert {one.name: one.use for one in result.log.tried}[
        "Scores adjusted for demographic parity"
    ] == AttributeUse.READS
    assert "is_b" not in result.chosen.model.features
    assert result.log.tried[result.search.chosen].meets


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"holdout": 0.0}, "Nobody is held out"),
        ({"threshold": 2.0}, "gives everyone the same decision"),
        ({"label": None, "score": "skill", "threshold": 0.0}, "no outcome column"),
        ({"goal": {"max_gap": 1.5}}, "allowed gap is 1.5"),
        ({"goal": {"allow": ()}}, "No kind of alternative"),
        ({"goal": {"keep": ("group",)}}, 'cannot keep "group"'),
    ],
)
def test_what_cannot_be_searched_is_refused(searched, loans, changes, message):
    with pytest.raises(InputError, match=message):
        searched(loans, **changes)
