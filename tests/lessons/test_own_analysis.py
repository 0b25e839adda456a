"""The lessons on a user's own table, mostly on synthetic tables where the demo's takeaway would be false."""

import numpy as np
import pandas as pd
import pytest

from fairdash.api.audit import analysis_of
from fairdash.criteria import CORE_CRITERIA, Criterion
from fairdash.errors import InputError
from fairdash.lessons.catalog import lessons
from fairdash.metrics.decisions import chances
from tests.lessons.test_takeaways import accuracy, dots, gaps, per_cent, said

ADAPTED = ("proxies", "criteria", "cost", "small-groups")
WORDS = {"people": "tenants", "decision": "housed", "outcome": "paid"}


def tenants(shift=0.0, sizes=(1_500, 1_500), marked=False, **options):
    """Each group's income is `shift` above the last one's. With `marked`, the district is the group."""
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(len(sizes)), sizes)
    income = random.normal(shift * group)
    frame = pd.DataFrame(
        {
            "origin": [f"<g{at}>" for at in group],
            "income": income,
            "district": group if marked else random.integers(2, size=len(group)),
            "points": (600 + 50 * income).round(),
            "paid": (income + random.normal(size=len(group)) > 0).astype(int),
        }
    )
    given = {"label": "paid", "score": "points", "threshold": 600, "builtin": None} | options
    return analysis_of(frame, protected="origin", wording=WORDS, **given)


def twins():
    """Two groups with the very same rows."""
    half = tenants(sizes=(800, 1)).source.frame[:800]
    frame = pd.concat([half, half.assign(origin="<g1>")])
    return analysis_of(frame, protected="origin", label="paid", score="points", threshold=600)


def predicted(slug, analysis):
    lesson = lessons()[slug].adapt(analysis)
    return lesson.prediction.answer, lesson.scene(lesson.prediction.shown_at)


@pytest.mark.parametrize("criterion", CORE_CRITERIA)
def test_criteria_start_from_the_system_in_use_and_speak_its_words(criterion):
    analysis = tenants(1.0)
    lesson, frame = lessons()["criteria"].adapt(analysis), analysis.source.frame
    first, best = (lesson.scene({"criterion": criterion, "optimum": one}) for one in (False, True))
    assert dots(first)[0] == pytest.approx(100 * (frame["points"] >= 600).groupby(frame["origin"]).mean())
    assert first.picture.rows[1].title == "Housed, of 100 tenants who paid"
    assert gaps(first)[criterion] == said(first, "Not yet: the gap is # points")
    assert [gaps(best)[criterion], accuracy(best)] == said(best, "the gap is # points.*accuracy #%")
    assert gaps(best)[criterion] < 5.0001


def test_where_the_groups_are_alike_one_criterion_brings_the_others():
    answer, shown = predicted("criteria", twins())
    assert (answer, "The other two are met as well" in shown.takeaway) == ("Here, yes", True)
    assert predicted("criteria", tenants(1.0))[0] == "Not here"


def test_selecting_nobody_is_not_passed_off_as_meeting_a_criterion():
    lesson = lessons()["criteria"].adapt(tenants(1.0))
    highest = {control.key: max(control.options) for control in lesson.controls if control.slider}
    assert "decides nothing" in lesson.scene(highest).takeaway


def test_of_many_groups_the_gap_is_that_of_the_groups_with_sliders():
    lesson = lessons()["criteria"].adapt(tenants(0.3, sizes=(300, 500, 400, 100, 600, 90)))
    shown = lesson.scene({})
    assert shown.picture.groups == ("<g0>", "<g1>", "<g2>", "<g4>")
    assert np.ptp(per_cent(shown)[[0, 1, 2, 4]]) == said(shown, "the gap is # points")


@pytest.mark.parametrize("adverse", [False, True])
def test_levelling_down_helps_nobody_whichever_decision_is_the_good_one(adverse):
    analysis = tenants(1.0, adverse=adverse)
    answer, shown = predicted("cost", analysis)
    moved = chances(analysis.scoring.rows_with_outcome, shown.situation.policy) - chances(
        analysis.scoring.rows_with_outcome, analysis.policy
    )
    assert (moved if adverse else -moved).min() == 0
    assert [0, np.abs(moved).sum()] == said(shown, "housed: # people. .* housed: #")
    assert (answer, "levelling down" in shown.takeaway, np.ptp(dots(shown)[1]) < 1) == ("Yes", True, True)


