"""`fairdash score`: a retrained network's scores and decisions for new rows."""

from pathlib import Path
from typing import Annotated

import typer

from fairdash.cli.deciding import as_typed, check_output, write_csv


def command(
    data: Annotated[
        Path, typer.Argument(help="A table with the network's features. Nothing else is needed.")
    ],
    model: Annotated[Path, typer.Option(metavar="FILE", help="A .fairdash file from a retrain.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    missing: Annotated[
        list[str] | None, typer.Option(metavar="MARK", help="A mark for a missing value, such as ?.")
    ] = None,
) -> None:
    """Add a retrained network's score and decision to each row of a table."""
    from fairdash.cli.output import print_warnings, say
    from fairdash.data.reading import read_path
    from fairdash.errors import counted
    from fairdash.files import read_bytes
    from fairdash.models.network import read_network
    from fairdash.reports.tables import with_columns
    from fairdash.settings import Reading

    check_output(output, data, model)
    network = read_network(read_bytes(model))
    table = read_path(data, Reading(sheet=sheet, missing=tuple(missing or ())))
    scores = network.predict_proba(table.frame)[:, 1]
    selected = scores >= network.threshold
    rows = as_typed(data, table.frame.columns, sheet)
    write_csv(output, with_columns(rows, score=scores, decision=selected.astype(int)))
    say(
        f'Wrote {counted(len(scores), "row")} to "{output}". The score is the probability of '
        f'"{network.classes[1]}"; {selected.sum():,} reach the threshold of {network.threshold:g}.'
    )
    print_warnings((*table.notes, *network.encoding.unfamiliar(table.frame)))
