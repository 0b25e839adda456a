"""Adverse-impact tables in the shape of New York City's Local Law 144."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.saved import Saved
from fairdash.analysis.views import audit_by, with_unknown_outcomes
from fairdash.errors import InputError, counted, listed
from fairdash.metrics.audit import flatten
from fairdash.metrics.impact import LEAST_EXPECTED, Category, Impact, impact_table
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.policy import Policy, threshold_text
from fairdash.reports.documents.caveats import caveats
from fairdash.reports.documents.parts import Block, Bullets, Chart, Document, Section, Table, Text
from fairdash.reports.figures import rate_text, ratio_text
from fairdash.reports.findings import which_analysis

RATE_NAMES = {False: ("Selection rate", "Selected"), True: ("Scoring rate", "Above median")}
"""The titles of a rate and of its count, without and with scoring rates."""
_METHOD = (
    "The impact ratio divides a category's rate of the beneficial result by the highest such rate. "
    "A category under the minimum group size is that benchmark only if it is clearly beyond four fifths. "
    "Brackets hold 95% intervals.",
    "The four-fifths rule marks a ratio below 0.8. It is a rule of thumb from US employment guidance: it "
    "ignores how many people were measured, and passing it proves nothing.",
    "The test asks whether chance alone could explain the difference from the highest category. It is a "
    f"two-sided z-test, or Fisher's exact test where a category has under {SMALL_GROUP} people or under "
    f"{LEAST_EXPECTED} are expected in a cell. “Significant” means p below 0.05.",
    "Comparing many categories with whichever came out highest raises false alarms. “If tested alone” marks "
    "a difference that is no longer significant once all pairs of categories are allowed for.",
    "The rule and the test can disagree both ways: a large group can pass the rule with a significant "
    "difference, and a small one can miss the rule by chance.",
)


def impact_report(analysis: Analysis, *, scoring_rate: bool = False, exclude_small: bool = False) -> Document:
    """The selection rates of the system in use, or with `scoring_rate` the shares above the median score."""
    analysis.require_decisions("A table of adverse impact")
    if not scoring_rate:
        analysis.require_cut_off("A table of adverse impact")
    saved, analysis = Saved.of(analysis), with_unknown_outcomes(analysis.trying(None))
    about_what = which_analysis(analysis, rule="Scores above the median" if scoring_rate else None)
    if scoring_rate:
        analysis = replace(analysis, tried=analysis.rethresholded(above_median(analysis)))
    columns = analysis.tally.columns
    pairs = [audit_by(analysis, pair) for pair in combinations(columns, 2) if len(columns) > 2]
    audits = (*analysis.audit.attributes, analysis.audit, *pairs)
    tables = [impact_table(audit, exclude_small=exclude_small) for audit in audits]
    rate, got = RATE_NAMES[scoring_rate]
    about = (
        Text(
            "These tables follow the layout of New York City's Local Law 144. They are not the independent "
            "bias audit that the law asks for, and they do not show that any law is met."
        ),
        Text(f"Measured on {analysis.audit.basis}. {meaning(analysis, scoring_rate)}"),
    )
    sections = (
        Section("About these tables", about),
        *(Section(f"By {' and '.join(t.columns)}", tuple(_blocks(t, rate, got))) for t in tables),
        Section("How to read them", (Bullets(_METHOD),)),
        Section("Caveats", (Bullets(caveats(analysis, outcomes=False)),)),
    )
    results = {
        "rate": "scoring_rate" if scoring_rate else "selection_rate",
        "exclude_small": exclude_small,
        "tables": [table.to_dict() for table in tables],
    }
    return Document("impact", "Adverse-impact tables", about_what, sections, saved, results)


def above_median(analysis: Analysis) -> Policy:
    if not analysis.has_scores:
        holds = "places in a list" if analysis.ranking else "decisions"
        raise InputError(f"Scoring rates need scores, and this analysis has {holds}. Use selection rates.")
    # A score equal to a threshold is selected, so "strictly above" is the next number up.
    return Policy.single(float(np.nextafter(_median(analysis), np.inf)))


def _median(analysis: Analysis) -> float:
    tally = analysis.scoring.tally
    return (tally.with_unknown or tally).median


def meaning(analysis: Analysis, scoring_rate: bool) -> str:
    result = "scoring above the median" if scoring_rate else "being selected"
    text = f"The beneficial result is {'not ' if analysis.settings.adverse else ''}{result}."
    if analysis.settings.adverse:
        text += " So the ratios and tests compare 100% minus the rates shown."
    if scoring_rate:
        median = threshold_text(_median(analysis))
        text = f"The scoring rate is the share strictly above everyone's median score, {median}. {text}"
    if analysis.tally.weighted:
        text += " Rates use the survey weights, and tests the effective sample size."
    return text


def _blocks(table: Impact, rate: str, got: str) -> Iterator[Block]:
    names, rates = [c.name for c in table.categories], [c.rate for c in table.categories]
    yield Text(_finding(table), "lead")
    if table.categories:
        shown = [_row(category, table, rate, got) for category in table.categories]
        numbers = [category_numbers(category, rate, got) for category in table.categories]
        yield Table(f"Impact by {' and '.join(table.columns)}", pd.DataFrame(shown), pd.DataFrame(numbers))
    notes = [f"Of unknown category, and not in this table: {counted(table.unknown, 'person', 'people')}."]
    if excluded := [category.name for category in table.categories if category.excluded]:
        notes.append(f"Left out of the ratios for having under 2% of all people: {listed(excluded)}.")
    if table.highest and table.highest.rate.of < SMALL_GROUP:
        few = counted(table.highest.rate.of, "person", "people")
        notes.append(f"The highest category has only {few}, so every ratio is very uncertain.")
    if above := table.above_benchmark:
        notes.append(too_small_to_lead(above))
    yield Text(" ".join(notes))
    if table.categories:
        yield Chart.of(rate, names, rates)


def too_small_to_lead(categories: Iterable[Category]) -> str:
    names = listed(category.name for category in categories)
    return f"Higher still, but with too few people to be the benchmark: {names}."


def _finding(table: Impact) -> str:
    if table.highest is None:
        return "There are no ratios: they need two categories, and someone who gets the beneficial result."
    others = [category for category in table.categories if category.test]
    below = sum(bool(category.below_four_fifths) for category in others)
    differ = sum(category.test.significant_adjusted for category in others if category.test)
    return (
        f"Of {counted(len(others), 'category', 'categories')} compared with “{table.highest.name}”, "
        f"{below or 'none'} {'are' if below > 1 else 'is'} below four fifths and "
        f"{differ or 'none'} {'differ' if differ > 1 else 'differs'} by more than chance explains."
    )


def category_row(category: Category, table: Impact, rate: str, got: str) -> dict[str, str]:
    ratio = "1 (highest)" if category is table.highest else ratio_text(category.ratio)
    return {
        "Category": category.name,
        "People": f"{category.rate.of:,.0f}",
        got: f"{category.rate.hits:,.0f}",
        rate: rate_text(category.rate),
        "Impact ratio": "left out" if category.excluded else ratio,
    }


def _row(category: Category, table: Impact, rate: str, got: str) -> dict[str, str]:
    row, test = category_row(category, table, rate, got), category.test
    if test is None:
        return row | {"Below four fifths": "", "z": "", "p": "", "Significant": ""}
    p = "<0.001" if test.p < 0.001 else f"{test.p:.3f}"
    return row | {
        "Below four fifths": "yes" if category.below_four_fifths else "no",
        "z": f"{test.z:.2f}",
        "p": f"{p}{', exact' if test.method == 'exact' else ''}",
        "Significant": "yes"
        if test.significant_adjusted
        else "if tested alone"
        if test.significant
        else "no",
    }


def category_numbers(category: Category, rate: str, got: str) -> dict[str, object]:
    return {
        "category": category.name,
        "people": category.rate.of,
        got.lower().replace(" ", "_"): category.rate.hits,
        **flatten({rate.lower().replace(" ", "_"): category.rate, "impact_ratio": category.ratio}),
        "left_out": category.excluded,
        "below_four_fifths": category.below_four_fifths,
        **{name: getattr(category.test, name, None) for name in ("z", "p", "adjusted_p", "method")},
    }
