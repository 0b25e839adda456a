"""The chosen reference survives a change of groups, and whatever names a pair or a ratio compares with it."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.analysis.regrouping import regrouped, scan
from fairdash.analysis.saved import Saved
from fairdash.analysis.setup.group_list import with_edits
from fairdash.analysis.setup.overrides import with_overrides
from fairdash.api.audit import analysis_of
from fairdash.charts.alternatives import price_against_gap
from fairdash.criteria import Criterion
from fairdash.diagnosis.causes.subject import GapSubject
from fairdash.diagnosis.representation import base_rates, group_shares
from fairdash.errors import InputError
from fairdash.goal import Aim, AttributeUse, Goal
from fairdash.metrics.cautions import cautions_of
from fairdash.metrics.listing import largest_groups
from fairdash.mitigation.remedies.result import find_alternatives
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.reports.alternatives import log_table, outcome_sentence
from fairdash.reports.breakdown.funnel import contribution_finding, start_to_end_finding
from fairdash.reports.diagnosis_data import base_rate_finding, data_headline
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.findings import explanation, headline
from fairdash.reports.scan import look_finding
from fairdash.reports.thresholds import fit_notes
from fairdash.settings import Costs, Settings
from fairdash.task import DECISIONS

ROLES = {"protected": "race", "label": "good", "prediction": "hired", "adverse": False}
SCORED = {"protected": "race", "label": "good", "score": "score", "count": "n", "threshold": 0.5}


def applicants(**hired):
    """1,000 of each race, of whom so many in 100 are good and are hired. Sex and age are spread evenly."""
    rows = [
        (race, sex, age, int(place < share), int(place < share), "north" if race == "B" else "south")
        for race, share in (hired or {"A": 80, "B": 60, "C": 30}).items()
        for sex, age, place in product(("Female", "Male"), (20, 30, 40, 50, 60), range(100))
    ]
    return pd.DataFrame(rows, columns=["race", "sex", "age", "good", "hired", "region"])


def ranked(**good):
    """Ten people of each race at each of 100 scores. The top so many scores are the good ones."""
    rows = [
        (race, (100 - place) / 101, int(place < share), 10)
        for race, share in good.items()
        for place in range(100)
    ]
    return pd.DataFrame(rows, columns=["race", "score", "good", "n"])


def where(*conditions):
    return with_overrides(Settings(), {"where": list(conditions)}).filters


@pytest.fixture(scope="module")
def middle():
    return analysis_of(applicants(), reference="B", **ROLES)


@pytest.fixture(scope="module")
def by_age():
    analysis = analysis_of(applicants(), **ROLES | {"protected": "age"}, bins={"age": [25, 45]})
    return analysis.with_settings(reference=analysis.tally.names[0])


def assert_cleared(analysis, name, why):
    assert analysis.settings.reference is None
    assert cautions_of(analysis.audit)[0].startswith(f"“{name}” is no longer the reference group: {why}")


def merged(analysis, **edits):
    return analysis.changed(analysis.source, with_edits(analysis.settings, "race", edits))


# Keeping it


def test_new_bands_keep_a_band_that_they_still_have(by_age):
    recut = regrouped(by_age, ["age"], bins={"age": (25, 35, 55)})
    assert (recut.audit.chosen_reference, recut.audit.reference.n) == (by_age.settings.reference, 600)
    assert not recut.reference_notes


def test_new_bands_say_why_they_clear_it(by_age):
    recut = regrouped(by_age, ["age"], bins={"age": (35,)})
    assert_cleared(recut, by_age.settings.reference, "it is not among the new bands")


@pytest.mark.parametrize(
    ("edits", "name", "people"),
    [({"C": "A"}, "B", 1000), ({"C": "B"}, "B", 2000), ({"B": "Blue"}, "Blue", 1000)],
)
def test_it_outlasts_a_merge_of_others_and_a_new_name(middle, edits, name, people):
    audit = merged(middle, **edits).audit
    assert (audit.chosen_reference, audit.reference.n) == (name, people)


@pytest.mark.parametrize("value", ["A", ""])
def test_it_goes_when_merged_away_or_made_unknown(middle, value):
    assert_cleared(merged(middle, B=value), "B", "its people now count under another value")


@pytest.mark.parametrize("field", ["filters", "focus"])
def test_a_filter_clears_it_only_by_leaving_nobody_in_it(middle, field):
    assert middle.with_settings(**{field: where("sex=Male")}).audit.chosen_reference == "B"
    assert_cleared(
        middle.with_settings(**{field: where("region=south")}), "B", "nobody in it passes the filter"
    )


@pytest.mark.parametrize("spelling", ["B · Male", "b,male"])
@pytest.mark.parametrize(
    ("left", "name"), [(["race"], "B"), (["sex"], "Male"), (["sex", "race"], "Male · B")]
)
def test_a_crossed_reference_is_projected(spelling, left, name):
    crossed = analysis_of(applicants(), **ROLES | {"protected": ["race", "sex"]}, reference=spelling)
    assert [one.chosen_reference for one in crossed.full_audit.attributes] == ["B", "Male"]
    assert regrouped(crossed, left).audit.chosen_reference == name


def test_a_namesake_in_another_attribute_is_another_group():
    frame = applicants().assign(grade=lambda rows: np.where(rows["age"] > 35, "A", "B"))
    assert_cleared(
        regrouped(analysis_of(frame, reference="B", **ROLES), ["grade"]), "B", "the groups are now by grade"
    )


def test_the_caution_lasts_until_the_next_choice(middle):
    crossed = regrouped(middle, ["race", "sex"])
    assert_cleared(crossed.with_settings(tolerance=0.1), "B", "the groups are now by race and sex")
    assert not crossed.with_settings(reference="A · Male").reference_notes
    assert not regrouped(crossed, ["sex"]).reference_notes


@pytest.mark.parametrize("changes", [{}, {"protected": ("sex",)}])
def test_a_newly_stated_reference_must_exist(middle, changes):
    with pytest.raises(InputError, match='no group "D"'):
        middle.with_settings(reference="D", **changes)


def test_options_over_a_saved_analysis_follow_the_same_rule(middle, tmp_path):
    config, frame = tmp_path / "saved.json", applicants()
    config.write_text(Saved.of(middle).to_json())
    assert analysis_of(frame, config=config, where="sex=Male").audit.chosen_reference == "B"
    assert_cleared(analysis_of(frame, config=config, protected="sex"), "B", "the groups are now by sex")
    with pytest.raises(InputError, match='no group "B"'):
        analysis_of(frame, config=config, protected="sex", reference="B")
    with pytest.raises(InputError, match='no group "B"'):
        analysis_of(frame[frame["race"] != "B"], config=config)


@pytest.mark.parametrize("page", ["overview", "metrics", "causes"])
def test_a_page_says_that_it_was_cleared(middle, render, page):
    shown = render(page, regrouped(middle, ["sex"]))
    assert any("is no longer the reference group" in warning.value for warning in shown.warning)


# Comparing with it. B, at 60 in 100, is 20 points behind A and 30 ahead of C.


def test_the_headline_and_documents_compare_with_it(middle):
    assert "60 were hired in “B” and 30 in “C”" in headline(middle.audit)
    assert "“C” gets the good result 0.50 times as often as “B”" in explanation(middle.audit)
    assert "The widest gap is between “A” and “C”" in explanation(middle.audit)
    assert headline(middle.audit) in to_markdown(brief(middle))
    assert "Impact ratios are against the best-off group" in to_markdown(model_card(middle))


def test_the_gap_that_is_split_is_from_it(middle):
    subject, names = GapSubject.of(middle.audit, Criterion.DEMOGRAPHIC_PARITY), middle.tally.names
    assert (names[subject.group], names[subject.reference]) == ("C", "B")


def test_base_rates_compare_with_it(middle):
    data, standard = middle.usable_rows, middle.standard
    base = base_rates(data, standard)
    sentence = data_headline(data, group_shares(data), base, standard.words)
    assert "60 of every 100" in sentence
    assert sentence.endswith("30 in “C”.")
    assert base_rate_finding(base, DECISIONS).startswith(
        "The gap in base rates between “A” and “C” is 50.0 points"
    )


def test_the_scan_names_the_groups_behind_each_figure(middle):
    (look,) = scan(middle, ["race"]).looks
    assert "in “B” and 30 in “C”" in look_finding(look)
    assert "between “A” and “C” is at least" in look_finding(look)


def test_a_funnel_weighs_chance_for_the_pair_that_it_names():
    # A at 52% is clearly ahead of C at 45%, and the 30 of 60 in B could be level with either.
    rows = [
        (race, 1, passed, people)
        for race, (through, size) in {"A": (5200, 10000), "B": (30, 60), "C": (4500, 10000)}.items()
        for passed, people in ((1, through), (0, size - through))
    ]
    frame = pd.DataFrame(rows, columns=["race", "screen", "offer", "n"])
    analysis = analysis_of(frame, protected="race", stage=["screen", "offer"], count="n", reference="B")
    funnel = analysis.full_audit.breakdown.funnel
    assert "50 passed every stage in “B” and 45 in “C”" in start_to_end_finding(funnel)
    assert contribution_finding(funnel).startswith("Chance could explain that.")


def test_a_chart_of_the_largest_groups_keeps_it():
    frame = applicants()
    audit = analysis_of(frame.drop(frame.index[2500:]), reference="C", **ROLES).audit
    assert largest_groups(audit, 2) == [0, 2]


# Remedies for four fifths


def fitted(frame, goal, costs=None, **options):
    analysis = analysis_of(frame, **SCORED | {"adverse": False} | options)
    optimizer = Optimizer(analysis.tally, costs, standard=analysis.standard)
    fit = optimizer.fit(goal)
    return fit, analysis.audit.under(fit.policy), optimizer


def selection(audit):
    return [group.rates["selection_rate"].value for group in audit.groups]


@pytest.mark.parametrize("randomize", [False, True])
def test_thresholds_hold_each_group_to_the_reference_only(randomize):
    # B at 40 allows 32 to 50. A point more for B spares A 1.25 errors, and costs B 1 and C 0.8.
    goal = Goal(Aim.FOUR_FIFTHS, 0.2, randomize=randomize)
    fit, audit, _ = fitted(ranked(A=60, B=40, C=32), goal, reference="B")
    assert selection(audit) == pytest.approx([0.5, 0.4, 0.32])
    assert (fit.met, fit.reference, fit.gap) == (True, "B", pytest.approx(0.2))
    assert audit.criteria[Criterion.FOUR_FIFTHS].gap == pytest.approx(fit.gap)


def test_where_selection_harms_the_ratio_is_of_those_spared():
    _, audit, _ = fitted(ranked(A=40, B=60, C=68), Goal(Aim.FOUR_FIFTHS, 0.2), reference="B", adverse=True)
    assert selection(audit) == pytest.approx([0.5, 0.6, 0.68])


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "adverse", "capacity"), list(product(range(4), [False, True], [None, 700])))
def test_no_other_thresholds_do_better(seed, adverse, capacity):
    people = np.random.default_rng(seed).integers(1, 30, (3, 12, 2)) + np.arange(12)[:, None] * [2, 0]
    rows = [("ABC"[g], (12 - s) / 13, good, people[g, s, good]) for g, s, good in np.ndindex(people.shape)]
    frame = pd.DataFrame(rows, columns=["race", "score", "good", "n"])
    optimizer = fitted(
        frame,
        Goal(Aim.MAXIMUM_PROFIT),
        Costs(capacity=capacity),
        reference="B",
        adverse=adverse,
        confirm="good",
    )[2]
    problem = optimizer.problem(Goal(Aim.FOUR_FIFTHS))
    taken = np.concatenate([np.zeros((3, 1, 2)), people.cumsum(axis=1)], axis=1)

    def gain(picks):
        cells = taken[range(3), picks]
        rates = cells.sum(axis=1) / people.sum(axis=(1, 2))
        benefit = 1 - rates if adverse else rates
        close = (np.minimum(benefit, benefit[1]) >= 0.9 * np.maximum(benefit, benefit[1]) - 1e-12).all()
        return cells.sum(axis=0) @ [-1, 1] if close and cells.sum() <= (capacity or np.inf) else -np.inf

    found = problem.plain(0.1).picks - problem.candidates.starts
    assert gain(found) == max(map(gain, product(range(13), repeat=3)))


def test_thresholds_say_when_the_reference_is_too_small_to_fit():
    frame = pd.concat([ranked(A=60, C=32), ranked(B=40).iloc[39:41]])
    fit, *_ = fitted(frame, Goal(Aim.FOUR_FIFTHS, 0.2), reference="B")
    assert fit.reference is None
    assert any("for the reference, “B”" in note for note in fit_notes(fit))


def test_optimize_reports_the_ratio_with_the_reference():
    result = fairdash.optimize(ranked(A=60, B=40, C=32), criterion="four_fifths", reference="B", **SCORED)
    a, b, c = selection(result.after)
    lowest = min(a / b, b / a, c / b, b / c)
    assert "The four-fifths ratio with “B” goes from" in str(result)
    assert f") to {lowest:.3f} (" in str(result)


@pytest.fixture(scope="module")
def searched():
    """Hired rightly, 900, 750 and 630 of 1,000: ratios of 0.83 and 0.84 with B, and 0.7 from C to A."""
    frame = applicants(A=90, B=75, C=63).assign(score=lambda rows: 0.1 + 0.8 * rows["hired"])
    frame = pd.concat([frame.drop(columns="hired")] * 8, ignore_index=True)
    analysis = analysis_of(
        frame, protected="race", label="good", score="score", threshold=0.5, adverse=False, reference="B"
    )
    goal = Goal(Aim(Criterion.FOUR_FIFTHS), max_gap=0.2, allow=(AttributeUse.READS,))
    return find_alternatives(analysis, goal)


def test_a_search_measures_the_ratio_with_the_reference(searched):
    in_use = searched.log.tried[0]
    assert in_use.meets
    # A split of the people moves each ratio a little.
    assert [in_use.validation_gap, in_use.gap.value] == pytest.approx([1 - 75 / 90] * 2, abs=0.02)


def test_a_search_names_the_reference_in_its_log_and_chart(searched):
    saved = Saved.of(replace(searched.analysis, searches=(searched.log,)))
    (log,) = Saved.from_json(saved.to_json()).searches
    assert "ratio with “B” of at least 0.80" in outcome_sentence(log)
    assert {"Validation: four-fifths ratio with “B”", "Held out: four-fifths ratio with “B”"} <= {
        *log_table(log, searched.analysis.standard.words)
    }
    chart = price_against_gap(searched.comparison, searched.goal)
    assert "ratio with “B”" in chart.layout.xaxis.title.text


def test_a_search_is_out_of_date_under_another_reference(searched):
    assert searched.out_of_date is None
    assert (
        "reference" in replace(searched, analysis=searched.analysis.with_settings(reference="A")).out_of_date
    )
