import json

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from fairlearn.metrics import MetricFrame, true_positive_rate
from statsmodels.stats.contingency_tables import StratifiedTable

import fairdash
from benchmarks.applications import STAGES, synthetic_applications
from fairdash.api.audit import analysis_of
from fairdash.criteria import Criterion
from fairdash.rates import RATES

PARITY = Criterion.DEMOGRAPHIC_PARITY
ROLES = {"protected": "sex", "label": "succeeded", "score": "score", "confirm": ["n", "w"]}


@pytest.fixture(scope="module")
def people():
    frame = synthetic_applications(6_000)
    random = np.random.default_rng(1)
    return frame.assign(
        n=random.integers(1, 4, len(frame)), who=frame["applicant"] // 2, w=random.random(len(frame))
    )


def values(audit):
    return {g["name"]: [g["n"], *(g[rate]["value"] for rate in RATES)] for g in audit["groups"]}


def counted(rows):
    """From (segment, group, selected, people)."""
    cells = [(s, g, d, n) for s, g, hits, of in rows for d, n in ((1, hits), (0, of - hits))]
    frame = pd.DataFrame(cells, columns=["segment", "group", "decision", "n"])
    return fairdash.audit(frame, protected="group", prediction="decision", count="n", by="segment")


@pytest.mark.slow
@pytest.mark.parametrize(
    "more", [{}, {"count": "n"}, {"weight": "w"}, {"person": "who"}, {"protected": "race"}]
)
def test_each_segment_has_the_rates_of_a_separate_audit(people, more):
    options = ROLES | more
    segments = fairdash.audit(people, by="department", **options).to_dict()["segments"]
    assert len(segments) == 8
    for segment in segments:
        alone = fairdash.audit(
            people[people["department"] == segment["segment"]["department"]], **options
        ).to_dict()
        assert (segment["people"], values(segment)) == (alone["people"], values(alone))
        wide, narrow = (one["criteria"][PARITY] for one in (segment, alone))
        assert wide["gap"] == narrow["gap"]
        assert wide["high"] > narrow["high"] or narrow["high"] == 1


@pytest.mark.slow
def test_crossed_segments_agree_with_fairlearn_at_another_threshold(people):
    known = people.dropna(subset="succeeded")
    found = fairdash.audit(known, by=["department", "age_band"], **ROLES).at(0.7).breakdown.to_frame()
    expected = MetricFrame(
        metrics=true_positive_rate,
        y_true=known["succeeded"] == "yes",
        y_pred=known["score"] >= 0.7,
        sensitive_features=known["sex"],
        control_features=known[["department", "age_band"]],
    ).by_group
    assert found["true_positive_rate"].to_dict() == pytest.approx(expected.to_dict())


def test_the_pooled_figures_are_mantel_and_haenszels():
    audit = counted(
        [("x", "a", 30, 100), ("x", "b", 10, 50), ("y", "a", 40, 50), ("y", "b", 36, 60), ("z", "a", 1, 9)]
    )
    pooled = audit.to_dict()["pooled"]
    weights = np.array([100 * 50 / 150, 50 * 60 / 110])
    assert pooled["criteria"][PARITY]["gap"] == pytest.approx(weights @ [0.1, 0.2] / weights.sum())
    tables = [[[10, 40], [30, 70]], [[36, 24], [40, 10]]]
    (versus,) = pooled["versus_reference"]
    assert versus["ratio"]["value"] == pytest.approx(StratifiedTable(tables).riskratio_pooled)


def test_opposite_gaps_cancel_but_the_pooled_figure_does_not_hold():
    audit = counted([("x", "a", 6e3, 1e4), ("x", "b", 4e3, 1e4), ("y", "a", 4e3, 1e4), ("y", "b", 6e3, 1e4)])
    pooled = audit.breakdown.pooled.gap(PARITY)
    assert (audit.criteria[PARITY].verdict, pooled.gap, pooled.verdict) == ("holds", 0, "inconclusive")
    assert [part.gap(PARITY).verdict for part in audit.breakdown.segments] == ["fails", "fails"]


