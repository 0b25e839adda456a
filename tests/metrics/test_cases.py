"""Small cases that fairness tools get wrong. g is the group, y the outcome, p the decision and s the score."""

import json

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash import InputError
from fairdash.charts.groups import rate_by_group
from fairdash.reports.findings import headline
from fairdash.reports.tables import numbers_table


def audit(protected="g", *, options=None, **columns):
    roles = {"label": "y", "prediction": "p", "score": "s", "count": "n", "weight": "w"}
    given = {role: name for role, name in roles.items() if name in columns}
    return fairdash.audit(pd.DataFrame(columns), protected=protected, **given, **(options or {}))


def values(result, rate):
    return [group[rate]["value"] for group in result.to_dict()["groups"]]


def gap(result, criterion="demographic_parity"):
    return result.to_dict()["criteria"][criterion]


@pytest.mark.parametrize("blank", [None, np.nan, "", "  "])
def test_people_with_no_value_are_a_counted_group(blank):
    result = audit(g=["a", "a", "b", "b", blank], y=[1, 0, 1, 0, 1], p=[1, 0, 0, 0, 1])
    assert [(g["group"], g["n"]) for g in result.to_dict()["groups"]] == [
        ({"g": "a"}, 2),
        ({"g": "b"}, 2),
        ({"g": None}, 1),
    ]
    assert result.to_frame()["n"].sum() == numbers_table(result)["n"].sum() == 5
    assert "1 of 1 people" in rate_by_group(result, "selection_rate").data[0].hovertext[2]


def test_groups_named_like_missing_values_stay_groups(cli, tmp_path):
    (tmp_path / "t.csv").write_text("g,p\nNA,1\nNone,0\nNA,0\n,1\n")
    groups = cli("audit", tmp_path / "t.csv", "--protected", "g", "--prediction", "p", "--json").json[
        "groups"
    ]
    assert [(g["group"]["g"], g["n"]) for g in groups] == [("NA", 2), ("None", 1), (None, 1)]


def test_a_rate_with_no_denominator_is_undefined():
    result = audit(g=list("aabb"), y=[0, 1, 0, 0], p=[0, 1, 0, 0])
    assert values(result, "true_positive_rate") == [1, None]
    assert gap(result, "equal_opportunity")["verdict"] == "undefined"
    assert gap(result, "equal_opportunity")["gap"] is None
    assert gap(result)["gap"] == 0.5
    assert gap(result, "equalized_odds")["gap"] == 0
    assert any('"b"' in warning and "undefined" in warning for warning in result.warnings)


def test_a_group_without_the_rate_is_named_and_does_not_block_holds():
    alike = {"g": list("aabb"), "y": [1, 1, 1, 1], "p": [1, 0, 1, 0], "n": [1e5] * 4}
    negatives = {"g": list("ab"), "y": [0, 0], "p": [0, 0], "n": [1e5] * 2}
    two = {name: alike[name] + negatives[name] for name in alike}
    three = {name: [*two[name], extra] for name, extra in zip(two, ["c", 0, 0, 1e5], strict=True)}
    assert gap(audit(**two), "equal_opportunity")["verdict"] == "holds"
    found = gap(audit(**three), "equal_opportunity")
    assert (found["verdict"], found["too_small"]) == ("holds", ["c"])


def test_a_group_of_one_does_not_fail_a_criterion():
    result = audit(g=list("aabbc"), p=[1, 0, 1, 0, 1], n=[3000, 7000, 3000, 7000, 1])
    lone = result.to_dict()["groups"][2]["selection_rate"]
    assert (gap(result)["gap"], gap(result)["verdict"]) == (0, "holds")
    assert lone["high"] - lone["low"] > 0.75


@pytest.mark.parametrize(("high", "low"), [(">50K", "<=50K"), (1, 2)])
def test_the_positive_value_must_be_named_unless_obvious(high, low):
    columns = {"g": list("aabb"), "y": [high, high, low, low], "p": [high, high, low, low]}
    with pytest.raises(InputError, match="positive=") as error:
        audit(**columns)
    assert f'"{high}"' in str(error.value)
    assert f'"{low}"' in str(error.value)
    result = audit(**columns, options={"positive": high})
    assert result.overall["accuracy"].value == 1
    assert values(result, "selection_rate") == [1, 0]


@pytest.mark.parametrize(("adverse", "ratios"), [(False, [0.5, 1]), (True, [1, 8 / 9])])
def test_impact_ratios_describe_the_beneficial_decision(adverse, ratios):
    result = audit(g=list("aabb"), p=[1, 0, 1, 0], n=[1, 9, 2, 8], options={"adverse": adverse})
    assert values(result, "impact_ratio") == pytest.approx(ratios)
    assert values(result, "selection_rate") == [0.1, 0.2]


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("threshold", [0.8, 0.7])
def test_a_score_equal_to_the_threshold_is_selected(dtype, threshold):
    scores = np.array([threshold - 0.01, threshold, threshold + 0.01], dtype=dtype)
    result = audit(g=list("aaa"), y=[0, 1, 1], s=scores, options={"threshold": threshold})
    assert result.counts.people.tolist() == [[[1, 0], [0, 2]]]


