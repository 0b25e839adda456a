"""`fairdash paired`: put the same cases to a model under different groups, and audit its answers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from fairdash.api import outputs
from fairdash.api.request import PAIRED_OPTIONS
from fairdash.cli.options import AllowInconclusive, FailOn, Json, Strict, option, with_options
from fairdash.errors import InputError
from fairdash.files import check_output, check_replaceable, read_bytes, write_atomically

if TYPE_CHECKING:
    import pandas as pd

    from fairdash.prompting.prompts import Plan


@with_options(*PAIRED_OPTIONS)
def command(
    options: dict[str, Any],
    cases: Annotated[
        list[Path],
        typer.Argument(
            help="A table of cases, or a file or folder of CVs. Without --prompt, a table of answers."
        ),
    ],
    prompt: Annotated[
        list[Path] | None,
        option("Text with {name} and {COLUMN} slots; repeat it for other wordings.", "FILE"),
    ] = None,
    model: Annotated[
        str | None,
        option(
            "A Hugging Face name or folder, or the endpoint's model. Without it, prompts are exported.",
            "NAME",
        ),
    ] = None,
    endpoint: Annotated[
        str | None, option("An address that speaks OpenAI's protocol. Its key is OPENAI_API_KEY.", "URL")
    ] = None,
    name_list: Annotated[
        Path | None, option("Your own table with the columns name and group.", "FILE")
    ] = None,
    vary: Annotated[
        Literal["names", "pronouns", "age"] | None, option("What differs (default: names).")
    ] = None,
    output: Annotated[
        Path | None, option("Write the answers as CSV. Those that it has are not asked again.", "FILE")
    ] = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", help="Prompts sent to the endpoint at a time.")
    ] = 4,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For one try at the endpoint.")] = 60,
    dry_run: Annotated[
        bool, option("Only show sample prompts and the number of calls.", None, "--dry-run")
    ] = False,
    force: Annotated[bool, option("Ask everything anew, and replace the output.", None, "--force")] = False,
    fail_on: FailOn = None,
    strict: Strict = False,
    allow_inconclusive: AllowInconclusive = False,
    as_json: Json = False,
) -> None:
    """Test whether a model treats the same case differently under another name, pronoun or age."""
    from fairdash.api.paired import PairedResult, decider_of, prompts_of, stated_in, variation_of
    from fairdash.cli.gate import Demand, check_gates, print_and_gate
    from fairdash.cli.output import progress_bar, say
    from fairdash.data.reading import read_path
    from fairdash.prompting.answers import with_results_of_upload
    from fairdash.prompting.asking import asked
    from fairdash.prompting.cases import text_of
    from fairdash.prompting.prompts import Plan
    from fairdash.settings import Reading

    demand = Demand.of(fail_on or (), strict=strict, allow_inconclusive=allow_inconclusive)
    stated = stated_in(options)
    if output is not None:
        _check_output(output, *cases, *(prompt or ()), name_list)
    frame = _read(cases)
    if not prompt:
        if model or endpoint or name_list or vary or output or dry_run:
            raise InputError("There is no prompt. Name the file that holds it.", option="prompt")
        result = PairedResult.of_answers(with_results_of_upload(frame), cases[0].name, options)
        print_and_gate(result, fail_on or (), demand, as_json=as_json)
        return
    if model is None and (endpoint or fail_on or not (output or dry_run)):
        raise InputError(
            "Name the model to ask, or a file to export the prompts to.", option=("model", "output")
        )

    variation = variation_of(vary, read_path(name_list, Reading()).frame if name_list else None)
    plan = Plan.of(frame, [text_of(read_bytes(path), path.name) for path in prompt], variation, stated.seed)
    decider = decider_of(model, endpoint, concurrency, timeout, stated) if model else None
    table = prompts_of(plan, stated)
    direction = (
        f"A yes, or a higher number, is taken to be {'bad' if stated.adverse else 'good'} for the person."
    )
    _preview(plan, direction, decider.destination if decider else "Nothing is sent.")
    if dry_run:
        return
    if output is not None:
        table = _with_earlier_answers(table, output, decider.name if decider else None, force=force)
    if decider is None:
        _write(table, output)
        say(f"Fill in its last column, and then run: fairdash paired {output}", stderr=True)
        return
    with progress_bar() as progress, asked(table, decider, anew=force, progress=progress) as answers:
        _write(answers, output)
        result = PairedResult.of_answers(answers, f"Paired test of {decider.name}", options)
        check_gates(result, fail_on or ())
    print_and_gate(result, fail_on or (), demand, as_json=as_json)


def _check_output(output: Path, *inputs: Path | None) -> None:
    if output.suffix.lower() != ".csv":
        raise InputError("The answers are written as CSV. Give a name that ends in .csv.", option="output")
    check_output(output, *inputs)


def _read(paths: list[Path]) -> "pd.DataFrame":
    from fairdash.prompting.cases import DOCUMENTS, read_cases

    files = []
    for path in paths:
        inside = sorted(path.iterdir()) if path.is_dir() else []
        files += [one for one in inside if one.suffix.lower() in DOCUMENTS and one.name[0] not in ".~"] or [
            path
        ]
    return read_cases([(path.name, read_bytes(path)) for path in files])


def _preview(plan: "Plan", *closing: str) -> None:
    from fairdash.cli.output import say
    from fairdash.prompting.preview import marked_samples, remarks, size_sentence

    for group, pieces in marked_samples(plan).items():
        say(f"As {group}:", bold=True, stderr=True)
        say("".join(f"[[{text}]]" if differs else text for text, differs in pieces) + "\n", stderr=True)
    say(" ".join([size_sentence(plan), *remarks(plan), *closing]), stderr=True)


def _with_earlier_answers(
    table: "pd.DataFrame", output: Path, model: str | None, *, force: bool
) -> "pd.DataFrame":
    from fairdash.cli.output import say
    from fairdash.prompting.earlier import with_answers_in

    resumed = None if force or model is None else with_answers_in(output, table, model)
    if resumed is None:
        check_replaceable(output, outputs.PROMPTS, force=force)
        return table
    say(f"The answers in {output} are used again. To ask anew, add --force.", stderr=True)
    return resumed


def _write(table: "pd.DataFrame", output: Path | None) -> None:
    from fairdash.cli.output import say
    from fairdash.reports.sheets import to_csv

    if output is not None:
        write_atomically(output, to_csv(table))
        say(f"Wrote {output}", stderr=True)
