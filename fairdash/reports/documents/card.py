"""A model card with the nine sections of Mitchell et al. (2019). What cannot be computed, its authors write."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.published import Published
from fairdash.analysis.saved import Saved
from fairdash.criteria import Criterion
from fairdash.data.demos import DEMOS
from fairdash.glossary import GLOSSARY, define
from fairdash.metrics.audit import Audit
from fairdash.metrics.units import percent
from fairdash.prose import counted
from fairdash.reports.documents.attributes import ranking_blocks, results_blocks
from fairdash.reports.documents.breakdown import breakdown_blocks
from fairdash.reports.documents.caveats import caveats
from fairdash.reports.documents.licences import identifier, licence_metadata
from fairdash.reports.documents.options import options_data
from fairdash.reports.documents.parts import Block, Bullets, Document, Facts, Section, Table, Text
from fairdash.reports.documents.questions import QUESTIONS, UNANSWERED, answers, written
from fairdash.reports.documents.remedies import remedy_blocks
from fairdash.reports.documents.withheld import hidden_failures, withheld_blocks
from fairdash.reports.figures import rate_text, tolerance_text
from fairdash.reports.findings import meaning_of_positive, which_analysis
from fairdash.reports.ranking import ranking_rule
from fairdash.reports.tables import MAIN_RATES
from fairdash.reports.views import classes_table, strata_findings, strata_table
from fairdash.storage.analysis.benchmark import BenchmarkSummary


def model_card(analysis: Analysis) -> Document:
    """Of the system in use."""
    saved, analysis = Saved.of(analysis), Published.of(analysis)
    options = analysis.comparison
    given, audits = answers(analysis.card), (*analysis.audit.attributes, analysis.audit)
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
        "audit": analysis.audit.to_dict(),
        "by_attribute": {audit.tally.columns[0]: audit.to_dict() for audit in audits[:-1]},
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
        features = model.features or analysis.data.features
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


def _main_figures(audit: Audit) -> tuple[str, ...]:
    return MAIN_RATES if audit.tally.labelled and not audit.numeric else audit.measured


def _metrics(analysis: Analysis) -> Iterator[Block]:
    audit, policy = analysis.audit, analysis.policy
    words = audit.standard.words
    how = (
        f"Whoever it expects to be among those {words.who_did}"
        if policy.own
        else "A score at or above the threshold"
    )
    rule = f"{policy.text}. {how} is {words.selected}."
    if analysis.ranking:
        rule = ranking_rule(audit, analysis.settings.list_by)
    terms = (
        *_main_figures(audit),
        *(() if audit.numeric else ("impact_ratio",)),
        *(criterion for criterion in Criterion if not audit.lacks(criterion)),
        "reference_group",
        *(("standardized_mean_difference",) if analysis.has_scores or audit.numeric else ()),
        *(("control",) if audit.controls else ()),
        *(("odds_ratio",) if audit.controls and not audit.numeric else ()),
    )
    smallest, decision = audit.standard.min_group, "Taken from the table as it stands."
    own, limits = "A rate has Wilson's", "exact limits"
    if audit.numeric:
        decision, limits = "None. The amounts themselves are audited.", "those"
        own = "A mean has Student's, with at least the variance within all groups"
    yield Facts(
        {
            "Decision": rule if analysis.current.has_rule else decision,
            "Meaning": meaning_of_positive(analysis),
            "Tolerance": f"{tolerance_text(audit.tolerance, numeric=audit.numeric)}. {define('gap')}",
            "Verdicts": define("verdict"),
            "Intervals": f"All are 95% intervals. {own}. A gap's holds over all pairs of groups at "
            f"once (Newcombe's method on {limits}, with Bonferroni's correction).",
            "Minimum group size": f"{smallest}. {define('minimum_group_size')}",
            **{GLOSSARY[term].title: define(term) for term in terms},
        }
    )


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
    train = analysis.train
    whom = (
        "people, who are also those it is judged on"
        if train is analysis.test
        else "people who were not held out"
    )
    yield Text(f"fairdash trained this model on {analysis.source.name}: {train.people:,.0f} {whom}.")
    yield _people_table("Training data by group", analysis.training)


def _people_table(title: str, audit: Audit) -> Table:
    outcome = "mean_outcome" if audit.numeric else "base_rate"
    rows = [
        {"Group": group.name, "People": f"{group.n:,.0f}", "Share": percent(group.n / audit.people)}
        | ({GLOSSARY[outcome].title: rate_text(group.rates[outcome])} if audit.tally.labelled else {})
        for group in audit.groups
    ]
    numbers = audit.to_frame().reset_index(drop=True).filter(regex=f"^(n$|{outcome})")
    numbers.insert(0, "group", audit.tally.names)
    return Table(title, pd.DataFrame(rows), numbers)


def _analyses(analysis: Published, audits: Sequence[Audit]) -> Iterator[Block]:
    overall = analysis.audit.overall
    measured = [
        f"{GLOSSARY[r].title.lower()} {rate_text(overall[r])}"
        for r in _main_figures(analysis.audit)
        if overall[r].of
    ]
    yield Text(f"Over everyone: {'; '.join(measured)}. Brackets hold 95% intervals.")
    yield from withheld_blocks(analysis)
    for audit in audits:
        yield from results_blocks(audit)
    yield from ranking_blocks(analysis)
    if strata := analysis.strata:
        yield Text(f"Among people alike in {strata.column}", "heading")
        yield Text(" ".join(strata_findings(strata)))
        yield Table(
            f"{GLOSSARY[analysis.audit.parity_rate].title}s within {strata.column}", strata_table(strata)
        )
    yield from breakdown_blocks(analysis.audit)
    if classes := analysis.classes:
        yield Table("Gaps in predicting each class", classes_table(classes))


def _language(runs: Sequence[BenchmarkSummary]) -> Iterator[Block]:
    for run in runs:
        yield Text(run.title, "heading")
        yield Text("This is a test of a language model, run apart from the audit above.", "note")
        yield Bullets(run.sentences)
        yield Table(run.title, pd.DataFrame(run.rows))


def _metadata(analysis: Analysis, name: str, licence: str) -> dict[str, Any]:
    """Hugging Face's `model-index`, with every figure that is defined."""
    audit = analysis.audit
    task = "tabular-regression" if audit.numeric else "tabular-classification"
    figures = {rate: audit.overall[rate].value for rate in _main_figures(audit)}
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
