"""A model card with the nine sections of Mitchell et al. (2019). What cannot be computed, its authors write."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.published import Published
from fairdash.analysis.saved import Saved
from fairdash.data.demos import DEMOS
from fairdash.glossary import GLOSSARY, define
from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import audit_dict, audit_frame
from fairdash.prose import counted
from fairdash.reports import audit_views as views
from fairdash.reports.blocks import Block, Bullets, Facts, Table, Text
from fairdash.reports.cases.verdict import rule_of
from fairdash.reports.cases.views import flips_view
from fairdash.reports.documents.causes import causes_blocks
from fairdash.reports.documents.caveats import caveats
from fairdash.reports.documents.document import Document, Section
from fairdash.reports.documents.licences import identifier, licence_metadata
from fairdash.reports.documents.options import options_data
from fairdash.reports.documents.questions import QUESTIONS, UNANSWERED, answers, written
from fairdash.reports.documents.remedies import remedy_blocks
from fairdash.reports.documents.withheld import hidden_failures, withheld_blocks
from fairdash.reports.figures import rate_text, text_table
from fairdash.reports.findings import explanation, headline, meaning_of_positive, which_analysis
from fairdash.reports.ranking import ranking_rule
from fairdash.reports.tables import main_measures
from fairdash.storage.analysis.benchmark import BenchmarkSummary
from fairdash.task import AMOUNTS, DECISIONS, RANKING, Task
from fairdash.units import OWN_UNITS, SHARES, percent

_INTERVALS = {
    SHARES: ("A rate has Wilson's", "exact limits"),
    OWN_UNITS: ("A mean has Student's, with at least the variance within all groups", "those"),
}
"""A figure's own interval, and the limits from which a gap's is built."""


def model_card(analysis: Analysis) -> Document:
    """Of the system in use."""
    saved, analysis = Saved.of(analysis), Published.of(analysis)
    options = analysis.comparison
    given, audits = answers(analysis.card), (*analysis.full_audit.attributes, analysis.audit)
    remedies = remedy_blocks(analysis, options)
    computed: dict[str, Iterable[Block]] = {
        "Model details": _details(analysis, given),
        "Intended use": (),
        "Factors": _factors(analysis, audits),
        "Metrics": _metrics(analysis),
        "Evaluation data": _evaluation(analysis),
        "Training data": _training(analysis),
        "Quantitative analyses": (*_analyses(analysis, audits), *remedies, *_language(analysis.benchmarks)),
        "Ethical considerations": (),
        "Caveats and recommendations": (Bullets(caveats(analysis)),),
    }
    sections = tuple(
        Section(title, (*blocks, *written(title, QUESTIONS, given))) for title, blocks in computed.items()
    )
    results = {
        "audit": analysis.full_audit.to_dict(),
        "by_attribute": {audit.tally.columns[0]: audit_dict(audit) for audit in audits[:-1]},
        "options": options_data(options),
        "language": [figures for run in analysis.benchmarks for figures in run.figures],
    }
    name = given.get("name", analysis.model_name)
    metadata = _metadata(analysis, name, given.get("license", ""))
    return Document(
        "card",
        f"Model card: {name}",
        which_analysis(analysis),
        sections,
        saved,
        results,
        metadata,
        warnings=hidden_failures(analysis),
    )


def _details(analysis: Analysis, given: dict[str, str]) -> Iterator[Block]:
    model = analysis.model
    facts = {"Name": given.get("name", UNANSWERED), "Source of decisions": analysis.model_name}
    if model is not None:
        features = model.features or analysis.usable_rows.features
        read = [name for name in analysis.settings.protected if name in features]
        facts["Features"] = ", ".join(features)
        facts["Protected attributes read"] = ", ".join(read) or "None, though features may stand in for them"
    yield Facts(facts | {"Licence": given.get("license", UNANSWERED)})


def _factors(analysis: Analysis, audits: Sequence[Audit]) -> Iterator[Block]:
    alone = audits[:-1] or audits
    facts = {a.tally.columns[0]: "; ".join(f"{g.name} ({g.n:,.0f})" for g in a.groups) for a in alone}
    crossed = f", and for the {len(analysis.audit.groups)} groups of their intersection" if audits[1:] else ""
    yield Text(f"Results are given for each group below{crossed}. Brackets hold the people measured.")
    yield Facts(facts)


def _metrics(analysis: Analysis) -> Iterator[Block]:
    audit, units = analysis.audit, analysis.task.units
    own, limits = _INTERVALS[units]
    verdicts, method = define("verdict"), f"Newcombe's method on {limits}"
    if audit.paired:
        verdicts, method = (
            rule_of(audit),
            "Student's interval for differences within cases, allowing for any names",
        )
    elif audit.is_estimated:
        own, method = "A rate's spans those of its estimators", "spanning each estimator's normal interval"
    yield Facts(
        {
            "Decision": _RULES[analysis.task](analysis),
            "Meaning": meaning_of_positive(analysis),
            "Tolerance": f"{units.tolerance_text(audit.tolerance)}. {define('gap')}",
            "Verdicts": verdicts,
            "Intervals": f"All are 95% intervals. {own}. A gap's holds over all pairs of groups at "
            f"once ({method}, with Bonferroni's correction).",
            "Minimum group size": f"{audit.standard.min_group}. {define('minimum_group_size')}",
            **{audit.standard.words.title(term): define(term) for term in _terms(audit)},
        }
    )


def _decision_rule(analysis: Analysis) -> str:
    policy, words = analysis.policy, analysis.standard.words
    if not analysis.has_scores:
        return "Taken from the table as it stands."
    if policy.own:
        return f"{policy.text}. Whoever it expects to be among those {words.who_did} is {words.selected}."
    return f"{policy.text}. A score at or above the threshold is {words.selected}."


_RULES: dict[Task, Callable[[Analysis], str]] = {
    DECISIONS: _decision_rule,
    RANKING: lambda analysis: ranking_rule(analysis.audit, analysis.settings.list_by),
    AMOUNTS: lambda _: "None. The amounts themselves are audited.",
}


def _terms(audit: Audit) -> Iterator[str]:
    """The glossary's entries for the figures that the card has."""
    yield from main_measures(audit)
    yield from audit.task.group_figures
    yield from (criterion for criterion in audit.criteria if not audit.lacks(criterion))
    yield "reference_group"
    if not audit.tally.decisions_only:
        yield "standardized_mean_difference"
    if audit.controls:
        yield "control"
        if audit.task.has_ratios:
            yield "odds_ratio"


