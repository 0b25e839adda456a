"""`fairdash alternatives`: search for a less discriminatory alternative to the system in use."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairdash.cli.deciding import RESULT_FILES, check_folder
from fairdash.cli.options import Json, Request, with_request
from fairdash.criteria import Criterion
from fairdash.errors import InputError
from fairdash.files import write_together

if TYPE_CHECKING:
    from fairdash.api.alternatives import Found
    from fairdash.mitigation.alternatives.result import Alternatives


@with_request
def command(
    request: Request,
    criterion: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="demographic_parity, equal_opportunity, equalized_odds or four_fifths."
        ),
    ],
    max_gap: Annotated[
        float | None,
        typer.Option(metavar="G", help="The allowed gap (default: half the tolerance; 0.2 for four fifths)."),
    ] = None,
    same_rate: Annotated[
        bool | None,
        typer.Option(
            "--same-rate/--any-rate", help="Keep today's share of positive decisions.", show_default=False
        ),
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="neither|infers|reads", help="Try only what does this with the attribute; repeat it."
        ),
    ] = None,
    rival: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Another model; repeat it.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the chosen model, predictions and results here.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Search for the most accurate alternative that meets a gap without reading the protected attribute."""
    from fairdash.api.alternatives import Found, goal_of, with_rivals
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_json, progress_bar
    from fairdash.mitigation.alternatives.result import find_alternatives
    from fairdash.models.loading import load_model

    wanted = Criterion.named(criterion, optimized_by="alternatives")
    if output is not None:
        check_folder(output, *request.inputs, request.config, *(rival or ()))
    rivals = [load_model(path, trust=request.trust) for path in rival or ()]
    analysis = with_rivals(open_analysis(request), rivals)
    goal = goal_of(analysis, wanted, max_gap, same_rate, allow or None)
    with progress_bar() as progress:
        found = Found.of(find_alternatives(analysis, goal, progress=progress))
    if output is not None:
        _write(output, found)
    if as_json:
        print_json(found.to_dict())
    else:
        _print(found.result)


def _write(folder: Path, found: "Found") -> None:
    from fairdash.cli.output import print_warnings
    from fairdash.mitigation.decider import Decider
    from fairdash.reports.comparison import predictions_table
    from fairdash.reports.sheets import to_csv

    result, (predictions, figures, model) = found.result, (folder / name for name in RESULT_FILES)
    files: dict[Path, bytes | str] = {
        predictions: to_csv(predictions_table(result.effect, result.analysis.settings.count)),
        figures: json.dumps(found.to_dict(), indent=2),
    }
    try:
        files[model] = Decider.of(result.analysis, result.chosen).to_bytes()
    except InputError as error:
        # The search's figures are worth keeping, but not beside an earlier search's model.
        if model.exists():
            raise
        print_warnings([f"{model.name} was not written. {error}"])
    write_together(files)


def _print(result: "Alternatives") -> None:
    from fairdash.cli.output import print_table, print_warnings, say
    from fairdash.notes import with_flags
    from fairdash.reports import alternatives as words
    from fairdash.reports.comparison import changes_table, effect_sentence, who_pays_table

    say(words.headline(result), bold=True)
    say(words.how_it_was_judged(result))
    if result.search.chosen:
        say(words.use_sentence(result.log.tried[result.search.chosen].use, result.log.protected))
        print_table(changes_table(result.effect))
        say(effect_sentence(result.effect))
        print_table(who_pays_table(result.effect))
    print_table(words.log_table(result.log))
    print_warnings(with_flags(words.cautions(result)))
