"""No document gives a figure on under five people, and none lets a reader work one out."""

import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.api.audit import analysis_of
from fairdash.errors import InputError
from fairdash.goal import Aim, AttributeUse, Goal
from fairdash.mitigation.remedies.result import find_alternatives
from fairdash.policy import ThresholdPolicy
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.formats import formats_for, to_json
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.ll144 import ll144_summary
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.slides import slides
from tests.reports.documents.reader import (
    Reader,
    audits_in,
    covered,
    members,
    random_people,
    read_audit,
    read_impact,
)
from tests.reports.documents.reading import text_in

SEEDS = range(4)
# In these tables a small cell lies within a 0% or 100% that is itself withheld.
WITHIN_ALL_ALIKE = (45, 86, 132)
RATES = ("selection_rate", "true_positive_rate", "false_positive_rate", "precision")


def results(document):
    return json.loads(to_json(document))["results"]


def hiring(people, seed, **more):
    protected = ["race", "sex"] if seed % 2 else ["race"]
    return analysis_of(people, protected=protected, prediction="hired", by="branch", adverse=False, **more)


def readers_of_card(people, content):
    hired, good = people.hired.to_numpy() == 1, people.good.to_numpy() == 1
    # The error rates follow from these three, and cannot be had without them.
    for rate, truth, among in (
        ("selection_rate", hired, True),
        ("base_rate", good, True),
        ("precision", good, hired),
    ):
        reader = Reader(truth)
        for audit, place in audits_in(content):
            read_audit(reader, people, audit, place, rate, among)
        yield reader


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_withheld_from_a_card_follows_from_the_rest(seed):
    people = random_people(seed)
    content = results(model_card(hiring(people, seed, label="good")))
    decisions, outcomes, precisions = readers_of_card(people, content)
    assert decisions.withheld
    assert (
        decisions.derives() + outcomes.derives(people.good == 1, people.good == 0) + precisions.derives()
        == []
    )
    for audit, place in audits_in(content):
        for group in audit["groups"]:
            own = people[members(people, place | group["group"])]
            sizes = len(own), own.good.sum(), (1 - own.good).sum(), own.hired.sum()
            assert not any(
                0 < n < 5 and group[rate]["value"] is not None for rate, n in zip(RATES, sizes, strict=True)
            )


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*SEEDS, *WITHIN_ALL_ALIKE])
@pytest.mark.parametrize("build", [impact_report, ll144_summary])
def test_nothing_withheld_from_impact_tables_follows_from_the_rest(build, seed):
    people = random_people(seed)
    reader = Reader(people.hired)
    for table in results(build(hiring(people, 1)))["tables"]:
        read_impact(reader, people, table)
    assert reader.withheld
    assert reader.derives() == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_no_withheld_salary_follows_from_the_means(seed):
    people = random_people(seed)
    analysis = analysis_of(
        people,
        protected=["race", "sex"][: 1 + seed % 2],
        score="score",
        numeric=True,
        by="branch",
        adverse=False,
    )
    reader = Reader(people.score, bounds=(None, None))
    for audit, place in audits_in(results(model_card(analysis))):
        read_audit(reader, people, audit, place, "mean_prediction")
    assert reader.withheld
    assert reader.derives() == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*SEEDS, 11])
def test_the_numbers_at_a_later_stage_do_not_tell_who_passed_an_earlier_one(seed):
    people = random_people(seed)
    passed = [people.score > 0.3, people.score > 0.6]
    people["first"], people["second"] = (
        np.where(passed[0], "yes", "no"),
        np.select(passed[::-1], ["yes", "no"], ""),
    )
    audit = results(memo(analysis_of(people, protected="race", stage=["first", "second"], by="branch")))[
        "audit"
    ]
    first, second = map(Reader, passed)
    for whole in (audit, *audit["segments"]):
        place, (early, late) = whole.get("segment", {}), whole["stages"]
        for reader, part in ((first, early), (second, whole), (second, whole["start_to_end"])):
            for group in part["groups"]:
                reader.sees(members(people, place | group["group"]), group["selection_rate"]["value"])
            if (overall := part["overall"]["selection_rate"]["value"]) is not None:
                reader.sees(members(people, place), overall)
        assert late["people"] == sum(group["n"] or 0 for group in late["groups"])
        for group in (one for one in late["groups"] if one["n"]):
            first.knows(1.0 * (rows := members(people, place | group["group"])), group["n"])
            second.knows(1.0 * rows, group["n"] * group["selection_rate"]["value"])
    assert first.withheld
    assert first.derives() + second.derives(passed[0]) == []


