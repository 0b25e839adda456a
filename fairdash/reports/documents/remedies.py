"""Before and after, for every candidate that an analysis holds."""

from collections.abc import Iterator, Sequence

import pandas as pd

from fairdash.analysis.comparison import Comparison
from fairdash.analysis.search_log import SearchLog
from fairdash.errors import without_flags
from fairdash.mitigation.adversarial.result import Retraining
from fairdash.reports import retrain as words
from fairdash.reports.alternatives import USES_NOTE, log_summary, log_table
from fairdash.reports.comparison import changes_table, who_pays_table
from fairdash.reports.documents.options import SIDE_BY_SIDE, amount_options, options_note, options_table
from fairdash.reports.documents.parts import Block, Bullets, Table, Text
from fairdash.reports.thresholds import rule_texts


def option_blocks(options: Comparison) -> Iterator[Block]:
    if not (options.effects or options.out_of_date):
        return
    yield Text("Before and after: the options", "heading")
    if options.baseline.audit.numeric:
        yield from amount_options(options)
        return
    yield Text(options_note(options))
    for start in range(0, len(options.effects), SIDE_BY_SIDE):
        part = options.effects[start : start + SIDE_BY_SIDE]
        yield options_table(part)
        tally = part[0].after.tally
        rows = zip(tally.names, *(rule_texts(e.after) for e in part), strict=True)
        names = [effect.candidate.name for effect in part]
        yield Table("Each option's thresholds", pd.DataFrame(rows, columns=["Group", *names]))


def search_blocks(searches: Sequence[SearchLog]) -> Iterator[Block]:
    """The log of every search for alternatives, as each ended."""
    if searches:
        yield Text("The search for less discriminatory alternatives", "heading")
    for number, log in enumerate(searches, 1):
        yield Text(log_summary(log))
        yield Table(f"Search {number}: everything tried", log_table(log))
        yield Bullets((USES_NOTE, *map(without_flags, log.notes)))


def retrain_blocks(retraining: Retraining | None) -> Iterator[Block]:
    if retraining is None:
        return
    analysis, sound = retraining.analysis, retraining.trial.sound
    yield Text("Before and after: adversarial retraining", "heading")
    which = (
        "is the model that this card describes"
        if retraining.candidate.model is analysis.model
        else "was tried, but is not the model described here"
    )
    yield Text(f"{words.headline(retraining)} {words.how_it_was_judged(retraining)} This network {which}.")
    yield Table("Retraining, before and after", changes_table(retraining.effect, sound=sound))
    yield Table("Who gains and loses by retraining", who_pays_table(retraining.effect))
    yield Table("Retraining against a network with no adversary", words.plain_table(retraining))
    yield Table("Retraining against simpler methods", words.methods_table(retraining))
    notes = (
        words.leakage_sentence(retraining),
        *words.cautions(retraining),
        *words.methods_notes(retraining),
    )
    yield Bullets(
        tuple(note for note in notes if note not in (*analysis.audit.cautions, *analysis.audit.warnings))
    )
