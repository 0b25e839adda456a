"""`fairdash apply`: decide new rows with a saved policy."""

from pathlib import Path
from typing import Annotated

import typer

from fairdash.cli.deciding import as_typed, check_output, write_csv
from fairdash.errors import counted, listed
from fairdash.settings import Reading


def command(
    data: Annotated[Path, typer.Argument(help="A table: CSV, Excel, Parquet or JSON Lines.")],
    policy: Annotated[Path, typer.Option(metavar="FILE", help="A policy from the dashboard or optimize.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    score: Annotated[
        str | None, typer.Option(metavar="COL", help="The scores (default: the column in the policy).")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score the rows with this model.")
    ] = None,
    trust: Annotated[bool, typer.Option("--trust", help="Load a model file that can run code.")] = False,
    id: Annotated[
        str | None, typer.Option(metavar="COL", help="Tie each person's draw in a lottery to this column.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    missing: Annotated[
        list[str] | None, typer.Option(metavar="MARK", help="A mark for a missing value, such as ?.")
    ] = None,
) -> None:
    """Write the table with each row's decision under a saved policy."""
    from fairdash.api.optimize import load_policy
    from fairdash.cli.output import print_warnings, say
    from fairdash.data.reading import read_path
    from fairdash.models.loading import load_model

    check_output(output, data, policy, model)
    saved = load_policy(policy)
    table = read_path(data, Reading(sheet=sheet, missing=(*saved.missing, *(missing or ()))))
    loaded = load_model(model, trust=trust) if model else None
    decided, doubts = saved.decide(table.frame, score=score, model=loaded, id=id)
    added = decided if saved.policy.randomized else decided[["decision"]]
    while clash := [name for name in added if name in table.frame]:
        added = added.rename(columns={name: f"policy_{name}" for name in clash})
    write_csv(output, as_typed(data, table.frame.columns, sheet).join(added))

    selected = f"{decided['decision'].sum():,} of {counted(len(decided), 'row')}"
    say(f"{saved.name}: {selected} {'flagged' if saved.adverse else 'selected'}.")
    say(f"Wrote {output}, with {listed(added)} added.")
    notes = [*doubts, *table.notes]
    if unscored := decided["decision"].isna().sum():
        notes.append(f"No score, and so no decision, for {counted(unscored, 'row')}.")
    if drawn := decided["chance"].between(0, 1, inclusive="neither").sum():
        notes.append(f"Decided by lottery (seed {saved.seed}): {counted(drawn, 'row')}.")
    print_warnings(notes)