def test_a_search_keeps_its_totals_only_where_they_tell_nothing():
    def written(people):
        analysis = analysis_of(
            people, protected="sex", score="score", threshold=0.5, label="good", feature="pay"
        )
        log = find_alternatives(analysis, Goal(Aim.DEMOGRAPHIC_PARITY, allow=(AttributeUse.READS,))).log
        return to_markdown(memo(replace(analysis, searches=(log,))))

    people = with_one_person()
    texts = written(people), written(people[1:])
    assert ["Search 1: everything tried" in text for text in texts] == [True, True]
    assert ["| Gain | Lose |" in text for text in texts] == [False, True]


@pytest.mark.slow
def test_the_reader_does_undo_the_blanking_of_small_cells_alone():
    found = 0
    for seed in SEEDS:
        people = random_people(seed)
        reader = Reader(people.hired)
        for table in results(impact_report(hiring(people, 1, min_cell=1)))["tables"]:
            for category in table["categories"]:
                if category["n"] < 5:
                    category.update(
                        positive=None, test=None, rate={"value": None}, impact_ratio={"value": None}
                    )
            read_impact(reader, people, table)
        found += len(reader.derives())
    assert found >= len(SEEDS) / 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_funnels_impact_tables_do_not_tell_a_withheld_stage(seed):
    people = random_people(seed)
    passed = [people.score > 0.3, people.score > 0.6]
    people["first"] = np.where(passed[0], "yes", "no")
    people["second"] = np.select(passed[::-1], ["yes", "no"], "")
    found = results(impact_report(analysis_of(people, protected=["race", "sex"], stage=["first", "second"])))
    first, second = map(Reader, passed)
    for table in found["tables"]:
        read_impact(second, people, table)
    for early, late in zip(found["stages"][:2], found["stages"][2:], strict=True):
        read_impact(first, people, early)
        for category in (one for one in late["categories"] if one["n"]):
            rows = 1.0 * (covered(people, early["categories"]) & members(people, category["group"]))
            first.knows(rows, category["n"])
            second.knows(rows, category["positive"])
    assert first.withheld
    assert first.derives() + second.derives(passed[0]) == []


def with_one_person(**own):
    """Two large groups, and one person who alone has the sex X."""
    random, size = np.random.default_rng(0), 300
    score = random.random(size).round(3)
    people = pd.DataFrame(
        {
            "sex": random.choice(["F", "M"], size),
            "race": random.choice(["Black", "White"], size),
            "branch": random.choice(["north", "south"], size),
            "score": score,
            "good": (random.random(size) < score) * 1,
            "pay": (40_000 + 30_000 * score).round(),
            "screen": np.where(score > 0.3, "yes", "no"),
            "offer": np.select([score > 0.6, score > 0.3], ["yes", "no"], ""),
        }
    )
    people.loc[0, ["sex", *own]] = "X", *own.values()
    return people


def readable(document):
    """Every format, unpacked, without the hash of the data and the time of writing."""
    for suffix, form in formats_for(document.kind).items():
        content = form.write(document)
        if suffix == ".pdf":
            content = text_in(content, suffix)
        elif isinstance(content, bytes):
            with zipfile.ZipFile(io.BytesIO(content)) as file:
                content = "".join(
                    file.read(name).decode() for name in file.namelist() if name.endswith(".xml")
                )
        yield re.sub(r"[0-9a-f]{64}|\d{4}-\d\d-\d\dT[\d:]+Z", "", content)


DECISIONS = {"score": "score", "threshold": 0.5, "label": "good", "by": "branch", "within": "branch"}
FUNNEL = {"stage": ["screen", "offer"], "tool_stage": "screen", "by": "branch"}
AMOUNTS = {"score": "pay", "numeric": True, "by": "branch"}


@pytest.mark.slow
@pytest.mark.parametrize("protected", [["sex"], ["sex", "race"]])
@pytest.mark.parametrize(
    ("build", "options"),
    [
        *((build, DECISIONS) for build in (model_card, brief, memo, impact_report, ll144_summary, slides)),
        *((build, FUNNEL) for build in (memo, brief, impact_report, ll144_summary, slides)),
        *((build, AMOUNTS) for build in (model_card, brief, slides)),
    ],
)
def test_a_document_is_the_same_whatever_happened_to_a_group_of_one(build, options, protected):
    def written(**own):
        analysis = analysis_of(with_one_person(**own), protected=protected, adverse=False, **options)
        if "threshold" in options:
            analysis = analysis.pinning(analysis.rethresholded(ThresholdPolicy.single(0.4)))
        return list(readable(build(analysis)))

    first = written(score=0.9, good=1, pay=123_456, screen="yes", offer="yes")
    second = written(score=0.45, good=0, pay=31_000, screen="no", offer="")
    assert [one == other for one, other in zip(first, second, strict=True)] == [True] * len(first)
    assert all("withheld" in text for text in first)
    assert not any(re.search(r"\bnan\b", text, re.IGNORECASE) for text in first)


