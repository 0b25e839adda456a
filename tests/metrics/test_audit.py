import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fairdash
from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.demos import DEMOS
from fairdash.metrics.audit_data import audit_frame
from fairdash.policy import Rule, ThresholdPolicy

ROLES = {"protected": "g", "label": "y", "score": "s"}


def test_every_rate_by_hand():
    cells = pd.DataFrame({"g": "a", "y": [0, 0, 1, 1], "s": [0, 1, 0, 1], "n": [50, 10, 15, 25]})
    rates = fairdash.audit(cells, count="n", **ROLES).groups[0].rates
    assert {name: rate.value for name, rate in rates.items()} == pytest.approx(
        {
            "base_rate": 40 / 100,
            "selection_rate": 35 / 100,
            "true_positive_rate": 25 / 40,
            "false_positive_rate": 10 / 60,
            "true_negative_rate": 50 / 60,
            "false_negative_rate": 15 / 40,
            "precision": 25 / 35,
            "accuracy": 75 / 100,
        }
    )


@pytest.mark.slow
@pytest.mark.parametrize("weighted", [False, True])
def test_rates_and_gaps_equal_fairlearn(weighted):
    from fairlearn import metrics

    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": random.choice(list("abcd"), 2000), "s": random.random(2000).round(2)})
    frame["y"] = (random.random(2000) < frame["s"]).astype(int)
    frame["w"] = random.lognormal(size=2000) if weighted else 1.0
    ours = fairdash.audit(frame, threshold=0.4, weight="w" if weighted else None, **ROLES)
    truth = frame["y"], (frame["s"] >= 0.4).astype(int)
    for rate in ("selection_rate", "true_positive_rate", "false_positive_rate", "false_negative_rate"):
        theirs = metrics.MetricFrame(
            metrics=getattr(metrics, rate),
            y_true=truth[0],
            y_pred=truth[1],
            sensitive_features=frame["g"],
            sample_params={"sample_weight": frame["w"]},
        )
        np.testing.assert_allclose(ours.to_frame()[rate], theirs.by_group)
    for criterion in CORE_CRITERIA:
        difference = getattr(metrics, f"{criterion}_difference")
        assert ours.criteria[criterion].gap == pytest.approx(
            difference(*truth, sensitive_features=frame["g"], sample_weight=frame["w"])
        )


def assert_propublica_table(table):
    rows = table.loc[["African-American", "Caucasian"]]
    assert rows["n"].tolist() == [3696, 2454]
    assert (100 * rows["false_positive_rate"]).round(2).tolist() == [44.85, 23.45]
    assert (100 * rows["false_negative_rate"]).round(2).tolist() == [27.99, 47.72]
    assert rows["precision"].round(3).tolist() == [0.630, 0.591]


def test_the_compas_demo_gives_the_published_table():
    assert_propublica_table(audit_frame(analyse(Source.of_demo("compas"), DEMOS["compas"].settings).audit))


def test_the_compas_file_gives_the_published_table(cli, shared):
    roles = "--protected race --label two_year_recid --score decile_score --threshold 5 --adverse --json"
    result = cli("audit", shared / "compas" / "compas-scores-two-years.csv", *roles.split()).json
    table = pd.DataFrame(
        {
            g["group"]["race"]: {k: v["value"] for k, v in g.items() if "rate" in k or k == "precision"}
            | {"n": g["n"]}
            for g in result["groups"]
        }
    ).T
    assert result["rows"] == 7214
    assert result["criteria"]["equal_opportunity"]["rate"] == "false_positive_rate"
    assert_propublica_table(table)


def test_a_lottery_gives_expected_rates():
    frame = pd.DataFrame({"g": list("aaaa"), "y": [0, 0, 1, 1], "s": [1, 2, 3, 4]})
    policy = ThresholdPolicy(((("a",), Rule((2.0, 4.0), (0.25, 0.75))),))
    result = fairdash.audit(frame, **ROLES, threshold=2).at(policy)
    assert result.counts.people.tolist() == [[[1.75, 0.25], [0.75, 1.25]]]
    assert any("lottery" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("scores", "threshold"), [([0.1, 0.2, 0.3, 1], 0.5), ([1, 2, 4, 9], 3), ([1, 4, 4, 9], 4)]
)
def test_exploring_starts_from_a_half_or_the_median(scores, threshold):
    result = fairdash.audit(
        pd.DataFrame({"g": list("abab"), "s": scores}), protected="g", score="s", explore=True
    )
    assert result.to_dict()["threshold"] == threshold
    assert any("only a place to start from" in warning for warning in result.warnings)


people = st.lists(
    st.tuples(st.sampled_from("abc"), st.integers(0, 1), st.integers(0, 5), st.integers(1, 4)),
    min_size=2,
    max_size=30,
).map(lambda rows: pd.DataFrame([("a", 0, 0, 1), ("b", 1, 5, 1), *rows], columns=["g", "y", "s", "n"]))
rows = people.map(lambda frame: frame.drop(columns="n"))


def figures(frame, **options):
    result = fairdash.audit(frame, **{**ROLES, "threshold": 3, **options})
    gaps = [[gap.gap, gap.low, gap.high] for gap in result.criteria.values()]
    return np.r_[result.to_frame().to_numpy(float).ravel(), np.array(gaps, dtype=float).ravel()]


@pytest.mark.slow
@given(people)
def test_figures_ignore_row_order_spelling_scale_and_layout(frame):
    expected = figures(frame, count="n")
    alike = [
        figures(frame.sample(frac=1, random_state=0), count="n"),
        figures(frame.assign(y=frame["y"].map({0: "No", 1: "yes "})), count="n"),
        figures(frame.assign(y=frame["y"].map({0: "z", 1: "a"})), count="n", positive="a"),
        figures(frame.assign(s=frame["s"] * 100 - 7), count="n", threshold=293),
        figures(frame.assign(w=2.5), count="n", weight="w"),
        figures(frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")),
    ]
    for other in alike:
        np.testing.assert_allclose(other, expected, atol=1e-9)


@pytest.mark.slow
@given(rows)
def test_turning_outcomes_and_decisions_round_changes_no_gap_or_ratio(frame):
    helps = fairdash.audit(frame, threshold=3, **ROLES)
    harms = fairdash.audit(frame.assign(s=-frame["s"]), threshold=-2.5, positive=0, adverse=True, **ROLES)
    np.testing.assert_allclose(harms.to_frame()["impact_ratio"], helps.to_frame()["impact_ratio"])
    for criterion in (*CORE_CRITERIA, "four_fifths"):
        gap, other = helps.criteria[criterion], harms.criteria[criterion]
        assert (other.gap, other.low, other.high) == pytest.approx((gap.gap, gap.low, gap.high))


@pytest.mark.slow
@given(rows, st.integers(-1, 6))
def test_moving_the_threshold_equals_auditing_anew_and_intervals_hold_their_figure(frame, threshold):
    moved = fairdash.audit(frame, threshold=3, **ROLES).at(threshold)
    assert moved.to_dict() == fairdash.audit(frame, threshold=threshold, **ROLES).to_dict()
    for group in moved.groups:
        for found in (*group.rates.values(), group.impact_ratio):
            assert found.value is None or 0 <= found.low <= found.value <= found.high <= 1
    assert all(gap.gap is None or 0 <= gap.low <= gap.gap <= gap.high <= 1 for gap in moved.criteria.values())
