from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairdash.data.dataset import prepare
from fairdash.goal import Aim, Goal
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.adversarial.sweep import sweep
from fairdash.settings import Criterion, Settings
from fairdash.storage.models import model_to_bytes

PARITY = Goal(Aim.DEMOGRAPHIC_PARITY)
QUICK = Recipe(strengths=(3,), steps=250, threshold=0.5)


def gaps(swept, frame):
    """The gap in the decisions really made about these people, with no adversary and with one."""
    scores = (checkpoint.network.predict_proba(frame)[:, 1] for checkpoint in swept.checkpoints)
    return [np.ptp(frame.assign(selected=s >= 0.5).groupby("group")["selected"].mean()) for s in scores]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("criterion", "adverse", "outcomes"),
    [
        (Criterion.EQUAL_OPPORTUNITY, False, ["yes"]),
        (Criterion.EQUAL_OPPORTUNITY, True, ["no"]),
        (Criterion.EQUALIZED_ODDS, False, ["yes", "no"]),
    ],
)
def test_each_criterion_closes_its_own_gap(analysis, criterion, adverse, outcomes):
    swept = sweep(analysis.training_rows, Goal(Aim(criterion)), QUICK, adverse=adverse)
    assert swept.chosen == 1
    for outcome in outcomes:
        before, after = gaps(swept, analysis.held_out_rows.frame.query(f"repaid == {outcome!r}"))
        assert after < before / 2


@pytest.mark.slow
def test_a_table_of_counts_is_debiased_like_its_people(loans, settings):
    table = loans.value_counts().reset_index(name="n")
    swept = sweep(prepare(table, replace(settings, count="n")), PARITY, QUICK)
    before, after = gaps(swept, loans)
    assert swept.validation_people == pytest.approx(0.2 * len(loans), rel=0.06)
    assert before > 0.2
    assert after < 0.04


@pytest.mark.slow
def test_rows_with_no_protected_value_still_teach_the_task(loans, settings):
    # Only people of middling skill have a group, so the rest can be learned from the others alone.
    frame = loans.assign(group=loans["group"].where(loans["skill"].abs() < 0.5))
    frame.loc[frame["skill"] > 1, "repaid"] = "no"
    swept = sweep(prepare(frame, settings), PARITY, QUICK)
    assert swept.exempt == ("group (missing)",)
    assert swept.checkpoints[1].network.predict_proba(frame[frame["skill"] > 1.5])[:, 1].max() < 0.5


@pytest.mark.slow
def test_the_same_seed_gives_the_same_networks_and_progress_shows_every_reading(analysis):
    events, recipe = [], replace(QUICK, steps=20)
    runs = [
        sweep(
            analysis.training_rows,
            PARITY,
            recipe,
            seed=seed,
            progress=lambda done, _, moment: events.append((done, moment)),
        )
        for seed in (1, 1, 2)
    ]
    first, again, other = (model_to_bytes(run.checkpoints[1].network) for run in runs)
    assert first == again != other
    assert [done for done, _ in events[:20]] == pytest.approx(np.arange(1, 21) / 20)
    assert events[19][1]["gap"] == runs[0].history[-1].gap


@pytest.mark.slow
def test_before_does_not_depend_on_the_adversaries_beside_it(analysis):
    runs = (
        sweep(analysis.training_rows, PARITY, replace(QUICK, steps=20, strengths=(strength,)))
        for strength in (1, 50)
    )
    weak, strong = (
        [c.network.predict_proba(analysis.held_out_rows.frame) for c in run.checkpoints] for run in runs
    )
    assert (weak[0] == strong[0]).all()
    assert (weak[1] != strong[1]).any()


@pytest.mark.slow
def test_rare_outcomes_among_many_uneven_groups_get_a_threshold_that_selects_someone():
    random, size = np.random.default_rng(0), 6_000
    frame = pd.DataFrame({"g": random.geometric(0.15, size).astype(str), "x": random.normal(size=size)})
    frame["y"] = frame["x"] + random.logistic(size=size) > 3.5
    data = prepare(frame, Settings(protected=("g",), label="y"))
    swept = sweep(data, PARITY, Recipe(strengths=(1,), steps=200))
    assert len(data.groups) > 35
    assert 10 < len(swept.exempt) < len(data.groups) - 10
    assert swept.threshold < 0.3
    assert swept.checkpoints[swept.chosen].validation.health == Health.SOUND


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.15, 0.8])
def test_every_network_selects_the_share_asked_for_and_the_gap_closes_there(loans, settings, share):
    frame = loans.assign(skill=loans["skill"] + np.random.default_rng(1).uniform(-0.05, 0.05, len(loans)))
    swept = sweep(prepare(frame, settings), PARITY, QUICK, share=share)
    plain, pushed = (
        pd.Series(one.network.predict_proba(frame)[:, 1] >= one.network.threshold)
        for one in swept.checkpoints
    )
    assert (plain.mean(), pushed.mean()) == pytest.approx((share, share), abs=0.002)
    assert (
        np.ptp(plain.groupby(frame["group"]).mean())
        > 0.2
        > 0.04
        > np.ptp(pushed.groupby(frame["group"]).mean())
    )
