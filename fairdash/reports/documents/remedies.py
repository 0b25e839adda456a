"""Before and after, for every candidate that an analysis holds."""

from collections.abc import Container, Iterator, Sequence

import numpy as np
import pandas as pd

from fairdash.analysis.comparison import Comparison
from fairdash.analysis.publishing.published import Published
from fairdash.analysis.search_log import SearchLog
from fairdash.data.wording import Phrases
from fairdash.metrics.audit import Audit
from fairdash.metrics.rates import Estimate
from fairdash.reports.alternatives import USES_NOTE, log_summary, log_table
from fairdash.reports.blocks import Block, Bullets, Table, Text
from fairdash.reports.documents.options import SIDE_BY_SIDE, amount_options, options_note, options_table
from fairdash.reports.documents.withheld import searches_without_figures
from fairdash.reports.thresholds import rule_texts
from fairdash.task import AMOUNTS


def remedy_blocks(analysis: Published, options: Comparison) -> Iterator[Block]:
    """The options, searches and retrains of a document that reports the analysis's audit.

    A document has one held-out set: the options', or else that of the last search or retrain. Whatever was
    measured on another is told without its rates and gaps.
    """
    audits, searches = [analysis.audit, options.baseline.audit], analysis.searches
    elsewhere = list(searches)
    if not options.baseline.sample.is_drawn:
        elsewhere = [log for log in searches if not _start_alike(log, searches[-1])]
    elsewhere = [log for log in elsewhere if not any(_repeats(log, audit) for audit in audits)]
    yield from option_blocks(options)
    if analysis.may_give_totals:
        yield from search_blocks(searches, analysis.standard.words, elsewhere=elsewhere)
    else:
        yield from searches_without_figures(searches)


def _equal(first: Sequence[Estimate], second: Sequence[Estimate]) -> bool:
    """A log keeps no people, so they are known by their figures: others would give other values or intervals."""
    figures = np.array(
        [[(one.value, one.low, one.high) for one in side] for side in (first, second)], dtype=float
    )
    return np.allclose(figures[0], figures[1], rtol=1e-9, equal_nan=True)


def _start_alike(log: SearchLog, other: SearchLog) -> bool:
    return log.basis == other.basis and _equal([log.tried[0].accuracy], [other.tried[0].accuracy])


def _repeats(log: SearchLog, audit: Audit) -> bool:
    """Whether one of the log's rows is this very audit."""
    gap = audit.criteria[log.goal.criterion]
    return "accuracy" in audit.overall and any(
        _equal([one.accuracy, one.gap], [audit.overall["accuracy"], Estimate(gap.gap, gap.low, gap.high)])
        for one in log.tried
    )


def option_blocks(options: Comparison) -> Iterator[Block]:
    if not (options.effects or options.out_of_date):
        return
    yield Text("Before and after: the options", "heading")
    if options.baseline.audit.task == AMOUNTS:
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


def search_blocks(
    searches: Sequence[SearchLog], words: Phrases, *, elsewhere: Container[SearchLog] = ()
) -> Iterator[Block]:
    """The log of every search and retrain, without the figures of those that were measured `elsewhere`."""
    if searches:
        yield Text("The search for less discriminatory alternatives", "heading")
    for number, log in enumerate(searches, 1):
        here = log not in elsewhere
        yield Text(log_summary(log, held_out_figures=here))
        table = log_table(log, words, validation_figures=False, held_out_figures=here)
        yield Table(f"{log.kind.capitalize()} {number}: everything tried", table)
        yield Bullets((USES_NOTE, *log.notes))
