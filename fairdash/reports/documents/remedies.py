"""Before and after, for every mitigation that an analysis holds."""

from collections.abc import Iterator, Mapping
from itertools import islice

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.scoring import with_model_scores
from fairdash.data.dataset import with_column_scores
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit
from fairdash.metrics.decisions import chances
from fairdash.metrics.tally import Tally
from fairdash.mitigation.adversarial.result import Retraining
from fairdash.mitigation.comparison import Change, compare
from fairdash.mitigation.thresholds.effects import Effect
from fairdash.reports import retrain as words
from fairdash.reports.documents.options import SIDE_BY_SIDE, gap_cell, options_note, options_table
from fairdash.reports.documents.parts import Block, Bullets, Table, Text
from fairdash.reports.figures import policy_text, rate_text
from fairdash.reports.thresholds import LEGAL_NOTE, rule_text


def threshold_blocks(analysis: Analysis, options: Mapping[str, Effect]) -> Iterator[Block]:
    if not options:
        return
    yield Text("Before and after: other thresholds", "heading")
    policies = {name: e.after.policy for name, e in options.items()}
    by_group = any(policy.uses_groups for policy in policies.values())
    yield Text(f"{options_note(options, analysis.settings)} {LEGAL_NOTE if by_group else ''}".strip())
    for start in range(0, len(options), SIDE_BY_SIDE):
        part = dict(islice(options.items(), start, start + SIDE_BY_SIDE))
        yield options_table(part)
        tally = next(iter(part.values())).after.tally
        rows = zip(tally.names, *(map(rule_text, tally.rules(policies[name])) for name in part), strict=True)
        yield Table("Each option's thresholds", pd.DataFrame(rows, columns=["Group", *part]))


def retrain_blocks(analysis: Analysis, retraining: Retraining | None) -> Iterator[Block]:
    active = retraining is not None and retraining.after.candidate.network is analysis.source.retrained
    if analysis.source.retrained is not None and not active:
        yield from _against_original(analysis)
    if retraining is None:
        return
    yield Text("Before and after: adversarial retraining", "heading")
    which = (
        "is the model that this card describes"
        if active
        else "was tried, but is not the model described here"
    )
    yield Text(f"{words.headline(retraining)} {words.how_it_was_judged(retraining)} This network {which}.")
    yield Table("Retraining, before and after", words.before_after_table(retraining))
    yield Table("Who gains and loses by retraining", words.moves_table(retraining))
    yield Table("Retraining against simpler methods", words.methods_table(retraining))
    notes = (
        words.leakage_sentence(retraining),
        *words.cautions(retraining),
        *words.methods_notes(retraining),
    )
    yield Bullets(tuple(note for note in notes if note not in analysis.audit.warnings))


def _against_original(analysis: Analysis) -> Iterator[Block]:
    """A retrained model opened from its file comes without its training run, so it is compared afresh."""
    original, settings, rows = analysis.with_retrained(None), analysis.settings, analysis.audited
    old = (
        with_column_scores(rows, settings)
        if original.model is None
        else with_model_scores(rows, original.model)
    )
    new = rows.take(rows.frame.index.isin(old.frame.index))
    sides = ((old, original.policy), (new, analysis.policy))
    before, after = (
        Audit.of(Tally.of(data), decide, tolerance=settings.tolerance, adverse=settings.adverse)
        for data, decide in sides
    )
    change = compare(new, *(chances(*side) for side in sides), adverse=settings.adverse)
    table: list[tuple[str, str, str, Change]] = [
        (
            "Accuracy",
            rate_text(before.overall["accuracy"]),
            rate_text(after.overall["accuracy"]),
            change.accuracy,
        ),
        *(
            (f"{GLOSSARY[c].title} gap", gap_cell(before, c), gap_cell(after, c), g)
            for c, g in change.gaps.items()
        ),
    ]
    shown = [(name, was, now, f"{words.change_text(moved)}, {moved.word}") for name, was, now, moved in table]
    yield Text("Before and after: the retrained model", "heading")
    yield Text(
        f"Before: {original.model_name}, {policy_text(original.policy).lower()}. After: {analysis.model_name}. "
        f"Both are measured on the same {new.people:,.0f} people."
    )
    yield Table("The retrained model", pd.DataFrame(shown, columns=["Measure", "Before", "After", "Change"]))