def test_the_other_groups_keep_the_audits_figures_and_the_audit_keeps_all():
    people, options = with_one_person(score=0.9), {"protected": "sex", "score": "score", "threshold": 0.5}
    true = fairdash.audit(people, **options).to_dict()
    shown, whole = (
        fairdash.report(people, **options, **more).to_dict()["results"]["audit"]
        for more in ({}, {"min_cell": 1})
    )
    assert whole == true
    assert true["groups"][2]["selection_rate"]["value"] == 1
    assert shown["groups"][2]["n"] == 1
    assert shown["groups"][2]["selection_rate"] == {
        "value": None,
        "low": None,
        "high": None,
        "withheld": True,
    }
    assert shown["criteria"] == true["criteria"]
    for key in ("selection_rate", "impact_ratio"):
        assert [group[key] for group in shown["groups"][:2]] == [group[key] for group in true["groups"][:2]]


def counted_rows(*rows, **options):
    people = pd.DataFrame(rows, columns=["group", "hired", "n"]).assign(weight=100)
    return analysis_of(people, protected="group", prediction="hired", count="n", **options)


def test_people_are_counted_by_their_counts_and_not_their_weights():
    rows = ("a", 1, 50), ("a", 0, 50), ("five", 1, 2), ("five", 0, 3), ("four", 1, 2), ("four", 0, 2)
    (table,) = results(impact_report(counted_rows(*rows, weight="weight")))["tables"]
    assert [one["rate"]["value"] for one in table["categories"]] == pytest.approx([0.5, 0.4, None])


def test_a_failure_through_four_people_is_told_to_the_author_alone():
    rows = ("a", 1, 20), ("a", 0, 980), ("b", 1, 20), ("b", 0, 980), ("few", 1, 4)
    analysis = counted_rows(*rows)
    document = memo(analysis)
    assert analysis.audit.criteria["demographic_parity"].verdict == "fails"
    assert results(document)["audit"]["criteria"]["demographic_parity"]["gap"] == 0
    assert "The audit fails" in document.warnings[0]
    assert "set no gap" in to_markdown(document)


def test_a_gap_between_suppressed_groups_keeps_its_verdict():
    cells = {("a", "F"): (90, 10), ("a", "M"): (10, 90), ("b", "F"): (1, 1), ("b", "M"): (50, 50)}
    rows = [(*key, hired, n) for key, both in cells.items() for hired, n in zip((1, 0), both, strict=True)]
    people = pd.DataFrame(rows, columns=["race", "sex", "hired", "n"])
    document = memo(analysis_of(people, protected=["race", "sex"], prediction="hired", count="n"))
    audit = results(document)["audit"]
    assert [group["selection_rate"]["value"] for group in audit["groups"]] == [None] * 4
    assert [group["selection_rate"]["value"] for group in audit["attributes"][1]["groups"]] == [91 / 102, 0.3]
    assert "| Demographic parity | withheld | fails |" in to_markdown(document)


def test_a_top_ten_is_a_total_that_everybody_knows():
    people = with_one_person(score=2.0)
    people.loc[1:20, "sex"] = "other"
    text = to_markdown(model_card(analysis_of(people, protected="sex", score="score", top=100)))
    in_top = re.findall(r"^\| (\w+) \| \d+ \| [\d.]+% \| (\w+) \|", text, re.MULTILINE)
    assert {group for group, number in in_top if number == "withheld"} == {"X", "other"}
    assert "Top 3 " not in text


@pytest.mark.slow
def test_the_smallest_cell_is_saved_and_checked(cli, tmp_path):
    with_one_person().to_csv(table := tmp_path / "people.csv", index=False)
    options = "--protected", "sex", "--score", "score", "--threshold", "0.5"
    cli(
        "report",
        table,
        *options,
        "--min-cell",
        "1",
        "--kind",
        "analysis",
        "--output",
        tmp_path / "saved.json",
    )
    cli("report", table, "--config", tmp_path / "saved.json", "--output", tmp_path / "all.md")
    cli("report", table, *options, "--output", tmp_path / "some.md")
    assert ["are withheld" in (tmp_path / name).read_text("utf-8") for name in ("all.md", "some.md")] == [
        False,
        True,
    ]
    with pytest.raises(InputError, match="smallest cell is 0"):
        replace(analysis_of(with_one_person(), protected="sex", score="score").settings, min_cell=0)
