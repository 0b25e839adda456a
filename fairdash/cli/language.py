"""`fairdash language`: bias benchmarks and probes for language and translation models."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fairdash.api import outputs
from fairdash.cli.options import Force, Json, option
from fairdash.errors import InputError
from fairdash.files import check_output, check_replaceable, read_bytes, write_atomically

if TYPE_CHECKING:
    from fairdash.language.results import BenchmarkResult

Benchmark = Literal["winogender", "crows-pairs", "stereoset", "winomt", "occupations", "associations"]
_PROBES = ("occupations", "associations")


def command(
    benchmark: Annotated[Benchmark, typer.Argument(help="The test to run.")],
    model: Annotated[
        list[str] | None, option("A Hugging Face name or a folder; repeat it to compare two.", "NAME")
    ] = None,
    data: Annotated[
        Path | None, option("The benchmark's file or folder (default: download).", "PATH")
    ] = None,
    limit: Annotated[int | None, option("The size of the sample (default: a quick one).", "N")] = None,
    full: Annotated[bool, option("Use every item. A stopped run resumes.", None, "--full")] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seed for the sample.")] = 0,
    language: Annotated[
        Literal["de", "es", "fr"] | None, option("Translate into this (default: de).", panel="WinoMT")
    ] = None,
    translations: Annotated[
        list[Path] | None, option("A system's translations, in place of a model.", "FILE", panel="WinoMT")
    ] = None,
    adjectives: Annotated[
        bool, option('Also try "handsome" and "pretty".', None, "--adjectives", panel="WinoMT")
    ] = False,
    words: Annotated[Path | None, option("Your own word lists.", "FILE", panel="Probes")] = None,
    attribute: Annotated[
        list[str] | None, option("Only gender, race or religion; repeat it.", "NAME", panel="Probes")
    ] = None,
    export: Annotated[
        Path | None, option("Only write WinoMT's sentences to translate, or the word lists to edit.", "FILE")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Test a language or translation model for stereotypes."""
    from fairdash.cli.output import progress_bar, say
    from fairdash.language import runner, winomt
    from fairdash.language.words import WordLists

    for name, value, applies in (
        ("--data", data, benchmark not in _PROBES),
        ("--language", language, benchmark == "winomt"),
        ("--adjectives", adjectives, benchmark == "winomt"),
        ("--words", words, benchmark in _PROBES),
        ("--attribute", attribute, benchmark == "associations"),
        ("--export", export, benchmark in ("winomt", *_PROBES)),
    ):
        if value and not applies:
            raise InputError(f"{name} has no meaning for {benchmark}. Leave it out.")
    lists = WordLists.from_json(read_bytes(words)) if words else WordLists.default()
    if export:
        text = lists.to_json() if benchmark in _PROBES else winomt.export(data, adjectives=adjectives)
        check_output(export, data, *(translations or ()))
        kind = outputs.WORD_LISTS if benchmark in _PROBES else outputs.text_like(text)
        check_replaceable(export, kind, force=force)
        write_atomically(export, text)
        say(f"Wrote {export}", stderr=True)
        return
    systems: list[runner.System] = [Path(name) if Path(name).is_dir() else name for name in model or ()]
    systems += [runner.Translations(path.as_posix(), read_bytes(path)) for path in translations or ()]
    if not systems:
        raise InputError(f"Name a model, as in --model {runner.BENCHMARKS[benchmark].example}")
    request = runner.BenchmarkRequest(
        benchmark=benchmark,
        systems=systems,
        data=data,
        full=full,
        limit=limit,
        seed=seed,
        language=language or "de",
        adjectives=adjectives,
        attributes=attribute or (),
        words=lists,
    )
    with progress_bar() as progress:
        results = runner.run(request, progress=progress)
    _print(results, as_json=as_json)


def _print(results: Sequence["BenchmarkResult"], *, as_json: bool) -> None:
    import pandas as pd

    from fairdash.cli.output import print_json, print_table, say
    from fairdash.language.findings import CONTENT_NOTE, summary_of, words_table
    from fairdash.language.results import to_dict
    from fairdash.language.runner import BENCHMARKS

    if as_json:
        if BENCHMARKS[results[0].benchmark].offensive:
            say(CONTENT_NOTE, stderr=True)
        print_json(to_dict(results))
        return
    section = summary_of(results)
    say(section.title, bold=True)
    say("\n".join(section.sentences))
    print_table(pd.DataFrame(section.rows))
    for result in results:
        if "words" in result.tables:
            say(CONTENT_NOTE)
            say(f"Words most skewed to each group by {result.model}", bold=True)
            print_table(words_table(result))
    say(f"--json gives every item{'; --full runs them all' if results[0].is_sample else ''}.")