def test_selecting_nobody_is_called_out():
    result = audit(g=list("aabb"), y=[0, 1, 0, 1], p=[0, 0, 0, 0])
    assert gap(result)["gap"] == 0
    assert values(result, "impact_ratio") == [None, None]
    assert {found.verdict for found in result.criteria.values()} == {"undefined"}
    assert {found.difference.verdict for found in result.versus_reference()} == {"undefined"}
    assert headline(result) == "Nobody is selected."
    assert "Nobody is selected, so the gaps get no verdict." in result.warnings


def test_selecting_everybody_gets_no_verdict_however_many_they_are():
    result = audit(g=list("aabb"), y=[0, 1, 0, 1], p=[1, 1, 1, 1], n=[1e5] * 4)
    assert {found.verdict for found in result.criteria.values()} == {"undefined"}
    assert (gap(result)["gap"], headline(result)) == (0, "Everybody is selected.")


@pytest.mark.parametrize(
    "groups",
    [
        [0, 0, 1, 1, 1],
        [0.0, 0.0, 1.0, 1.0, 1.0],
        [False, False, True, True, True],
        pd.Categorical(list("aabbb"), categories=list("zba")),
        pd.array([0, 0, 1, 1, 1], dtype="Int64"),
    ],
)
def test_the_type_of_the_group_column_does_not_matter(groups):
    columns = {"y": [1, 0, 1, 0, 1], "p": [1, 1, 0, 0, 1]}
    expected = audit(g=list("aabbb"), **columns).to_frame().to_numpy()
    np.testing.assert_array_equal(audit(g=groups, **columns).to_frame().to_numpy(), expected)


@pytest.mark.parametrize("joint", ["_", " · "])
def test_intersections_are_keyed_by_tuple(joint):
    result = audit(
        ["g", "h"], g=[f"a{joint}b", "a"], h=["c", f"b{joint}c"], p=[1, 0], options={"confirm": ["g", "h"]}
    )
    assert len({group.name for group in result.groups}) == 2


def test_an_intersection_can_have_a_gap_that_neither_attribute_has():
    columns = {"sex": list("FFMM"), "race": list("ABAB"), "p": [1, 0, 0, 1], "n": [10] * 4}
    assert [gap(audit(by, **columns))["gap"] for by in ("sex", "race", ["sex", "race"])] == [0, 0, 1]


def test_weights_reach_rates_and_widen_intervals():
    rate = audit(g=list("aa"), p=[1, 0], w=[3, 1]).overall["selection_rate"]
    # The effective size is (3 + 1)² / (9 + 1) = 1.6, and Wilson's limits for 0.75 of 1.6 follow.
    assert (rate.value, rate.low, rate.high) == pytest.approx((0.75, 0.16914, 0.97788), abs=1e-4)


@pytest.mark.parametrize("bad", [-1, None])
def test_a_bad_weight_is_refused_with_its_row(bad):
    with pytest.raises(InputError, match="row 2"):
        audit(g=list("aab"), p=[1, 0, 1], w=[3, bad, 1])


@pytest.mark.slow
@pytest.mark.parametrize("builtin", ["logistic", "boosting"])
def test_the_same_seed_gives_the_same_output(demo_data, builtin):
    frame = pd.read_csv(demo_data / "german.csv")

    def run(seed):
        options = {
            "protected": "age",
            "label": "credit",
            "positive": "good",
            "builtin": builtin,
            "seed": seed,
        }
        return json.dumps(fairdash.audit(frame, **options).to_dict())

    assert run(1) == run(1) != run(2)


def test_scores_in_another_order_are_joined_by_index_or_refused():
    frame = pd.DataFrame({"g": list("aabb")}, index=[10, 11, 12, 13])
    scores = pd.Series([0.1, 0.1, 0.9, 0.9], index=[13, 12, 11, 10])
    assert values(fairdash.audit(frame, protected="g", score=scores), "selection_rate") == [1, 0]
    for unlabelled in (scores.to_numpy(), scores.reset_index(drop=True)):
        with pytest.raises(InputError, match="index"):
            fairdash.audit(frame, protected="g", score=unlabelled)


@pytest.mark.parametrize(("selected", "flagged"), [(32, False), (31, True)])
def test_exactly_four_fifths_is_not_flagged(selected, flagged):
    result = audit(g=list("aabb"), p=[1, 0, 1, 0], n=[selected, 100 - selected, 40, 60])
    assert result.to_dict()["groups"][0]["impact_ratio"]["below_four_fifths"] is flagged


@pytest.mark.slow
@pytest.mark.parametrize("ids", [np.arange(30_000), [f"p{number}" for number in range(30_000)]])
def test_an_id_is_refused_as_a_protected_attribute(ids):
    with pytest.raises(InputError, match="30,000 groups, and the limit is 200"):
        audit(g=ids, p=np.arange(30_000) % 2)


def test_a_table_of_counts_equals_one_row_per_person(demo_data):
    counts = pd.read_csv(demo_data / "compas.csv")
    rows = counts.loc[counts.index.repeat(counts["people"])].drop(columns="people")
    options = {"protected": ["race", "sex"], "label": "two_year_recid", "score": "decile_score"}
    options |= {"threshold": 5, "adverse": True}
    by_count, by_row = fairdash.audit(counts, count="people", **options), fairdash.audit(rows, **options)
    content = by_count.to_dict()
    for one in (content, *content["attributes"]):
        one["rows"] = 7214
    assert content == by_row.to_dict()
