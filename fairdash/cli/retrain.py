"""`fairdash retrain`: train networks against an adversary, and compare before and after."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fairdash.cli.deciding import RESULT_FILES, check_folder
from fairdash.cli.options import Json, Request, with_request
from fairdash.criteria import CORE_CRITERIA
from fairdash.files import write_together
from fairdash.notes import with_flags
from fairdash.settings import Criterion

if TYPE_CHECKING:
    from fairdash.mitigation.adversarial.result import Retraining


def _expert(text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Expert", show_default=False)


@with_request
def command(
    request: Request,
    criterion: Annotated[
        str, typer.Option(metavar="CRITERION", help=f"The gap to reduce: {', '.join(CORE_CRITERIA)}.")
    ],
    max_gap: Annotated[
        float | None, typer.Option(metavar="G", help="The allowed gap (default: half the tolerance).")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the model, predictions and results here.")
    ] = None,
    strength: Annotated[list[float] | None, _expert("An adversary strength to try; repeat it.", "S")] = None,
    steps: Annotated[int | None, _expert("Training steps.", "N")] = None,
    adversary_rows: Annotated[int | None, _expert("How many people the adversary sees.", "N")] = None,
    unbalanced: Annotated[bool, _expert("Show it groups at their own sizes.", None, "--unbalanced")] = False,
    adversary_outcomes: Annotated[
        str | None, _expert("Whose rows it sees (default: by criterion).", "all|positive|negative|each")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train a new network on the features, against an adversary that tries to tell the group."""
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_json, progress_bar
    from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
    from fairdash.mitigation.adversarial.result import Retraining
    from fairdash.mitigation.adversarial.retraining import retrain
    from fairdash.mitigation.adversarial.task import Task, network_threshold

    aim = Criterion.named(criterion, optimized_by="retraining")
    if output is not None:
        check_folder(output, *request.inputs, request.config)
    analysis = open_analysis(request)
    recipe = Recipe(
        criterion=aim,
        max_gap=analysis.settings.tolerance / 2 if max_gap is None else max_gap,
        strengths=tuple(strength or Recipe.strengths),
        steps=Recipe.steps if steps is None else steps,
        threshold=network_threshold(analysis),
        adversary_rows=adversary_rows,
        balanced=not unbalanced,
        outcomes=None if adversary_outcomes is None else Outcomes(adversary_outcomes),
    )
    with progress_bar() as progress:
        result = Retraining.of(retrain(Task.of(analysis), recipe, progress=progress), analysis)
    if output is not None:
        _write(output, result)
    if as_json:
        print_json(_with_warnings(result))
    else:
        _print(result)


def _write(folder: Path, result: "Retraining") -> None:
    from fairdash.models.network import dump_network
    from fairdash.reports.comparison import predictions_table
    from fairdash.reports.sheets import to_csv

    predictions, figures, model = (folder / name for name in RESULT_FILES)
    write_together(
        {
            predictions: to_csv(predictions_table(result.against_plain, result.analysis.settings.count)),
            figures: json.dumps(_with_warnings(result), indent=2),
            model: dump_network(result.trial.checkpoint.network),
        }
    )


def _with_warnings(result: "Retraining") -> dict[str, Any]:
    from fairdash.reports.retrain import cautions

    return result.to_dict() | {"warnings": list(with_flags(cautions(result)))}


def _print(result: "Retraining") -> None:
    from fairdash.cli.output import print_table, print_warnings, say
    from fairdash.reports import retrain as words
    from fairdash.reports.comparison import changes_table, effect_sentence, who_pays_table

    say(words.headline(result), bold=True)
    say(words.how_it_was_judged(result))
    print_table(changes_table(result.effect, sound=result.trial.sound))
    say(effect_sentence(result.effect))
    print_table(who_pays_table(result.effect))
    say(words.plain_sentence(result))
    print_table(words.plain_table(result))
    say(words.leakage_sentence(result))
    print_table(words.leakage_table(result))
    print_table(words.curve_table(result))
    print_table(words.methods_table(result))
    print_warnings(with_flags((*words.cautions(result), *words.methods_notes(result))))
