"""The parts of a gap, against hand arithmetic, statsmodels and published figures."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import fairdash
from benchmarks.causes import people, true_parts
from fairdash.api.opening import analysis_of
from fairdash.criteria import Criterion
from fairdash.diagnosis.causes import shapley
from fairdash.diagnosis.causes.subject import GapSubject
from fairdash.diagnosis.causes.waterfall import before_and_after, waterfall_of
from fairdash.errors import InputError
from fairdash.mitigation.decider import Decider
from fairdash.policy import Rule, ThresholdPolicy

GROUPS = {"protected": "group", "reference": "a", "adverse": False}
FEATURES = ["x", "z", "idle"]
PARITY = Criterion.DEMOGRAPHIC_PARITY


def linear(rows):
    return 100 + 3 * rows["x"] - 2 * rows["z"]


def total(rows):
    return rows["x"] + rows["z"]


def explained(frame, **options):
    found = fairdash.explain(frame, **GROUPS | options).to_dict()
    parts = {part["column"]: part["value"] for part in found["parts"]}
    assert sum(parts.values()) + found["unexplained"]["value"] == pytest.approx(
        found["gap"]["value"], abs=1e-9
    )
    return found, parts


def apart(frame, values, weights=None):
    in_b, weights = frame["group"] == "b", np.ones(len(frame)) if weights is None else weights
    return np.average(values[in_b], weights=weights[in_b]) - np.average(values[~in_b], weights=weights[~in_b])


@pytest.mark.parametrize("role", [None, "weight", "count"])
def test_a_linear_models_parts_are_its_coefficients_times_the_differences_in_means(role):
    frame = people((150, 80), 0, weighted=True).assign(count=lambda rows: rows.index % 4 + 1)
    roles = {role: role} if role else {}
    found, parts = explained(frame, numeric=True, model=linear, feature=FEATURES, **roles)
    weights = frame[role] if role else None
    assert parts["x"] == pytest.approx(3 * apart(frame, frame["x"], weights))
    assert parts["z"] == pytest.approx(-2 * apart(frame, frame["z"], weights))
    assert found["parts"][-1] == {"column": "idle", "value": 0, "low": 0, "high": 0}


def test_a_sample_of_a_large_table_still_adds_up(monkeypatch):
    monkeypatch.setattr(shapley, "MOST_STEPS", 6_000)
    found, parts = explained(people((6_000, 4_000), 1), model=total, feature=FEATURES, threshold=0)
    assert parts["idle"] == found["unexplained"]["value"] == 0
    for part in found["parts"][:2]:
        assert part["low"] < true_parts(0)[part["column"]] < part["high"] < part["low"] + 0.09


def test_the_parts_of_decisions_are_the_shapley_values_over_all_pairs_and_orders():
    frame = people((60, 40), 2)
    a, b = (frame[frame["group"] == group] for group in "ab")

    def share(x, z):
        """Where both features come from one group, they come from one person."""
        return (
            (x["x"] + z["z"] >= 0).mean()
            if x is z
            else (np.add.outer(x["x"].to_numpy(), z["z"].to_numpy()) >= 0).mean()
        )

    _, parts = explained(frame, model=total, feature=FEATURES, threshold=0)
    assert parts["x"] == pytest.approx((share(b, a) - share(a, a) + share(b, b) - share(a, b)) / 2, abs=0.02)


def test_filters_and_joined_columns_are_honoured():
    frame = people((200, 200), 3)
    frame = frame.assign(area_north=1 * (frame["idle"] > 0.5), area_south=1 * (frame["idle"] <= 0.5))
    _, parts = explained(
        frame,
        numeric=True,
        model=lambda rows: 50 + rows["x"] + 7 * rows["area_north"] + 2 * rows["area_south"],
        feature=["x", "area_north", "area_south"],
        one_hot={"area": ["area_north", "area_south"]},
        where="z>=0",
    )
    kept = frame[frame["z"] >= 0]
    assert parts == pytest.approx({"x": apart(kept, kept["x"]), "area": 5 * apart(kept, kept["area_north"])})


@pytest.fixture
def labelled():
    frame = people((900, 700), 4)
    return frame.assign(qualified=1 * (frame["noise"] + frame["z"] > 0))


@pytest.mark.parametrize(("adverse", "outcome", "rate"), [(False, 1, "true"), (True, 0, "false")])
def test_the_leading_criterions_rate_is_split(labelled, adverse, outcome, rate):
    options = {"label": "qualified", "lead_with": "equal_opportunity", "adverse": adverse, "seen": False}
    found, _ = explained(labelled, model=total, feature=FEATURES, threshold=0, **options)
    among = labelled[labelled["qualified"] == outcome]
    assert found["rate"] == f"{rate}_positive_rate"
    assert found["gap"]["value"] == pytest.approx(apart(among, total(among) >= 0))


def test_precision_is_split_over_the_controls_among_the_selected(labelled):
    options = {"label": "qualified", "lead_with": "predictive_parity", "control": "z", "seen": False}
    found, parts = explained(labelled, model=total, feature=FEATURES, threshold=0, **options)
    selected = labelled[total(labelled) >= 0]
    assert (found["rate"], list(parts)) == ("precision", ["z"])
    assert found["gap"]["value"] == pytest.approx(apart(selected, selected["qualified"]))


def test_the_outcome_has_a_part_in_a_gap_in_residuals():
    frame = people((200, 200), 5).assign(cost=lambda rows: linear(rows) + 4 * rows["idle"])
    options = {"label": "cost", "lead_with": "mean_residual", "seen": False}
    _, parts = explained(frame, numeric=True, model=linear, feature=["x", "z"], **options)
    assert parts["cost"] == pytest.approx(-apart(frame, frame["cost"]))
    assert parts["x"] == pytest.approx(3 * apart(frame, frame["x"]))


@pytest.mark.parametrize(
    "source", [{"model": total, "feature": FEATURES}, {"score": "total", "control": "x"}]
)
def test_thresholds_by_group_get_a_bar_and_stand_beside_the_system_in_use(source):
    frame = people((500, 400), 6).assign(total=total)
    analysis = analysis_of(frame, threshold=0, **GROUPS, **source)
    remedy = analysis.rethresholded(ThresholdPolicy(((("a",), Rule((0.0,))), (("b",), Rule((-0.7,))))))
    before, after = before_and_after(analysis, remedy, GapSubject.of(analysis.audit, PARITY))
    between = frame["total"].between(-0.7, 0).groupby(frame["group"]).mean()
    sizes = {part.name: part.size.value for part in after.parts}
    assert sizes["thresholds by group"] == pytest.approx(between.mean())
    assert after.gap.value - before.gap.value == pytest.approx(between["b"])
    assert sum(sizes.values()) + after.unexplained.value == pytest.approx(after.gap.value)
    assert "thresholds by group" not in [part.name for part in before.parts]


def test_thresholds_in_a_models_file_get_their_bar_too(labelled):
    frame = labelled.drop(columns=["noise", "person", "weight"])
    analysis = analysis_of(frame, label="qualified", builtin="logistic", feature=["x", "z"], **GROUPS)
    remedy = analysis.rethresholded(ThresholdPolicy(((("a",), Rule((0.5,))), (("b",), Rule((0.1,))))))
    model = Decider.of(analysis, remedy).model
    _, parts = explained(frame.drop(columns="qualified"), model=model, group="b")
    assert set(parts) == {"x", "z", "thresholds by group"}
    assert parts["thresholds by group"] > 0.3


def test_the_worst_off_group_is_the_default_even_where_it_is_the_largest():
    counts = [
        ("big", 1, 500),
        ("big", 0, 500),
        ("mid", 1, 120),
        ("mid", 0, 280),
        ("low", 1, 20),
        ("low", 0, 180),
    ]
    frame = pd.DataFrame(
        [(g, flag, n % 3) for g, flag, size in counts for n in range(size)], columns=["g", "flagged", "k"]
    )
    harmful, helpful = (
        fairdash.explain(frame, protected="g", prediction="flagged", control="k", adverse=adverse).to_dict()
        for adverse in (True, False)
    )
    assert (harmful["group"], harmful["reference"], harmful["gap"]["value"]) == (
        "big",
        "low",
        pytest.approx(0.4),
    )
    assert (helpful["group"], helpful["reference"], helpful["gap"]["value"]) == (
        "low",
        "big",
        pytest.approx(-0.4),
    )


@pytest.fixture
def staff():
    frame = people((400, 300), 7, weighted=True)
    job = np.where(frame["z"] > 0.5, "lead", np.where(frame["z"] > -0.5, "clerk", "driver"))
    pay = 500 + 40 * frame["x"] + 90 * (job == "lead") - 15 * (frame["group"] == "b") + 20 * frame["noise"]
    return frame.assign(job=job, pay=pay)[["group", "x", "job", "pay", "weight"]]


def test_parts_over_controls_equal_those_of_statsmodels(staff):
    found, parts = explained(staff, numeric=True, score="pay", control=["x", "job"], weight="weight")
    fit = smf.wls("pay ~ x + job + group", staff, weights=staff["weight"]).fit(cov_type="HC1")
    jobs = (
        fit.params[f"job[T.{job}]"] * apart(staff, staff["job"] == job, staff["weight"])
        for job in ("driver", "lead")
    )
    assert parts == pytest.approx(
        {"x": fit.params["x"] * apart(staff, staff["x"], staff["weight"]), "job": sum(jobs)}
    )
    unexplained = found["unexplained"]
    assert unexplained["value"] == pytest.approx(fit.params["group[T.b]"])
    assert unexplained["high"] - unexplained["value"] == pytest.approx(1.96 * fit.bse["group[T.b]"], rel=0.1)


def test_people_with_a_blank_control_are_a_part_and_the_rest_agrees_with_the_audit(staff):
    staff.loc[staff["pay"].nlargest(40).index, "x"] = np.nan
    options = {"numeric": True, "score": "pay", "control": ["x", "job"]}
    found, parts = explained(staff, **options)
    complete = staff.dropna()
    assert parts["people with a blank control"] == pytest.approx(
        apart(staff, staff["pay"]) - apart(complete, complete["pay"])
    )
    (adjusted,) = fairdash.audit(staff, **GROUPS, **options).to_dict()["controlled"]
    assert found["unexplained"]["value"] == pytest.approx(adjusted["difference"]["value"])


def test_a_sharp_rule_on_a_control_leaves_next_to_nothing_unexplained():
    frame = people((3_000, 3_000), 8)
    frame = frame.assign(income=np.exp(frame["idle"]), approved=frame["idle"] > 0.3)[
        ["group", "income", "approved"]
    ]
    found, _ = explained(frame, prediction="approved", control="income", group="b")
    assert found["gap"]["value"] > 0.3
    assert abs(found["unexplained"]["value"]) < 0.01


def test_a_control_that_repeats_another_gets_nothing_and_is_named(staff):
    result = fairdash.explain(
        staff.assign(is_lead=staff["job"] == "lead"),
        numeric=True,
        score="pay",
        control=["job", "is_lead"],
        **GROUPS,
    )
    assert result.to_frame().loc["is_lead", "value"] == 0
    assert 'share with "is_lead"' in result._repr_html_().replace("&quot;", '"')


def test_the_published_parts_of_the_1988_wage_gap(cli, shared, tmp_path):
    wages = pd.read_csv(shared / "cps" / "CPS1988.csv")
    wages.assign(experience_sq=wages["experience"] ** 2).to_csv(tmp_path / "cps.csv", index=False)
    controls = ["education", "experience", "experience_sq", "region", "smsa", "parttime"]
    options = ["--numeric", "--protected", "ethnicity", "--score", "wage", "--log", "--json"]
    found = cli(
        "explain", tmp_path / "cps.csv", *options, *itertools.chain(*(("--control", c) for c in controls))
    ).json
    parts = {part["column"]: -part["value"] for part in found["parts"]}
    parts["experience"] += parts.pop("experience_sq")
    published = {
        "education": 0.0678,
        "experience": -0.0031,
        "region": 0.0190,
        "smsa": -0.0143,
        "parttime": 0.0188,
    }
    assert (found["group"], found["reference"]) == ("afam", "cauc")
    assert parts == pytest.approx(published, abs=6e-5)
    assert (found["gap"]["value"], found["unexplained"]["value"]) == pytest.approx(
        (-0.3118, -0.2236), abs=5e-5
    )
    assert (found["unexplained"]["high"] - found["unexplained"]["value"]) / 1.96 == pytest.approx(
        0.012, abs=6e-4
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "no model to ask.*control="),
        ({"control": "x", "group": "c"}, 'no group "c"'),
        ({"control": "x", "group": "a"}, "is the reference"),
        ({"control": "copy"}, "controls alone tell"),
        ({"control": "x", "score": "less", "log": True}, "0 or less"),
        ({"control": "x", "where": "pay>=620"}, "10 people"),
    ],
)
def test_what_cannot_be_split_is_refused_with_the_cause(staff, options, words):
    frame = staff.assign(copy=staff["group"] * 2, less=staff["pay"] - 450)
    with pytest.raises(InputError, match=words):
        fairdash.explain(frame, **GROUPS | {"numeric": True, "score": "pay"} | options)


@pytest.mark.parametrize("kind", ["memo", "card"])
def test_documents_have_the_same_parts(kind):
    frame, options = people((300, 200), 9), {"model": total, "feature": FEATURES, "threshold": 0, **GROUPS}
    analysis = analysis_of(frame, **options)
    first = waterfall_of(analysis, GapSubject.of(analysis.audit, PARITY)).parts[0]
    text = json.dumps(fairdash.report(frame, kind=kind, **options).to_dict(), ensure_ascii=False)
    assert f'["x", "{100 * first.size.value:+.1f} points (' in text
    assert "no proof of cause" in text


@pytest.mark.parametrize("kind", ["memo", "card", "pay"])
def test_a_control_or_a_blank_that_singles_out_one_person_tells_nothing_in_a_document(staff, kind):
    """Adjusting for either would leave that person out, and the change in the gap would give their pay."""
    staff = staff.drop(columns="weight").assign(founder=np.where(staff.index == 0, "yes", "no"))
    options = {"numeric": True, "score": "pay", "kind": kind, **GROUPS}

    def results(frame, *controls):
        return fairdash.report(frame, control=list(controls), **options).to_dict()["results"]

    assert results(staff, "x", "founder") == results(staff, "x")
    others = staff["x"].where(staff.index != 0)
    assert results(staff.assign(x=others), "x") == results(
        staff.assign(x=others.fillna(others.median())), "x"
    )


def test_a_control_that_repeats_the_segments_cannot_undo_what_they_withhold(staff):
    """The adjusted gap is a sum of the cells' means, from which the complement, and then the lone person, follow."""
    options = {"numeric": True, "score": "pay", "kind": "memo", "by": "job", "control": "job", **GROUPS}
    staff = staff.drop(columns="weight")
    assert "controlled" in fairdash.report(staff, **options).to_dict()["results"]["audit"]
    staff.loc[699, "job"] = "director"
    found = fairdash.report(staff, **options).to_dict()
    assert "controlled" not in found["results"]["audit"]
    assert "Parts of the gap" not in [section["title"] for section in found["sections"]]
