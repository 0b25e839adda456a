"""`fairdash score`: a retrained network's scores and decisions for new rows."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    data: Annotated[
        Path, typer.Argument(help="A table with the network's features. Nothing else is needed.")
    ],
    model: Annotated[Path, typer.Option(metavar="FILE", help="A .fairdash file from a retrain.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    missing: Annotated[
        list[str] | None, typer.Option(metavar="MARK", help="A mark for a missing value, such as ?.")
    ] = None,
) -> None:
    """Add a retrained network's score and decision to each row of a table."""
    from fairdash.cli.output import print_warnings, say
    from fairdash.data.reading import read_path
    from fairdash.errors import InputError, counted
    from fairdash.files import read_bytes, write_atomically
    from fairdash.models.network import read_network
    from fairdash.reports.retrain import with_columns
    from fairdash.reports.sheets import to_csv
    from fairdash.settings import Reading

    if output.resolve() in (data.resolve(), model.resolve()):
        raise InputError(f'Writing to "{output}" would replace an input. Give --output another name.')
    network = read_network(read_bytes(model))
    table = read_path(data, Reading(missing=tuple(missing or ())))
    scores = network.predict_proba(table.frame)[:, 1]
    selected = scores >= network.threshold
    write_atomically(output, to_csv(with_columns(table.frame, score=scores, decision=selected.astype(int))))
    say(
        f'Wrote {counted(len(scores), "row")} to "{output}". The score is the probability of '
        f'"{network.classes[1]}"; {selected.sum():,} reach the threshold of {network.threshold:g}.'
    )
    print_warnings((*table.notes, *network.encoding.unfamiliar(table.frame)))