def test_a_gap_that_fails_alone_is_inconclusive_among_many_segments():
    marginal = [("x", "a", 290, 500), ("x", "b", 225, 500)]
    others = [(str(n), group, 250, 500) for n in range(39) for group in "ab"]
    verdicts = [
        counted(rows).breakdown.segments[-1].gap(PARITY).verdict for rows in (marginal, marginal + others)
    ]
    assert verdicts == ["fails", "inconclusive"]


def test_segments_may_lack_a_group_the_reference_outcomes_or_a_name():
    frame = pd.DataFrame(
        {
            "unit": ["x", "x", "x", "y", "y", "z", "z", None],
            "group": list("abcbcabb"),
            "decision": [1, 0, 1, 1, 0, 1, 0, 1],
            "outcome": [1, 0, 0, 1, 0, None, None, 1],
        }
    )
    audit = fairdash.audit(
        frame, protected="group", prediction="decision", label="outcome", by="unit", reference="a"
    )
    segments = json.loads(json.dumps(audit.to_dict(), allow_nan=False))["segments"]
    assert [(s["segment"]["unit"], s["people"], [g["n"] for g in s["groups"]]) for s in segments] == [
        ("x", 3, [1, 1, 1]),
        ("y", 2, [0, 1, 1]),
        ("z", 2, [1, 1]),
        (None, 1, [0, 1]),
    ]
    assert audit.breakdown.to_frame().loc[("(missing)", "b"), "n"] == 1
    assert segments[2]["with_unknown_outcomes"]["criteria"][PARITY]["gap"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"by": "department"}, {"period": "quarter"}, {"by": "w"}, {"by": ["n", "applied"], "period": "year"}],
)
def test_a_segments_conditions_focus_on_exactly_its_people(people, options):
    analysis = analysis_of(
        people, protected="sex", label="succeeded", builtin="logistic", feature="score", **options
    )
    breakdown = analysis.full_audit.breakdown
    for part in (breakdown.crossed[0], breakdown.crossed[-1]):
        focus = breakdown.segmenting.conditions(breakdown.segmenting.crossed.columns, part.key)
        focused = analysis.with_settings(focus=focus).audit
        assert np.array_equal(focused.counts.people, part.audit.counts.people)


ENGINES = {"polars": lambda frame: pl.from_pandas(frame).lazy(), "duckdb": duckdb.from_df}


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("typed", [False, True])
def test_engines_give_pandas_figures(people, engine, typed):
    frame = people.assign(applied=pd.to_datetime(people["applied"]), score=people["w"]) if typed else people
    options = {"by": "age_band", "period": "quarter", "stage": STAGES, **ROLES}
    ours, theirs = (fairdash.audit(data, **options).to_dict() for data in (frame, ENGINES[engine](frame)))
    for key, name in (("segments", "segment"), ("stages", "in_progress")):
        assert [(one[name], values(one)) for one in theirs[key]] == [
            (one[name], values(one)) for one in ours[key]
        ]
    assert theirs["changed"] == ours["changed"]


@pytest.mark.slow
@pytest.mark.parametrize("given", [lambda frame: frame, *ENGINES.values()], ids=["pandas", *ENGINES])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "applicant"}, "more than 1,000 segments"),
        ({"by": ["department", "race", "age_band", "applied"]}, "more than 1,000 segments"),
        ({"by": "sex"}, "cannot differ in group"),
        ({"by": "departmnt"}, 'Did you mean "department"'),
        ({"period": "week"}, 'no period "week"'),
    ],
)
def test_bad_segments_are_refused(people, given, options, message):
    with pytest.raises(fairdash.InputError, match=message):
        fairdash.audit(given(people), **ROLES, **options)


def test_too_many_pairs_of_groups_in_all_segments_are_refused():
    cells = pd.MultiIndex.from_product([range(51), range(200), [0, 1]], names=["branch", "g", "hired"])
    frame = cells.to_frame(index=False).astype({"g": str})
    with pytest.raises(fairdash.InputError, match=f"51 segments give {51 * 199 * 100:,} pairs"):
        fairdash.audit(frame, protected="g", prediction="hired", by="branch", confirm="branch").to_dict()
