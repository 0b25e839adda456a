"""From what the user typed to files read, settings and an analysis."""

from dataclasses import replace
from typing import Any, cast

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.api.options import Options, settings_of
from fairdash.cli.options import Request
from fairdash.cli.output import progress_bar
from fairdash.data.bins import parse_cuts
from fairdash.data.demos import DEMOS
from fairdash.data.reading import join_scores, read_path
from fairdash.errors import InputError
from fairdash.files import read_bytes
from fairdash.settings import Reading, Settings


def saved_of(request: Request) -> Saved:
    """The saved analysis named by --config, or an empty one, with the other options laid over its settings."""
    saved = Saved.from_json(read_bytes(request.config)) if request.config else Saved(settings=Settings())
    options = {name: getattr(request, name) for name in Options.__annotations__}
    options["bins"] = dict(map(_bins, request.bins)) if request.bins else None
    settings = settings_of(cast(Options, options), saved.settings)
    if request.score or request.prediction or request.builtin:
        saved = replace(saved, model=None, retrained=False)
    return replace(saved, settings=replace(settings, reading=_reading(request, settings.reading)))


def _bins(text: str) -> tuple[str, tuple[float, ...]]:
    name, _, cuts = text.rpartition("=")
    if not name:
        raise InputError(f'--bins "{text}" names no column. Write it like this: --bins age=25,40,60')
    return name, parse_cuts(cuts)


def _reading(request: Request, base: Reading) -> Reading:
    if request.decimal not in (None, ".", ","):
        raise InputError(f'--decimal is "{request.decimal}". Give a full stop or a comma.')
    given: dict[str, Any] = {
        "sheet": request.sheet,
        "header": request.header,
        "names": request.names and tuple(name.strip() for name in request.names.split(",")),
        "separator": "\t" if request.separator in ("tab", r"\t") else request.separator,
        "decimal": request.decimal,
        "missing": request.missing and tuple(request.missing),
        "join_on": request.id,
    }
    return replace(base, **{name: value for name, value in given.items() if value is not None})


def source_of(request: Request, saved: Saved) -> Source:
    """Read the tables and the model."""
    reading = saved.settings.reading
    if request.data is not None:
        table = read_path(request.data, reading)
        source = Source(request.data.name, table.frame, notes=table.notes)
    elif saved.demo in DEMOS:
        source = Source.of_demo(saved.demo)
    else:
        raise InputError(
            "No table was given. Name a file after the command, as in: fairdash audit people.csv"
        )
    if request.scores is not None:
        if reading.join_on is None:
            raise InputError("--scores needs the column by which to join the two tables. Name it with --id.")
        other = read_path(request.scores, Reading(decimal=reading.decimal, missing=reading.missing))
        joined = join_scores(source.frame, other.frame, reading.join_on)
        source = replace(source, frame=joined.frame, notes=(*source.notes, *other.notes, *joined.notes))
    if request.test is not None:
        test = read_path(request.test, reading)
        source = replace(source, test=test.frame, notes=tuple(dict.fromkeys((*source.notes, *test.notes))))
    if request.model is not None:
        from fairdash.models.loading import load_model

        source = replace(source, model=load_model(request.model, trust=request.trust))
    return saved.apply_to(source)


def open_analysis(request: Request, **changes: Any) -> Analysis:
    """The analysis that was asked for, with `changes` made to its settings."""
    saved = saved_of(request)
    source = source_of(request, saved)
    with progress_bar() as progress:
        return analyse(source, replace(saved.settings, **changes), progress=progress)
