"""What a document says of the figures that it withholds, and what only its author is told."""

from collections.abc import Iterator, Sequence

import pandas as pd

from fairdash.analysis.publishing.options import not_in_measure
from fairdash.analysis.publishing.published import Published
from fairdash.analysis.search_log import SearchLog
from fairdash.metrics.criteria import Verdict
from fairdash.notes import Kind, Note
from fairdash.prose import listed
from fairdash.reports import price
from fairdash.reports.alternatives import searches_sentence
from fairdash.reports.blocks import Block, Table, Text
from fairdash.task import AMOUNTS


def searches_without_figures(searches: Sequence[SearchLog]) -> Iterator[Block]:
    """A log has only totals, from which the groups that are shown could be subtracted."""
    if searches:
        yield Text("The search for less discriminatory alternatives", "heading")
        yield Text(f"{searches_sentence(searches)} The figures are withheld, and are in the saved analysis.")
    for number, log in enumerate(searches, 1):
        rows = [
            (
                f"{one.name} (chosen)" if one.name == log.chosen else one.name,
                price.USE_CELLS[one.use],
                "yes" if one.meets else "no",
            )
            for one in log.tried
        ]
        columns = ["Alternative", price.ATTRIBUTE, "Met on validation, given noise"]
        yield Table(
            f"{log.kind.capitalize()} {number}: everything tried", pd.DataFrame(rows, columns=columns)
        )


def the_rule(min_cell: int) -> str:
    return (
        f"Figures that rest on under {min_cell} people are withheld, and so are those from which they could be "
        "worked out."
    )


def withheld_controls(published: Published) -> Iterator[Block]:
    if names := published.withheld_controls:
        yield Text(
            f"Nothing is adjusted for {listed(names)}, since the results of under {published.settings.min_cell} people "
            "could then be worked out.",
            "note",
        )


def withheld_blocks(published: Published) -> Iterator[Block]:
    """Nothing if nothing is withheld."""
    yield from withheld_controls(published)
    if not published.withholds_any:
        return
    lines = [
        the_rule(published.settings.min_cell),
        "Such few people set no gap, and pooled figures leave them all out.",
    ]
    for audit in published.full_audit.attributes:
        if audit.basis != published.audit.basis:
            lines.append(f"Figures by {audit.tally.columns[0]} are of {audit.basis}.")
    if (effects := published.comparison.effects) and published.task != AMOUNTS:
        tally = effects[0].after.tally
        gone = not_in_measure(published.options_suppression, weighs_outcomes=effects[0].weighs_outcomes)
        if names := [name for key, name in zip(tally.keys, tally.names, strict=True) if key in gone]:
            lines.append(
                f"Totals of the options, such as {effects[0].measure.name.lower()}, leave out {listed(names)}."
            )
    yield Text(" ".join(lines), "note")


def hidden_failures(published: Published) -> tuple[str, ...]:
    """The failures that the audit finds and the document does not, because too few people are behind them."""
    if not published.withholds_any:
        return ()
    hidden = [
        f"{published.standard.words.name(criterion)} {true.where}"
        for true, shown in zip(published.unsuppressed.looks(), published.full_audit.looks(), strict=True)
        for criterion in true.audit.criteria
        if true.gap(criterion).verdict == Verdict.FAILS != shown.gap(criterion).verdict
    ]
    text = (
        f"The audit fails {listed(hidden, limit=3)} only through a figure on under {published.settings.min_cell} "
        "people. That verdict would give the figure away, so the document's is of the other groups."
    )
    return (Note(Kind.CONTEXT, text, "min_cell"),) if hidden else ()