def test_with_no_gap_there_is_nothing_to_level_down():
    answer, shown = predicted("cost", twins())
    assert (answer, shown.takeaway.endswith("Nobody's decision changes.")) == ("No", True)


@pytest.mark.slow
def test_hiding_the_attribute_leaves_a_gap_only_where_the_features_differ():
    answer, shown = predicted("proxies", tenants(1.0, marked=True))
    assert np.ptp(per_cent(shown)) == said(shown, "gap is # points")
    assert (answer, shown.table.columns[1]) == ("Yes", "district")
    assert set(shown.situation.model.features) == {"income", "district"}
    answer, shown = predicted("proxies", tenants())
    assert (answer, "Neither is clearly more than chance" in shown.takeaway) == ("No", True)


def test_hiding_the_attribute_can_close_the_gap():
    frame = tenants().source.frame
    frame = frame.assign(paid=frame["paid"] * ((frame["origin"] == "<g0>") | (frame.index % 2 == 0)))
    analysis = analysis_of(frame, protected="origin", label="paid", drop="points", builtin="logistic")
    answer, shown = predicted("proxies", analysis)
    assert (answer, "No clear gap is left" in shown.takeaway) == ("No", True)


@pytest.mark.parametrize(
    ("shift", "small", "answer", "reading"),
    [(0, 12, "Over 50", "could well be chance"), (1.0, 2_000, "Under 10", "hard to put down to chance")],
)
def test_the_real_gap_is_set_beside_lotteries_of_the_same_sizes(shift, small, answer, reading):
    found, shown = predicted("small-groups", tenants(shift, sizes=(3_000, small), label=None))
    real, drawn = np.ptp(per_cent(shown)), np.abs(np.concatenate([t.x for t in shown.picture.figure.data]))
    assert [real, (drawn >= real - 1e-9).sum()] == said(shown, "“<g0>” is # points.*: # of the 100")
    assert np.sqrt(np.mean(drawn**2)) == pytest.approx(50 * np.sqrt(1 / small + 1 / 3_000), rel=0.25)
    assert (found, reading in shown.takeaway) == (answer, True)


@pytest.mark.parametrize(
    ("slugs", "options", "lack"),
    [
        (ADAPTED[:3], {"label": None}, "needs the true outcomes"),
        (ADAPTED[1:3], {"score": None, "threshold": None, "prediction": "district"}, "moves thresholds"),
        (ADAPTED[:1], {"drop": ["income", "district"]}, "needs features"),
        (
            ADAPTED,
            {"numeric": True, "label": "income", "threshold": None, "confirm": "income"},
            "needs a yes or no",
        ),
        (ADAPTED[:3], {"top": 100, "threshold": None}, "a ranking|moves thresholds"),
        (ADAPTED, {"sizes": (200,)}, "needs two groups"),
    ],
)
def test_what_is_lacking_is_named(slugs, options, lack):
    analysis = tenants(**options)
    for slug in slugs:
        with pytest.raises(InputError, match=lack):
            lessons()[slug].adapt(analysis)


def test_equal_opportunity_under_a_harmful_decision_is_about_false_alarms():
    lesson = lessons()["criteria"].adapt(tenants(1.0, adverse=True))
    shown = lesson.scene({"criterion": Criterion.EQUAL_OPPORTUNITY})
    assert [bool(row.tag) for row in shown.picture.rows] == [False, False, True]
    assert np.ptp(dots(shown)[2]) == said(shown, "the gap is # points")


@pytest.mark.slow
@pytest.mark.parametrize("slug", ADAPTED[:3])
def test_a_group_that_is_not_drawn_is_named(slug):
    _, shown = predicted(slug, tenants(0.2, sizes=(1_500, 1_500, 20)))
    assert shown.picture.groups == ("<g0>", "<g1>")
    assert 'Not drawn: "<g2>", too small' in shown.takeaway
    assert "for lack of room" in predicted(slug, tenants(0.2, sizes=(400,) * 5))[1].takeaway


@pytest.mark.slow
@pytest.mark.parametrize("slug", lessons())
def test_no_backslash_in_a_formula_became_a_control_character(slug):
    lesson = lessons()[slug]
    for one in (lesson, *([lesson.adapt(tenants())] if lesson.adapt else [])):
        assert all(formula.isprintable() for formula in one.formulas.values())
