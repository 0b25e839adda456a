"""`fairdash score`: a retrained network's scores and decisions for new rows."""

from pathlib import Path
from typing import Annotated

import typer

from fairdash.cli.deciding import DayFirst, Exact, Missing, Output, Sheet, check_output, read_rows, write_rows


def command(
    data: Annotated[
        list[Path], typer.Argument(help="A table with the network's features, or several of one layout.")
    ],
    model: Annotated[Path, typer.Option(metavar="FILE", help="A .fairdash file from a retrain.")],
    output: Output,
    sheet: Sheet = None,
    missing: Missing = None,
    day_first: DayFirst = None,
    exact: Exact = False,
) -> None:
    """Add a retrained network's score and decision to each row of a table."""
    from fairdash.cli.output import print_warnings, say
    from fairdash.errors import counted
    from fairdash.files import read_bytes
    from fairdash.models.network import read_network
    from fairdash.reports.tables import with_columns
    from fairdash.settings import Reading

    check_output(output, *data, model)
    network = read_network(read_bytes(model))
    table, rows = read_rows(
        data, Reading(sheet=sheet, missing=tuple(missing or ()), day_first=day_first), output
    )
    scores = network.predict_proba(table.frame)[:, 1]
    selected = scores >= network.threshold
    marked = write_rows(output, with_columns(rows, score=scores, decision=selected.astype(int)), exact=exact)
    say(
        f'Wrote {counted(len(scores), "row")} to "{output}". The score is the probability of '
        f'"{network.classes[1]}"; {selected.sum():,} reach the threshold of {network.threshold:g}.'
    )
    print_warnings((*table.notes, *network.encoding.unfamiliar(table.frame), *marked))
