"""Adverse-impact tables in the shape of New York City's Local Law 144."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from math import isnan

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attributes import groups_of
from fairdash.analysis.publishing.assessed import Assessed, by_decision, by_median
from fairdash.analysis.publishing.impact_tables import Entry, ImpactTables
from fairdash.analysis.publishing.stage_tables import Results, whole_funnel
from fairdash.analysis.saved import Saved, is_about_trials
from fairdash.data.stages import EVERY_STAGE
from fairdash.errors import flag
from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import flatten
from fairdash.metrics.cautions import cautions_of
from fairdash.metrics.impact import LEAST_EXPECTED, Impact, ImpactCategory
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.notes import by_severity
from fairdash.policy import threshold_text
from fairdash.prose import counted, listed
from fairdash.reports.blocks import Block, Bullets, Chart, Table, Text
from fairdash.reports.documents.caveats import cannot_tell
from fairdash.reports.documents.document import Document, Section
from fairdash.reports.documents.record import own_settings
from fairdash.reports.documents.withheld import the_rule
from fairdash.reports.figures import head_count, rate_text, ratio_text, text_table
from fairdash.reports.findings import which_analysis
from fairdash.reports.thresholds import legal_notes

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
    analysis.settings.require_people_in_groups("A table of adverse impact")
    analysis.task.require_decisions("A table of adverse impact")
    if not scoring_rate:
        analysis.require_cut_off("A table of adverse impact")
    analysis = analysis.trying(None)
    all_rows, columns = analysis.people.all_rows, analysis.tally.columns
    crossings = dict.fromkeys([*combinations(columns, 1), columns, *combinations(columns, 2)])
    groupings = [groups_of(all_rows, analysis.settings, names) for names in crossings]
    tables = ImpactTables(analysis, groupings, exclude_small=exclude_small)
    assessed = by_median(analysis, tables.rare) if scoring_rate else by_decision(analysis)
    if analysis.settings.prediction == EVERY_STAGE and not scoring_rate:
        entries, stages = whole_funnel(tables, assessed)
    else:
        entries, stages = list(tables.entries(assessed, tables.cells([assessed]))), []
    at_stages = [(one.stage, entry) for one in stages for entry in one.entries]
    rate, got = rate_names(analysis, scoring_rate=scoring_rate)
    basis = f"all {counted(assessed.people.people, 'person', 'people')}"
    about = (
        Text(
            "These tables follow the layout of New York City's Local Law 144, as of 2026. They are not the "
            "independent bias audit that the law asks for, and they do not show that any law is met."
        ),
        Text(f"Measured on {basis}. {meaning(analysis, assessed, all_rows.heads[tables.rare].sum())}"),
        *_about_stages(stages),
        *withheld_rates([*entries, *(entry for _, entry in at_stages)], analysis.settings.min_cell),
    )
    whole = next(entry.audit for entry in entries if entry.impact.columns == columns)
    sections = (
        Section("About these tables", about),
        *(Section(f"By {' and '.join(e.impact.columns)}", tuple(_blocks(e, rate, got))) for e in entries),
        *(
            Section(f"The stage “{stage}”, by {e.impact.columns[0]}", tuple(_blocks(e, rate, got, stage)))
            for stage, e in at_stages
        ),
        Section("How to read them", (Bullets(_METHOD),)),
        Section("Caveats", (Bullets(_caveats(analysis, assessed, whole)),)),
    )
    results = {
        "rate": "scoring_rate" if scoring_rate else "selection_rate",
        "exclude_small": exclude_small,
        "tables": [entry.impact.to_dict() for entry in entries],
    }
    if stages:
        results["stages"] = [{"stage": stage} | entry.impact.to_dict() for stage, entry in at_stages]
    return Document(
        "impact",
        "Adverse-impact tables",
        subtitle(analysis, scoring_rate=scoring_rate),
        sections,
        Saved.of(analysis),
        results,
        recorded=own_settings(analysis, uses_rule=not scoring_rate),
    )


def _about_stages(stages: list[Results]) -> Iterator[Text]:
    def is_marked(one: Results) -> bool:
        categories = (category for entry in one.entries for category in entry.impact.categories)
        return any(c.below_four_fifths and c.test and c.test.significant_adjusted for c in categories)

    if marked := [str(one.stage) for one in stages if is_marked(one)]:
        yield Text(
            f"At {listed(marked)}, a category is below four fifths and differs by more than chance explains.",
            "lead",
        )
    if stages:
        yield Text(
            "The first tables are of passing every stage, which can hide a gap at one. Each stage follows, among "
            "those who reached it and have a result."
        )


def _caveats(analysis: Analysis, assessed: Assessed, whole: Audit) -> tuple[str, ...]:
    of_rule = [*analysis.audit.notes, *legal_notes([analysis.policy])]
    notes = (*cautions_of(whole), *(of_rule if assessed.median is None else ()), *assessed.people.notes)
    own = (note for note in by_severity(notes) if not is_about_trials(note))
    return *own, *cannot_tell(analysis, outcomes=False)


def _side(analysis: Analysis) -> str:
    """Of the median, on which the better scores lie."""
    return "below" if analysis.settings.lower_is_better else "above"


def rate_names(analysis: Analysis, *, scoring_rate: bool = False) -> tuple[str, str]:
    """The titles of a rate and of its count."""
    return (
        ("Scoring rate", f"{_side(analysis).title()} median")
        if scoring_rate
        else ("Selection rate", "Selected")
    )


def subtitle(analysis: Analysis, *, scoring_rate: bool, with_groups: bool = True) -> str:
    rule = f"Scores {_side(analysis)} the median" if scoring_rate else None
    return which_analysis(analysis, rule=rule, with_groups=with_groups)


def meaning(analysis: Analysis, assessed: Assessed, rare: float) -> str:
    """`rare` counts the people who have no part in a median."""
    result = "being selected" if assessed.median is None else f"scoring {_side(analysis)} the median"
    text = f"The beneficial result is {'not ' if assessed.adverse else ''}{result}."
    if assessed.adverse:
        text += " So the ratios and tests compare 100% minus the rates shown."
    if assessed.median is not None:
        less = (
            f", leaving out {counted(rare, 'person', 'people')} in a category that is withheld"
            if rare
            else ""
        )
        median = f"everyone's median score, {threshold_text(assessed.median)}{less}"
        text = f"The scoring rate is the share strictly {_side(analysis)} {median}. {text}"
    if analysis.tally.weighted:
        text += " Rates use the survey weights, and tests the effective sample size."
    return text


def withheld_rates(entries: Iterable[Entry], min_cell: int) -> Iterator[Text]:
    if any(category.rate.suppressed for entry in entries for category in entry.impact.categories):
        yield Text(
            f"{the_rule(min_cell)} Local Law 144 asks for the rates of small categories too. To print them, set the "
            f"smallest cell to 1 ({flag('min_cell')} 1).",
            "unanswered",
        )


def table_notes(entry: Entry) -> list[str]:
    """What one table does not show, or shows in an unusual way."""
    table, notes = entry.impact, []
    if any(category.rate.suppressed for category in table.categories):
        notes.append("Withheld to protect a few people, though Local Law 144 asks for every category's rate.")
    if entry.set_aside:
        aside = counted(entry.set_aside, "person", "people")
        notes.append(f"Not in this table: {aside} of a small category that another table withholds.")
    if above := table.above_benchmark:
        notes.append(
            f"Higher still, but with too few people to be the benchmark: {listed(c.name for c in above)}."
        )
    return notes


def _blocks(entry: Entry, rate: str, got: str, stage: str | None = None) -> Iterator[Block]:
    table = entry.impact
    names, rates = [c.name for c in table.categories], [c.rate for c in table.categories]
    yield Text(_finding(table), "lead")
    if table.categories:
        shown = [_row(category, table, rate, got) for category in table.categories]
        numbers = [category_numbers(category, rate, got) for category in table.categories]
        where = f"at {stage}, " if stage else ""
        yield Table(
            f"Impact {where}by {' and '.join(table.columns)}", text_table(shown), pd.DataFrame(numbers)
        )
    notes = []
    if not isnan(table.unknown):
        notes.append(
            f"Of unknown category, and not in this table: {counted(table.unknown, 'person', 'people')}."
        )
    if excluded := [category.name for category in table.categories if category.excluded]:
        notes.append(f"Left out of the ratios for having under 2% of all people: {listed(excluded)}.")
    if table.highest and table.highest.rate.of < SMALL_GROUP:
        few = counted(table.highest.rate.of, "person", "people")
        notes.append(f"The highest category has only {few}, so every ratio is very uncertain.")
    yield Text(" ".join([*notes, *table_notes(entry)]))
    if table.categories:
        yield Chart.of(rate, names, rates)


def _finding(table: Impact) -> str:
    if table.highest is None and any(category.ratio.suppressed for category in table.categories):
        return "The ratios are withheld, since the rate that they divide by is, or too few others remain."
    if table.highest is None:
        return "There are no ratios: they need two categories, and someone who gets the beneficial result."
    others = [category for category in table.categories if category.test]
    below = sum(bool(category.below_four_fifths) for category in others)
    differ = sum(category.test.significant_adjusted for category in others if category.test)
    if len(others) == 1:
        return (
            f"Beside “{table.highest.name}”, “{others[0].name}” is {'' if below else 'not '}below four fifths, and "
            f"{'differs' if differ else 'does not differ'} by more than chance explains."
        )
    return (
        f"Of {counted(len(others), 'category', 'categories')} compared with “{table.highest.name}”, "
        f"{below or 'none'} {'are' if below > 1 else 'is'} below four fifths and "
        f"{differ or 'none'} {'differ' if differ > 1 else 'differs'} by more than chance explains."
    )


def category_row(category: ImpactCategory, table: Impact, rate: str, got: str) -> dict[str, str]:
    ratio = "1 (highest)" if category is table.highest else ratio_text(category.ratio)
    return {
        "Category": category.name,
        "People": head_count(category.rate.of),
        got: head_count(category.rate.hits),
        rate: rate_text(category.rate),
        "Impact ratio": "left out" if category.excluded else ratio,
    }


def _row(category: ImpactCategory, table: Impact, rate: str, got: str) -> dict[str, str]:
    row, test = category_row(category, table, rate, got), category.test
    if test is None:
        return row | {"Below four fifths": "", "z": "", "p": "", "Significant": ""}
    p = "<0.001" if test.p < 0.001 else f"{test.p:.3f}"
    if test.significant_adjusted:
        significant = "yes"
    else:
        significant = "if tested alone" if test.significant else "no"
    return row | {
        "Below four fifths": "yes" if category.below_four_fifths else "no",
        "z": f"{test.z:.2f}",
        "p": f"{p}, exact" if test.method == "exact" else p,
        "Significant": significant,
    }


def category_numbers(category: ImpactCategory, rate: str, got: str) -> dict[str, object]:
    return {
        "category": category.name,
        "people": category.rate.of,
        got.lower().replace(" ", "_"): category.rate.hits,
        **flatten({rate.lower().replace(" ", "_"): category.rate, "impact_ratio": category.ratio}),
        "left_out": category.excluded,
        "below_four_fifths": category.below_four_fifths,
        **{name: getattr(category.test, name, None) for name in ("z", "p", "adjusted_p", "method")},
    }
