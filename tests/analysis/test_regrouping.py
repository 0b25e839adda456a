import numpy as np
import pandas as pd
import pytest

from fairdash import InputError
from fairdash.analysis.regrouping import attributes_read, likely_attributes, regrouped, scan
from fairdash.analysis.saved import Saved
from fairdash.api.audit import analysis_of
from fairdash.goal import Aim, Goal
from fairdash.metrics.audit_data import audit_frame
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.settings import Condition

NORTH = (Condition(column="region", values=("north",)),)


def people(size=3_000, seed=0, harm=0.0):
    """Synthetic. Only older women's scores are lowered, by `harm`."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "sex": random.choice(["F", "M"], size),
            "age": random.integers(18, 70, size),
            "race": random.choice(list("abc"), size),
            "region": random.choice(["north", "south"], size),
            "skill": random.normal(size=size),
        }
    )
    score = frame.skill - harm * ((frame.sex == "F") & (frame.age >= 60))
    return frame.assign(score=score, hired=(frame.skill + random.normal(size=size) > 0) * 1)


def test_other_groups_keep_the_model_its_features_and_its_split_also_when_saved():
    roles = {"protected": "sex", "label": "hired", "builtin": "logistic", "confirm": "race"}
    analysis = analysis_of(people().drop(columns="score"), **roles)
    by_race = regrouped(analysis, ["race"])
    assert (by_race.model, attributes_read(analysis), attributes_read(by_race)) == (
        analysis.model,
        (),
        ("race",),
    )
    assert by_race.scoring.rows_with_outcome.frame.index.equals(
        analysis.scoring.rows_with_outcome.frame.index
    )
    rows = analysis.scoring.rows_with_outcome.frame.assign(
        selected=analysis.scoring.rows_with_outcome.scores >= 0.5
    )
    assert audit_frame(by_race.audit).selection_rate.to_dict() == pytest.approx(
        rows.groupby("race").selected.mean().to_dict()
    )
    reopened = Saved.from_json(Saved.of(by_race).to_json()).open(analysis.source)
    assert reopened.full_audit.to_dict() == by_race.full_audit.to_dict()
    with pytest.raises(InputError, match="need an attribute"):
        regrouped(analysis, [])


def test_a_focus_moves_neither_the_threshold_to_start_from_nor_who_is_held_out():
    frame = people()
    analysis = analysis_of(frame, protected="sex", label="hired", score="score", explore=True)
    fitted = analysis.trying(Optimizer.of(analysis).fit(Goal(Aim.DEMOGRAPHIC_PARITY)).candidate(analysis))
    north = fitted.with_settings(focus=NORTH)
    assert north.baseline.policy.threshold == pytest.approx(frame.score.median())
    assert north.result.held_out
    assert north.audited_rows.frame.equals(fitted.audited_rows.frame.query("region == 'north'"))
    assert north.with_settings(focus=()).full_audit.to_dict() == fitted.full_audit.to_dict()
    with pytest.raises(InputError, match="passes the filter"):
        analysis.with_settings(focus=(Condition(column="age", low=200),))


def test_a_scan_leads_with_the_pair_that_is_harmed():
    analysis = analysis_of(people(harm=1.5), protected="race", score="score", threshold=0)
    assert likely_attributes(analysis) == ["race", "sex", "age"]
    looks = scan(analysis, likely_attributes(analysis)).looks
    assert (len(looks), looks[0].columns, looks[0].gap.verdict) == (6, ("sex", "age"), "fails")
    taken = regrouped(analysis, looks[0].columns, bins=looks[0].bins).audit.criteria[looks[0].criterion]
    assert taken.gap == looks[0].gap.gap
    assert taken.low > looks[0].gap.low


@pytest.mark.slow
def test_with_no_true_gap_a_scan_seldom_finds_one():
    def alarms(seed):
        analysis = analysis_of(
            people(600, seed), protected="sex", label="hired", score="score", threshold=0, tolerance=0
        )
        return any(
            look.gap.verdict == "fails" for look in scan(analysis, ["sex", "age", "race", "region"]).looks
        )

    assert sum(map(alarms, range(40))) <= 2
