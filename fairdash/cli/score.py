"""`fairdash score`: a saved model's scores and decisions for new rows."""

from pathlib import Path
from typing import Annotated

import typer

from fairdash.cli.deciding import (
    DayFirst,
    Encoding,
    Exact,
    Missing,
    Output,
    Sheet,
    check_output,
    read_rows,
    write_rows,
)
from fairdash.cli.options import Force


def command(
    data: Annotated[
        list[Path], typer.Argument(help="A table with the model's features, or several of one layout.")
    ],
    model: Annotated[Path, typer.Option(metavar="FILE", help="A .fairdash file, or any other model file.")],
    output: Output,
    positive: Annotated[
        list[str] | None, typer.Option(metavar="CLASS", help="The class to score (default: the model's yes).")
    ] = None,
    trust: Annotated[bool, typer.Option("--trust", help="Load a model file that can run code.")] = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
    missing: Missing = None,
    day_first: DayFirst = None,
    exact: Exact = False,
    force: Force = False,
) -> None:
    """Add a model's score and its own decision to each row of a table."""
    from fairdash.cli.output import print_warnings, say
    from fairdash.errors import counted, listed
    from fairdash.mitigation.decider import Decider
    from fairdash.policy import threshold_text
    from fairdash.reports.tables import with_columns
    from fairdash.settings import Reading

    check_output(output, *data, model)
    decider = Decider.load(model, trust=trust)
    table, rows = read_rows(
        data,
        Reading(
            sheet=sheet, encoding=encoding, missing=(*decider.missing, *(missing or ())), day_first=day_first
        ),
        output,
        added=("score", "decision"),
        force=force,
    )
    scored, selected = decider.decide(table.frame, positive=tuple(positive or ()))
    marked = write_rows(output, with_columns(rows, score=scored.scores, decision=selected), exact=exact)
    meaning = f"the probability of {listed(scored.classes)}" if scored.classes else "the model's own"
    meaning += ", corrected" * decider.corrected
    cut = scored.policy.threshold if scored.policy else None
    how = (
        f"reach the threshold of {threshold_text(cut)}"
        if scored.decisions is None and cut is not None
        else "are selected by the model"
    )
    say(f'Wrote {counted(len(rows), "row")} to "{output}". The score is {meaning}; {selected.sum():,} {how}.')
    print_warnings((*table.notes, *scored.notes, *marked))
