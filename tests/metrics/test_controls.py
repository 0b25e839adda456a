import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import fairdash

ROLES = {"protected": "g", "prediction": "p"}
RACES = ["black", "asian", "white", "amind", "hipac"]


@pytest.fixture(scope="module")
def people():
    """The group acts on the decision only through `x` and `job`."""
    random = np.random.default_rng(0)
    member = random.random(4_000) < 0.4
    frame = pd.DataFrame(
        {"g": np.where(member, "b", "a"), "x": (random.normal(size=4_000) - member).round(1)}
    )
    frame["job"] = random.choice(["clerk", "nurse", "driver"], 4_000)
    frame["w"] = random.lognormal(size=4_000)
    return frame.assign(p=random.random(4_000) < expit(frame["x"] + (frame["job"] == "nurse")))


def figures(found):
    return [found[name][end] for name in ("odds_ratio", "difference") for end in ("value", "low", "high")]


def controlled(frame, **options):
    return fairdash.audit(frame, **{**ROLES, "control": ["x", "job"], **options}).to_dict()["controlled"][0]


def test_the_figures_equal_a_plain_regression_on_the_rows(people):
    from statsmodels.formula.api import logit

    fit = logit("p ~ b + x + job", people.assign(p=1 * people["p"], b=1 * (people["g"] == "b"))).fit(disp=0)
    margin = fit.get_margeff(dummy=True).summary_frame().loc["b"].iloc[[0, 4, 5]]
    found = controlled(people)
    assert figures(found) == pytest.approx(
        [*np.exp([fit.params["b"], *fit.conf_int().loc["b"]]), *margin], rel=1e-4
    )
    rates = people.groupby("g")["p"].mean()
    assert found["raw"]["difference"]["value"] == pytest.approx(rates["b"] - rates["a"])
    assert found["raw"]["difference"]["high"] < found["difference"]["low"] < 0 < found["difference"]["high"]


def test_weights_get_the_sandwich_interval(people):
    from statsmodels.api import families
    from statsmodels.formula.api import glm

    rows = people.assign(p=1 * people["p"])
    fit = glm("p ~ g + x + job", rows, family=families.Binomial(), var_weights=rows["w"]).fit(cov_type="HC0")
    expected = np.exp([fit.params["g[T.b]"], *fit.conf_int().loc["g[T.b]"]])
    assert figures(controlled(people, weight="w"))[:3] == pytest.approx(expected, rel=1e-4)


@pytest.mark.slow
def test_counts_units_repeated_controls_and_engines_change_nothing(people):
    import duckdb
    import polars

    cells = people.groupby(["g", "x", "job", "p"]).size().reset_index(name="n")
    for other in (
        controlled(cells, count="n"),
        controlled(people.assign(x=people["x"] * 1e6 + 1e9)),
        controlled(people.assign(twice=2 * people["x"], one=1), control=["x", "JOB", "twice", "one"]),
        controlled(polars.from_pandas(people).lazy()),
        controlled(duckdb.from_df(people.astype({"g": object, "job": object}))),
    ):
        assert figures(other) == pytest.approx(figures(controlled(people)), rel=1e-4)


def test_another_threshold_is_adjusted_anew(people):
    frame = people.assign(s=people["w"] + people["x"])
    options = {"protected": "g", "score": "s", "control": "x", "confirm": "w"}
    moved = fairdash.audit(frame, threshold=0, **options).at(1).to_dict()["controlled"]
    assert moved == fairdash.audit(frame, threshold=1, **options).to_dict()["controlled"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.assign(p=f["x"] > 0), "separation"),
        (lambda f: f.assign(p=f["x"] + 0.5 * (f["g"] == "b") > 0.01), "separation"),
        (lambda f: f.assign(job=f["g"] + f["job"]), "no like people"),
        (lambda f: f.assign(p=f["p"] & (f["g"] == "a")), "fewer than 5 people"),
        (lambda f: f[(f["g"] == "a") | (f.index < 40)], "fewer than 30 people"),
        (lambda f: f.head(300).assign(job=lambda h: (h.index % 90).astype(str)), "too few people"),
    ],
)
def test_a_regression_without_an_answer_gives_a_message_and_no_figure(people, change, message):
    content = fairdash.audit(change(people), **ROLES, control=["x", "job"]).to_dict()
    assert figures(content["controlled"][0]) == [None] * 6
    assert any(message in warning for warning in content["warnings"])


def test_a_value_that_decides_alone_does_not_spoil_the_rest(people):
    barred = people.head(200).assign(job="barred", p=False)
    found = controlled(pd.concat([people, barred]))
    assert figures(found)[:3] == pytest.approx(figures(controlled(people))[:3], rel=1e-3)


def test_rows_without_a_number_are_counted(people):
    result = fairdash.audit(people.assign(x=people["x"].where(people.index >= 7)), **ROLES, control="x")
    assert result.to_dict()["controlled"][0]["people"] == 3_993
    assert ["7 rows" in " ".join(result.warnings), "carry bias" in " ".join(result.warnings)] == [True, True]


@pytest.mark.parametrize(
    ("control", "message"), [("g", "cannot differ"), ("z", "not in the table"), ("id", "limit")]
)
def test_an_unfit_control_is_refused(people, control, message):
    with pytest.raises(fairdash.InputError, match=message):
        fairdash.audit(people.assign(id=people.index.astype(str)), **ROLES, control=control)


@pytest.mark.slow
def test_the_mortgage_figures(shared):
    loans = pd.read_csv(shared / "hmda" / "hmda_train_preprocessed.zip")
    roles = {"one_hot": {"race": RACES}, "protected": "race", "adverse": True}
    controls = ["loan_to_value_ratio_std", "debt_to_income_ratio_std", "loan_amount_std"]
    content = fairdash.audit(loans, **roles, prediction="high_priced", control=controls).to_dict()
    ratios = {
        group["name"]: round(group["versus_reference"]["ratio"]["value"], 4) for group in content["groups"]
    }
    assert [ratios[race] for race in RACES] == [0.8629, 1.0485, 1, 0.9736, 0.9402]
    black = next(group for group in content["controlled"] if group["group"] == {"race": "black"})
    assert (black["people"], round(black["raw"]["odds_ratio"]["value"], 3)) == (125_983, 2.722)
    assert np.round(figures(black)[:3], 3).tolist() == [1.865, 1.770, 1.965]
    assert np.round(figures(black)[3:], 4).tolist() == [0.0630, 0.0569, 0.0691]
    scored = fairdash.audit(loans, **roles, score=controls[0], explore=True)
    assert round(scored.score_differences[scored.tally.names.index("black")].value, 3) == 0.304


def test_many_values_and_a_long_tailed_number_equal_statsmodels(people):
    from statsmodels.formula.api import logit

    frame = people.assign(job=(people.index % 60).astype(str), x=people["x"] * people["w"] ** 3)
    fit = logit("p ~ g + x + job", frame.assign(p=1 * frame["p"])).fit(disp=0)
    expected = np.exp([fit.params["g[T.b]"], *fit.conf_int().loc["g[T.b]"]])
    assert figures(controlled(frame, confirm="x"))[:3] == pytest.approx(expected, rel=1e-6)


def test_too_many_terms_are_refused_before_any_fit(people):
    random = np.random.default_rng(1)
    codes = {f"c{n}": random.integers(200, size=len(people)).astype(str) for n in range(6)}
    result = fairdash.audit(people.assign(**codes), **ROLES, control=list(codes))
    assert any("the regression is too large" in warning for warning in result.warnings)
