"""Reference groups, four fifths, and small and unknown groups."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import fairdash
from fairdash.charts.groups import rate_by_group
from fairdash.charts.reference import versus_reference
from fairdash.criteria import Criterion
from fairdash.metrics.impact import impact_table
from fairdash.reports.findings import explanation, headline, how_sure

ROLES = {"protected": "g", "prediction": "p", "count": "n"}
FLAGS = ["--protected", "g", "--prediction", "p", "--count", "n"]


def table(groups):
    """From each group's selected people and size."""
    rows = [(g, p, n) for g, (hits, size) in groups.items() for p, n in ((1, hits), (0, size - hits)) if n]
    return pd.DataFrame(rows, columns=["g", "p", "n"])


def audit(groups, **options):
    return fairdash.audit(table(groups), **ROLES, **options)


def versus(result):
    return {group["name"]: group["versus_reference"] for group in result.to_dict()["groups"]}


@pytest.fixture
def gate(cli, tmp_path):
    def run(groups, *arguments):
        table(groups).to_csv(tmp_path / "table.csv", index=False)
        return cli("audit", tmp_path / "table.csv", *FLAGS, *arguments)

    return run


def test_a_difference_and_a_ratio_by_hand():
    result = audit({"a": (300, 1_000), "b": (1_000, 2_000), "c": (49, 100)})
    found = versus(result)
    (low_a, high_a), (low_b, high_b) = (
        binomtest(*counts).proportion_ci(0.975) for counts in ((300, 1_000), (1_000, 2_000))
    )
    assert result.to_dict()["reference"] == "b"
    assert found["a"]["difference"] == {
        "value": pytest.approx(-0.2),
        "low": pytest.approx(-0.2 - np.hypot(0.3 - low_a, high_b - 0.5)),
        "high": pytest.approx(-0.2 + np.hypot(high_a - 0.3, 0.5 - low_b)),
        "verdict": "fails",
    }
    assert found["a"]["ratio"]["high"] == pytest.approx(
        0.6 * np.exp(np.hypot(np.log(high_a / 0.3), np.log(0.5 / low_b)))
    )
    assert [found[name]["ratio"]["verdict"] for name in "abc"] == ["fails", "holds", "inconclusive"]
    assert found["b"]["difference"] == {"value": 0, "low": 0, "high": 0, "verdict": "holds"}


def test_with_two_groups_each_figure_has_one_interval():
    result = audit({"a": (300, 1_000), "b": (1_000, 2_000)})
    found, parity, fifths = (
        versus(result)["a"],
        result.criteria["demographic_parity"],
        result.criteria["four_fifths"],
    )
    impact = result.groups[0].impact_ratio
    assert (-found["difference"]["high"], -found["difference"]["low"]) == pytest.approx(
        (parity.low, parity.high)
    )
    assert (found["ratio"]["low"], found["ratio"]["high"]) == pytest.approx((impact.low, impact.high))
    assert (1 - fifths.high, 1 - fifths.low) == pytest.approx((impact.low, impact.high))


def test_the_ratio_is_of_beneficial_decisions_and_the_difference_of_positive_ones():
    found = versus(audit({"a": (10, 100), "b": (20, 100)}, adverse=True, reference="A"))["b"]
    assert (found["difference"]["value"], found["ratio"]["value"]) == pytest.approx((0.1, 8 / 9))


def test_other_rates_may_stray_neither_way():
    cells = pd.DataFrame({"g": list("aaabbb"), "y": [0, 0, 1] * 2, "p": [0, 1, 1] * 2})
    result = fairdash.audit(cells.assign(n=[9_000, 1_000, 5_000, 4_000, 1_000, 50]), label="y", **ROLES)
    found = result.versus_reference("false_positive_rate")[1]
    assert (found.ratio.value, found.ratio.verdict) == (pytest.approx(2), "fails")
    chart = versus_reference(result, "false_positive_rate")
    assert [(shape.x0, shape.x1) for shape in chart.layout.shapes[::2]] == [(-5, 5), (0.8, 1.25)]
    assert [trace.x[1] for trace in chart.data] == pytest.approx([10, 2])


