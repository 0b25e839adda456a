"""Putting a table, a test table and a table of scores together as one source."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from fairdash.analysis.source import Source
from fairdash.data.reading import LoadedTable, join_scores
from fairdash.notes import prefixed
from fairdash.settings import Reading


def assemble(
    name: str,
    table: LoadedTable,
    *,
    test: LoadedTable | None = None,
    scores: LoadedTable | None = None,
    on: str | None = None,
) -> Source:
    """The scores are joined by the column `on` to the people who are audited: the test table's, if any."""
    frame, held, notes = table.frame, test.frame if test else None, list(table.notes)
    if test is not None:
        notes += [prefixed("Test file", note) for note in test.notes if note not in table.notes]
    if scores is not None:
        joined = join_scores(frame if held is None else held, scores.frame, on)
        notes += [*(prefixed("Scores file", note) for note in scores.notes), *joined.notes]
        if held is None:
            frame = joined.frame
        else:
            # The two files may number their people alike, so the main one gets the columns but no scores.
            added = joined.frame.columns.difference([*held.columns, *frame.columns], sort=False)
            frame, held = frame.assign(**dict.fromkeys(added, np.nan)), joined.frame
    two_way = {
        name: cell for one in (scores, test, table) if one for name, cell in one.two_way_numbers.items()
    }
    # A file's name may hold bytes that are no text, which no document could be written with.
    return Source(
        name.encode(errors="replace").decode(), frame, test=held, notes=tuple(notes), two_way_numbers=two_way
    )


def rereadable(source: Source, reading: Reading, read: Callable[[Reading], Source]) -> Source:
    """The source, able to `read` its files again if a decimal mark is in doubt."""
    if not source.two_way_numbers:
        return source
    return replace(source, with_decimal=cache(lambda mark: read(replace(reading, decimal=mark))))
