"""`fairdash apply`: decide new rows with a saved policy."""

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
from fairdash.prose import counted, listed
from fairdash.settings import Reading


def command(
    data: Annotated[list[Path], typer.Argument(help="A table, or several of one layout.")],
    policy: Annotated[Path, typer.Option(metavar="FILE", help="A policy from the dashboard or optimize.")],
    output: Output,
    score: Annotated[
        str | None, typer.Option(metavar="COL", help="The scores (default: the column in the policy).")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score the rows with this model.")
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
    """Write the table with each row's decision under a saved policy."""
    from fairdash.api.optimize import load_policy
    from fairdash.cli.output import print_warnings, say
    from fairdash.data.column_names import column_named
    from fairdash.storage.models import load_model

    check_output(output, *data, policy, model)
    saved = load_policy(policy)
    reading = Reading(
        sheet=sheet, encoding=encoding, missing=(*saved.missing, *(missing or ())), day_first=day_first
    )
    table, rows = read_rows(data, reading, output, added=("decision",), force=force)
    loaded = load_model(model, trust=trust) if model else None
    score, id = (name and column_named(name, table.frame.columns) for name in (score, id))
    found = saved.decide(table.frame, score=score, model=loaded, id=id)
    decided = found.to_frame(table.frame.index)
    added = decided if saved.policy.randomized else decided[["decision"]]
    while clash := [name for name in added if name in table.frame]:
        added = added.rename(columns={name: f"policy_{name}" for name in clash})
    marked = write_rows(output, rows.join(added), exact=exact)

    selected = f"{decided['decision'].sum():,} of {counted(len(decided), 'row')}"
    say(f"{saved.name}: {selected} {'flagged' if saved.adverse else 'selected'}.")
    say(f"Wrote {output}, with {listed(added)} added.")
    notes = [*found.notes, *table.notes, *marked]
    if unscored := decided["decision"].isna().sum():
        notes.append(f"No score, and so no decision, for {counted(unscored, 'row')}.")
    if found.drawn:
        notes.append(f"Decided by lottery (seed {saved.seed}): {counted(found.drawn, 'row')}.")
    print_warnings(notes)