@pytest.mark.parametrize("reference", ["F · 1", "f,1", "F · band 1", ("F", 1)])
def test_a_reference_is_found_by_name_or_by_values(reference):
    frame = pd.DataFrame({"sex": list("FFMM"), "band": [1, 2, 1, 2], "p": [1, 0, 1, 0]})
    result = fairdash.audit(frame, protected=["sex", "band"], prediction="p", reference=reference)
    assert result.reference.key == ("F", "1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--reference", "z"], 'Choose one of "a" and "b"'),
        (["--min-group", "0"], "such as 30"),
        (["--min-ratio", "80"], "such as 0.8"),
        (["--fail-on", "predictive_parity"], "--label"),
    ],
)
def test_a_bad_option_names_its_remedy(gate, arguments, message):
    ran = gate({"a": (1, 2), "b": (1, 2)}, *arguments)
    assert (ran.status, message in ran.err) == (2, True)


def test_a_shortlist_of_nobody_fails_four_fifths_though_parity_holds(gate):
    groups = {"a": (0, 1_282), "b": (466, 18_285)}
    result = audit(groups)
    fifths = result.to_dict()["criteria"]["four_fifths"]
    assert (fifths["verdict"], fifths["gap"], fifths["ratio"], fifths["lowest"]) == ("fails", 1, 0, "a")
    assert headline(result).startswith("Four fifths fails")
    assert result.criteria["demographic_parity"].verdict == "holds"
    assert "four fifths fails" in how_sure(result, Criterion.DEMOGRAPHIC_PARITY)
    assert "four fifths fails" in result.warnings[0]
    assert gate(groups, "--fail-on", "four_fifths").status == 1
    parity = gate(groups, "--fail-on", "demographic_parity")
    assert (parity.status, "four fifths fails" in parity.err) == (0, True)


@pytest.mark.parametrize("lead_with", [None, "demographic_parity"])
def test_the_finding_names_a_failed_four_fifths_whatever_leads(lead_with):
    result = audit({"a": (300, 1_000), "b": (600, 1_000)}, lead_with=lead_with)
    assert headline(result).startswith("Of every 100")
    assert "Four fifths fails" in explanation(result)


def test_four_fifths_is_of_the_highest_large_group_unless_a_reference_is_given():
    groups = {"a": (4_500, 10_000), "b": (5_000, 10_000), "c": (6_000, 10_000), "few": (7, 10)}
    found = [audit(groups, **options).criteria["four_fifths"] for options in ({}, {"reference": "b"})]
    assert [(gap.highest, gap.lowest, gap.ratio, gap.verdict) for gap in found] == [
        ("c", "a", pytest.approx(45 / 60), "fails"),
        ("c", "b", pytest.approx(50 / 60), "holds"),
    ]
    assert audit(groups, reference="b", min_ratio=0.95).criteria["four_fifths"].verdict == "fails"
    assert audit(groups, reference="b").groups[0].impact_ratio.value == pytest.approx(45 / 60)


def test_four_fifths_is_undefined_where_nobody_is_selected():
    frame = pd.DataFrame({"g": list("ab") * 40, "s": 0.1})
    content = fairdash.audit(frame, protected="g", score="s").to_dict()
    assert content["criteria"]["four_fifths"]["verdict"] == "undefined"
    assert json.dumps(content, allow_nan=False)


def test_one_person_with_no_group_does_not_block_holds(gate):
    groups = {"a": (30_000, 100_000), "b": (30_000, 100_000), None: (1, 1)}
    assert audit(groups, min_group=1).criteria["demographic_parity"].verdict == "holds"
    content = gate(groups, "--fail-on", "demographic_parity", "--strict", "--json").json
    assert [content["criteria"][name]["verdict"] for name in ("demographic_parity", "four_fifths")] == [
        "holds"
    ] * 2
    assert content["left_out"] == [{"group": {"g": None}, "name": "g (missing)", "n": 1}]
    chart = rate_by_group(audit(groups), "selection_rate")
    assert (chart.layout.xaxis.range[1] < 0.7, chart.data[1].text[2].strip()) == (True, "100.0%")
    assert content["groups"][2]["versus_reference"]["difference"]["value"] == pytest.approx(0.7)


def test_an_unknown_group_that_clearly_differs_is_named_in_the_finding():
    result = audit({"a": (8_000, 10_000), "b": (8_000, 10_000), "Declined": (100, 1_000)})
    assert (result.criteria["demographic_parity"].gap, result.criteria["demographic_parity"].verdict) == (
        0,
        "holds",
    )
    assert 'left out of the criteria, "Declined" clearly differs' in explanation(result)


