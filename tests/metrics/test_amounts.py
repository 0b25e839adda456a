"""Audits of amounts, against hand arithmetic, published figures, fairlearn, SciPy and statsmodels."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from fairlearn.metrics import MetricFrame, mean_prediction
from scipy import stats
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mean_absolute_error

import fairdash
from benchmarks.amounts import SHAPES, failing, lognormal, paid_less
from fairdash.api.audit import analysis_of
from fairdash.errors import InputError
from fairdash.metrics.criteria import Gap
from fairdash.reports.figures import gap_text
from fairdash.units import OWN_UNITS

CRITERIA = ("mean_prediction", "mean_residual", "mean_absolute_error")
ROLES = {"numeric": True, "protected": "g", "label": "y", "score": "p"}


def people(size=600, seed=0):
    random = np.random.default_rng(seed)
    group, job = random.choice(["a", "b", "c"], size), random.choice(["clerk", "cook"], size)
    x = random.normal(size=size) + (group == "a")
    p = 100 + 10 * x + 200 * (job == "cook") + 4 * (group == "b") + random.normal(0, 3, size)
    return pd.DataFrame({"g": group, "job": job, "x": x, "p": p, "y": p + random.lognormal(2, 0.6, size)})


def figures(audit):
    return audit.to_frame().to_numpy()


def clipped_deviation(values):
    return stats.mstats.winsorize(values.to_numpy(), (0.01, 0.01)).std(ddof=1)


@pytest.fixture(scope="module")
def cps(shared):
    frame = pd.read_csv(shared / "cps" / "CPS1988.csv")
    model = LinearRegression().fit(frame[["education", "experience"]], frame["wage"])
    return frame.assign(fitted=model.predict(frame[["education", "experience"]])), model


@pytest.mark.slow
@pytest.mark.parametrize("source", ["column", "model"])
def test_the_cps_wages_give_the_published_figures_and_fairlearns(cps, source):
    frame, model = cps
    scores = {"score": "fitted"} if source == "column" else {"model": model}
    audit = fairdash.audit(frame, numeric=True, protected="ethnicity", label="wage", **scores)
    found = audit.to_frame()[list(CRITERIA)]
    assert found.round(2).to_numpy().tolist() == [[564.33, 117.47, 234.53], [607.12, -10.11, 260.71]]
    assert audit.tolerance == pytest.approx(clipped_deviation(frame["wage"]) / 10)

    metrics = mean_prediction, lambda y, p: np.mean(p - y), mean_absolute_error
    theirs = MetricFrame(
        metrics=dict(zip(CRITERIA, metrics, strict=True)),
        y_true=frame["wage"],
        y_pred=frame["fitted"],
        sensitive_features=frame["ethnicity"],
    )
    assert found.to_numpy() == pytest.approx(theirs.by_group.to_numpy())
    assert [audit.criteria[name].gap for name in CRITERIA] == pytest.approx(theirs.difference().tolist())
    assert [audit.criteria[name].verdict for name in CRITERIA] == ["inconclusive", "fails", "inconclusive"]


def test_means_and_the_tolerance_by_hand():
    frame = pd.DataFrame({"g": list("aabb"), "p": [10, 20, 30, 50], "y": [12, 14, 36, 58], "w": [3, 1, 1, 1]})
    result = fairdash.audit(frame, **ROLES).to_dict()
    assert [[group[name]["value"] for name in CRITERIA] for group in result["groups"]] == [
        [15, 2, 4],
        [40, -7, 7],
    ]
    assert [result["criteria"][name]["gap"] for name in CRITERIA] == [25, 9, 3]
    assert list(result["criteria"]) == list(CRITERIA)
    assert result["tolerance"] == pytest.approx(frame["y"].std() / 10)
    assert "selection_rate" not in json.dumps(result, allow_nan=False)

    weighted = fairdash.audit(frame, **ROLES, weight="w").group("a").rates
    assert [weighted[name].value for name in CRITERIA] == [12.5, 0, 3]
    alone = fairdash.audit(frame, **ROLES | {"label": None})
    assert alone.tolerance == pytest.approx(frame["p"].std() / 10)
    assert alone.criteria["mean_residual"].verdict == "undefined"
    assert fairdash.audit(frame, **ROLES, tolerance=250).tolerance == 250


@pytest.mark.parametrize("wild", [999_999_999, -999_999_999])
def test_a_wild_amount_does_not_set_the_tolerance(wild):
    table = pd.DataFrame({"g": list("aabb"), "p": [wild, 10, 30, 30], "n": [1, 49, 25, 25]})
    # The wild amount becomes its neighbour: 10 if it is low, and 30 if it is high.
    low = 50 if wild < 0 else 49
    expected = 20 * (low * (100 - low) / 100 / 99) ** 0.5 / 10
    roles = ROLES | {"label": None, "confirm": "p"}
    assert fairdash.audit(table, **roles, count="n").tolerance == pytest.approx(expected)
    rows = table.loc[table.index.repeat(table["n"])].drop(columns="n").assign(w=0.07)
    assert fairdash.audit(rows, **roles).tolerance == pytest.approx(expected)
    assert fairdash.audit(rows, **roles, weight="w").tolerance == pytest.approx(expected)


def test_the_tolerance_clips_by_weight_and_never_to_nothing():
    frame = pd.DataFrame({"g": list("aab"), "p": [10, 30, 5_000], "w": [100, 99, 1]})
    roles = ROLES | {"label": None}
    assert fairdash.audit(frame, **roles, weight="w").tolerance == pytest.approx((100 * 3 / 2) ** 0.5 / 10)
    rare = pd.DataFrame({"g": ["a", "b"] * 200, "p": [700, 900] + [0] * 398})
    assert fairdash.audit(rare, **roles).tolerance == pytest.approx(rare["p"].std() / 10)


def test_the_widest_group_has_students_interval_stretched_upward():
    frame = people()
    frame.loc[frame["g"] == "a", "p"] *= 2
    own, found = (
        frame["p"][frame["g"] == "a"],
        fairdash.audit(frame, **ROLES).group("a").rates["mean_prediction"],
    )
    low, high = stats.ttest_1samp(own, 0).confidence_interval()
    half = high - own.mean()
    # With a skewness of four times the coefficient of variation, the lean is 2 half / mean.
    lean = 2 * half / own.mean()
    assert found.high == pytest.approx(own.mean() + half * (1 + lean + lean**2))
    assert found.low == pytest.approx(low)


def test_counts_row_order_units_and_the_engine_change_nothing():
    frame = people().assign(n=np.arange(600) % 3 + 1)
    counted = fairdash.audit(frame, **ROLES, count="n")
    repeated = fairdash.audit(
        frame.loc[frame.index.repeat(frame["n"])].sample(frac=1, random_state=0), **ROLES
    )
    engine = fairdash.audit(pl.from_pandas(frame).lazy(), **ROLES, count="n")
    for other in (repeated, engine):
        assert figures(other) == pytest.approx(figures(counted))
        assert other.tolerance == pytest.approx(counted.tolerance)
        apart = (one.to_dict()["at_same_prediction"]["groups"][0]["difference"] for one in (other, counted))
        assert next(apart) == pytest.approx(next(apart))
    cents = fairdash.audit(frame.assign(p=100 * frame["p"], y=100 * frame["y"]), **ROLES, count="n")
    assert figures(cents)[:, 1:] == pytest.approx(100 * figures(counted)[:, 1:])


def test_copies_of_a_persons_row_make_nothing_surer():
    frame = people().assign(id=range(600))
    copied = fairdash.audit(pd.concat([frame] * 4), **ROLES, person="id")
    assert figures(copied) == pytest.approx(figures(fairdash.audit(frame, **ROLES)))


@pytest.mark.parametrize("each", [1, 2])
def test_a_few_people_who_happen_to_be_alike_fail_nothing(each):
    frame = pd.DataFrame({"g": ["a", "b"] * each, "p": [5, 7] * each})
    assert (
        fairdash.audit(frame, **ROLES | {"label": None}).criteria["mean_prediction"].verdict == "inconclusive"
    )


@pytest.mark.parametrize(("level", "spread"), [(0.1, 0), (1e12, 1)])
def test_rounding_fails_nothing(level, spread):
    frame = people().assign(p=level + np.random.default_rng(0).normal(0, spread, 600))
    audit = fairdash.audit(frame, **ROLES | {"label": None}, tolerance=0)
    assert audit.criteria["mean_prediction"].verdict != "fails"


@pytest.mark.slow
def test_a_small_skewed_group_seldom_fails_by_chance_and_a_real_gap_does():
    assert failing(400, (10, 1_000), lognormal(1)) <= 0.05
    assert failing(100, (100, 1_000), lognormal(1), shift=0.7) > 0.95


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "size"),
    [("0.5, smallest group 1.5", 10), ("0.5, smallest group 1.5", 50), ("the same, as residuals", 100)],
)
def test_a_group_more_skewed_than_the_rest_seldom_fails_by_chance(shape, size):
    assert failing(600, (size, 500), SHAPES[shape]) <= 0.05


def test_a_real_gap_in_ordinary_pay_still_fails():
    assert failing(100, (100, 500), paid_less(0.5, 0.75)) >= 0.95


def test_negated_amounts_have_mirrored_limits():
    frame = people()
    plain, negated = (
        fairdash.audit(frame.assign(p=sign * frame["p"], y=sign * frame["y"]), **ROLES).group("a").rates
        for sign in (1, -1)
    )
    for name in ("mean_prediction", "mean_residual"):
        assert (negated[name].low, negated[name].high) == pytest.approx((-plain[name].high, -plain[name].low))


def test_people_without_an_outcome_count_in_the_mean_prediction():
    frame = people()
    frame.loc[(frame["g"] == "b") & (frame["p"] < 200), "y"] = np.nan
    audit = fairdash.audit(frame, **ROLES, reference="c")
    means = frame.groupby("g")["p"].mean()
    assert audit.versus_reference()[1].difference.value == pytest.approx(means["b"] - means["c"])
    assert audit.criteria["mean_prediction"].gap == pytest.approx(means.max() - means.min())
    assert audit.to_frame()["mean_prediction"].tolist() == pytest.approx(means.tolist())
    assert audit.to_frame()["mean_outcome"].tolist() == pytest.approx(frame.groupby("g")["y"].mean().tolist())
    assert audit.people == len(frame)


@pytest.mark.parametrize("weighted", [False, True])
def test_controls_are_least_squares_with_robust_errors(weighted):
    frame = people().assign(w=np.random.default_rng(1).lognormal(size=600) if weighted else 1.0)
    frame = frame[(frame["g"] != "b") | (frame.index < 200)]
    frame.loc[frame["g"] == "b", "p"] *= 1.2
    audit = fairdash.audit(frame, **ROLES, control=["job", "x"], reference="a", weight="w")
    fit = smf.wls("p ~ g + job + x", pair := frame[frame["g"] != "c"], weights=pair["w"]).fit(cov_type="HC1")
    found = audit.controlled.groups[0].adjusted.difference
    assert (found.value, found.low, found.high) == pytest.approx(
        (fit.params["g[T.b]"], *fit.conf_int().loc["g[T.b]"])
    )


def test_a_small_group_that_varies_little_gets_the_common_error():
    frame = people().query("g == 'a' or (g == 'b' and index < 200)")
    frame.loc[frame["g"] == "b", "p"] = 150
    found = fairdash.audit(frame, **ROLES, control="x").controlled.groups[0].adjusted.difference
    fit = smf.ols("p ~ g + x", frame).fit(use_t=False)
    assert (found.low, found.high) == pytest.approx(fit.conf_int().loc["g[T.b]"])


def test_pooling_segments_is_as_sharp_as_a_regression_on_them():
    frame = people().query("g != 'c'")
    analysis = analysis_of(frame, **ROLES, by="job")
    result, fit = analysis.full_audit.to_dict(), smf.ols("p ~ g + job", frame).fit()
    pooled = result["pooled"]["criteria"]["mean_prediction"]
    assert pooled["gap"] == pytest.approx(-fit.params["g[T.b]"])
    assert pooled["high"] - pooled["gap"] == pytest.approx(1.96 * fit.bse["g[T.b]"], rel=0.1)
    cooks = frame[frame["job"] == "cook"].groupby("g")["p"].mean()
    assert [group["mean_prediction"]["value"] for group in result["segments"][1]["groups"]] == pytest.approx(
        cooks
    )
    assert result["segments"][1]["tolerance"] == result["tolerance"]
    strata = analysis.with_settings(within=("job",)).full_audit.strata
    assert strata.gap.gap == pytest.approx(pooled["gap"])


def test_units_are_asked_about_for_a_logarithm_but_not_for_outcomes_that_are_mostly_nothing():
    random, frame = np.random.default_rng(0), people()
    with pytest.raises(InputError, match=r"same units\?\n.*alone: leave out label="):
        fairdash.audit(frame.assign(p=np.log(frame["p"])), **ROLES)
    claims = frame.assign(y=frame["p"] * 3 * (random.random(len(frame)) < 1 / 3))
    assert fairdash.audit(claims, **ROLES).people == len(frame)


def test_a_gap_that_opens_is_dated():
    frame = people(6_000).assign(day=np.repeat([f"2024-{month:02}-15" for month in range(1, 7)], 1_000))
    steady = frame.assign(p=frame["x"] * 10)
    moved = steady.assign(p=steady["p"] + 15 * ((frame["g"] == "c") & (frame["day"] > "2024-06")))
    assert [
        fairdash.audit(one, **ROLES, by="day", confirm="y").to_dict()["changed"] for one in (steady, moved)
    ] == [
        [],
        ["2024-06"],
    ]


@pytest.mark.parametrize("shift", [0, 2])
@pytest.mark.parametrize("grades", [False, True])
def test_at_the_same_prediction_only_a_real_difference_shows(shift, grades):
    random = np.random.default_rng(0)
    in_b = random.random(4_000) < 0.3
    p = random.lognormal(0.7 * in_b, 0.8)
    p = np.clip(p.round(), 0, 5) if grades else p
    frame = pd.DataFrame({"g": np.where(in_b, "b", "a"), "p": p, "y": p, "h": 3 * p + shift * in_b})
    frame["h"] += random.normal(size=4_000)
    result = fairdash.audit(frame, **ROLES, other_outcome="h").to_dict()["at_same_prediction"]
    found, fit = result["groups"][0]["difference"], smf.ols("h ~ g + p", frame).fit()
    assert found["value"] == pytest.approx(fit.params["g[T.b]"], abs=0.01)
    assert found["high"] - found["value"] == pytest.approx(1.96 * fit.bse["g[T.b]"], rel=0.2)
    assert found["verdict"] == ("fails" if shift else "holds")
    assert result["tolerance"] == pytest.approx(clipped_deviation(frame["h"]) / 10)


@pytest.mark.parametrize("kind", ["linear", "boosting"])
def test_a_built_in_regressor_predicts_as_scikit_learn_does(kind):
    analysis = analysis_of(people(), **ROLES | {"score": None}, builtin=kind, feature=["x", "p"])
    theirs = LinearRegression() if kind == "linear" else HistGradientBoostingRegressor(max_leaf_nodes=4)
    theirs.fit(analysis.training_rows.frame[["x", "p"]], analysis.training_rows.frame["y"])
    assert analysis.scoring.rows_with_outcome.scores == pytest.approx(
        theirs.predict(analysis.held_out_rows.frame[["x", "p"]]), rel=0.005
    )
    assert "180 held-out" in analysis.audit.basis


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 3}, '"threshold" belongs to a yes or no'),
        ({"min_ratio": 0.9}, '"min_ratio" belongs to a yes or no'),
        ({"selected": 1}, '"selected" belongs to a yes or no'),
        ({"lead_with": "equalized_odds"}, "no criterion for amounts"),
        ({"lead_with": "mean_residual", "numeric": None}, "no criterion for a yes or no"),
        ({"label_cut": 3}, '"label_cut" belongs to a yes or no'),
        ({"label": "job"}, "must hold numbers"),
        ({"tolerance": -1}, "amount of 0 or more"),
        ({"other_outcome": "job"}, "must hold numbers"),
        ({"other_outcome": "x", "numeric": None}, "Audit amounts"),
        ({"score": None, "builtin": "network"}, "does not predict amounts"),
        (
            {"score": None, "model": LogisticRegression().fit(pd.DataFrame({"x": [0, 1]}), [0, 1])},
            "not an amount",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_does_not_suit_amounts_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        fairdash.audit(people(), **ROLES | options)


def test_a_wide_interval_does_not_round_a_gap_away():
    assert (
        gap_text(Gap(units=OWN_UNITS, gap=2.8, low=0, high=412.5, tolerance=0.1177))
        == "2.80 (0.00 to 412.50)"
    )
