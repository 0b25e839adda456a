"""Putting a table, a test table and a table of scores together as one source."""

import numpy as np

from fairdash.analysis.source import Source
from fairdash.data.reading import Table, join_scores


def assemble(
    name: str, table: Table, *, test: Table | None = None, scores: Table | None = None, on: str | None = None
) -> Source:
    """The scores are joined by the column `on` to the people who are audited: the test table's, if any."""
    frame, held, notes = table.frame, test.frame if test else None, list(table.notes)
    if test is not None:
        notes += [f"Test file: {note}" for note in test.notes if note not in table.notes]
    if scores is not None:
        joined = join_scores(frame if held is None else held, scores.frame, on)
        notes += [*(f"Scores file: {note}" for note in scores.notes), *joined.notes]
        if held is None:
            frame = joined.frame
        else:
            # The two files may number their people alike, so the main one gets the columns but no scores.
            added = joined.frame.columns.difference([*held.columns, *frame.columns], sort=False)
            frame, held = frame.assign(**dict.fromkeys(added, np.nan)), joined.frame
    return Source(name, frame, test=held, notes=tuple(notes))
