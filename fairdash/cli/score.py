"""`fairdash score`: a saved model's scores and decisions for new rows."""

from pathlib import Path
from typing import Annotated

import typer

from fairdash.cli.deciding import (
    DayFirst,
    Encoding,
    Exact,
    Id,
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
    id: Id = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    missing: Missing = None,
    day_first: DayFirst = None,
    exact: Exact = False,
    force: Force = False,
) -> None:
    """Add a model's score and its own decision to each row of a table."""
    from fairdash.cli.output import print_warnings, say
    from fairdash.data.column_names import column_named
    from fairdash.mitigation.decider import Decider
    from fairdash.policy import threshold_text
    from fairdash.prose import counted, listed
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
    id = id and column_named(id, table.frame.columns)
    decided = decider.decide(table.frame, positive=tuple(positive or ()), id=id)
    marked = write_rows(output, with_columns(rows, **decider.columns(decided)), exact=exact)
    meaning = f"the probability of {listed(decided.classes)}" if decided.classes else "the model's own"
    if decider.corrected:
        meaning += ", corrected"
    cut, selected = decided.threshold, decided.decisions.sum()
    how = "are selected by the model" if cut is None else f"reach the threshold of {threshold_text(cut)}"
    say(f'Wrote {counted(len(rows), "row")} to "{output}". The score is {meaning}; {selected:,.0f} {how}.')
    drawn = [f"Decided by lottery: {counted(decided.drawn, 'row')}."] if decided.drawn else []
    print_warnings((*table.notes, *decided.notes, *drawn, *marked))