@pytest.mark.parametrize("name", ["Unknown", "Declined", "Prefer not to say", "I do not wish to answer"])
def test_a_group_of_no_answer_is_the_reference_only_if_chosen(gate, name):
    groups = {"a": (2_500, 5_000), "b": (2_000, 4_000), name: (8_000, 10_000)}
    result = audit(groups)
    assert (result.reference.name, result.criteria["four_fifths"].verdict) == ("a", "holds")
    assert (impact_table(result).highest.name, impact_table(result).unknown) == ("a", 10_000)
    assert any(name in warning and "whose group is unknown" in warning for warning in result.warnings)
    assert audit(groups, reference=name).criteria["four_fifths"].highest == name
    assert {"g": None} in [
        group["group"] for group in gate(groups, "--missing", name, "--json").json["groups"]
    ]


@pytest.mark.parametrize("name", ["Missing limb", "NA", "None", "Other", "Not Hispanic"])
def test_a_real_group_is_not_taken_for_unknown(name):
    assert audit({"a": (5, 50), name: (9, 90)}).reference.name == name


@pytest.mark.parametrize(
    ("hits", "kind", "then"),
    [
        (425, "a real difference, perhaps within your tolerance", "fails"),
        (490, "no clear difference", "holds"),
    ],
)
@pytest.mark.parametrize("criterion", [Criterion.DEMOGRAPHIC_PARITY, Criterion.FOUR_FIFTHS])
def test_inconclusive_says_which_kind_and_how_many_people_settle_it(hits, kind, then, criterion):
    def grown(factor):
        return audit(
            {"a": (500 * factor, 1_000 * factor), "b": (hits * factor, 1_000 * factor)}, min_ratio=0.9
        )

    factor = 1 + grown(1).people_to_settle(criterion) / 2_000
    assert kind in how_sure(grown(1), criterion)
    assert "more people would settle it" in how_sure(grown(1), criterion)
    assert [grown(k).criteria[criterion].verdict for k in (0.93 * factor, factor)] == ["inconclusive", then]


def test_a_gap_that_may_be_noise_also_gives_the_people_needed_if_groups_are_alike():
    sentence = how_sure(audit({"a": (50, 100), "b": (45, 100)}), Criterion.DEMOGRAPHIC_PARITY)
    assert "truly alike, about 1,400 more people" in sentence
    verdicts = [
        audit(dict.fromkeys("ab", (n / 2, n))).criteria["demographic_parity"].verdict for n in (700, 800)
    ]
    assert verdicts == ["inconclusive", "holds"]


def test_no_number_of_people_settles_a_real_gap_on_the_limit():
    result = audit({"a": (500, 1_000), "b": (450, 1_000)})
    assert result.people_to_settle(Criterion.DEMOGRAPHIC_PARITY) is None
    assert "unlikely to settle" in how_sure(result, Criterion.DEMOGRAPHIC_PARITY)


def test_a_strict_gate_is_not_passed_by_selecting_nobody_when_an_outcome_is_blank(cli, tmp_path):
    (tmp_path / "t.csv").write_text(
        "g,y,s,n\na,1,0.2,5000\na,0,0.1,5000\nb,1,0.2,5000\nb,0,0.1,5000\nb,,0.1,1\n"
    )
    roles = ["--protected", "g", "--label", "y", "--score", "s", "--count", "n"]
    assert cli("audit", tmp_path / "t.csv", *roles, "--fail-on", "demographic_parity", "--strict").status == 2


def test_ratios_count_the_people_with_no_outcome():
    rows = [("a", 1, 1, 500), ("a", 0, 1, 100), ("a", None, 0, 400), ("b", 1, 1, 300), ("b", None, 0, 700)]
    result = fairdash.audit(pd.DataFrame(rows, columns=["g", "y", "p", "n"]), label="y", **ROLES)
    assert (result.criteria["four_fifths"].ratio, result.criteria["four_fifths"].verdict) == (0.5, "fails")
    assert versus(result)["b"]["ratio"]["value"] == 0.5


def test_the_standardized_mean_difference_by_hand():
    frame = pd.DataFrame({"g": list("aaabb"), "s": np.array([1, 2, 3, 4, 5]) + 1e9})
    found = versus(fairdash.audit(frame, protected="g", score="s", explore=True))["b"][
        "standardized_mean_difference"
    ]
    assert found["value"] == pytest.approx(2.5 / 2**0.5)
    assert versus(audit({"a": (1, 3), "b": (1, 2)}))["b"]["standardized_mean_difference"]["value"] is None