def _evaluation(analysis: Analysis) -> Iterator[Block]:
    source, settings = analysis.source, analysis.settings
    facts = {"Table": f"{source.name}, {counted(len(source.frame), 'row')}"}
    if source.demo in DEMOS:
        facts["Credit"] = DEMOS[source.demo].credit
    facts |= {"Measured on": analysis.audit.basis, "Outcome": settings.label or "None recorded"}
    roles = {"People per row": settings.count, "Survey weights": settings.weight}
    yield Facts(facts | {role: name for role, name in roles.items() if name})
    yield _people_table("Evaluation data by group", analysis.audit)


def _training(analysis: Published) -> Iterator[Block]:
    if not analysis.scoring.trained_here:
        yield Text("fairdash did not train this model, so it knows nothing about its training data.")
        return
    train = analysis.training_rows
    whom = (
        "people, who are also those it is judged on"
        if train is analysis.held_out_rows
        else "people who were not held out"
    )
    yield Text(f"fairdash trained this model on {analysis.source.name}: {train.people:,.0f} {whom}.")
    yield _people_table("Training data by group", analysis.training)


def _people_table(title: str, audit: Audit) -> Table:
    outcome = audit.task.outcome_measure
    rows = [
        {"Group": group.name, "People": f"{group.n:,.0f}", "Share": percent(group.n / audit.people)}
        | ({GLOSSARY[outcome].title: rate_text(group.rates[outcome])} if audit.tally.labelled else {})
        for group in audit.groups
    ]
    numbers = audit_frame(audit).reset_index(drop=True).filter(regex=f"^(n$|{outcome})")
    numbers.insert(0, "group", audit.tally.names)
    return Table(title, text_table(rows), numbers)


def _analyses(analysis: Published, audits: Sequence[Audit]) -> Iterator[Block]:
    overall = analysis.audit.overall
    measured = [
        f"{analysis.standard.words.name(r)} {rate_text(overall[r])}"
        for r in main_measures(analysis.audit)
        if overall[r].of
    ]
    yield Text(f"Over everyone: {'; '.join(measured)}. Brackets hold 95% intervals.")
    yield from withheld_blocks(analysis)
    for audit in audits:
        yield Text(f"Results by {' and '.join(audit.tally.columns)}", "heading")
        yield Text(f"{headline(audit)} {explanation(audit)}")
        yield views.finding_picture(audit)
        yield from views.figures_view(audit)
        yield from views.comparisons_view(audit)
        yield from flips_view(audit)
    if causes := tuple(causes_blocks(analysis)):
        yield Text("Parts of the gap", "heading")
        yield from causes
    yield from views.ranking_view(
        analysis.audit, analysis.settings.list_by, least_top=analysis.settings.min_cell
    )
    yield from views.repeats_view(analysis.full_audit)
    yield from views.classes_view(analysis.classes)


def _language(runs: Sequence[BenchmarkSummary]) -> Iterator[Block]:
    for run in runs:
        yield Text(run.title, "heading")
        yield Text("This is a test of a language model, run apart from the audit above.", "note")
        yield Bullets(run.sentences)
        yield Table(run.title, pd.DataFrame(run.rows))


def _metadata(analysis: Analysis, name: str, licence: str) -> dict[str, Any]:
    """Hugging Face's `model-index`, with every figure that is defined."""
    audit = analysis.audit
    task = audit.task.hub_task
    figures = {rate: audit.overall[rate].value for rate in main_measures(audit)}
    figures |= {f"{criterion}_gap": gap.gap for criterion, gap in audit.criteria.items()}
    result = {
        "task": {"type": task},
        "dataset": {"type": identifier(analysis.source.name) or "data", "name": analysis.source.name},
        "metrics": [{"type": key, "value": value} for key, value in figures.items() if value is not None],
    }
    return {
        **licence_metadata(licence),
        "pipeline_tag": task,
        "tags": ["fairness", "fairdash"],
        "model-index": [{"name": name, "results": [result]}],
    }
