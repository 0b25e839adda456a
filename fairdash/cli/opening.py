"""From what the user typed to files read, settings and an analysis."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.assembly import assemble, rereadable
from fairdash.analysis.project import Project, read_project
from fairdash.analysis.source import Source
from fairdash.api.opening import Adjustment, Opening, apply_overrides, saved_in
from fairdash.cli.options import Request
from fairdash.cli.output import progress_bar
from fairdash.data.column_names import columns_named
from fairdash.data.demos import DEMOS
from fairdash.data.reading import name_of, read_path, read_paths
from fairdash.errors import InputError
from fairdash.files import read_bytes
from fairdash.paths import PROJECT_SUFFIX
from fairdash.settings import Reading, Settings


def open_analysis(request: Request, adjust: Adjustment | None = None) -> Analysis:
    """The analysis that was asked for."""
    return opened(opening_of(request, adjust))


def opened(opening: Opening) -> Analysis:
    with progress_bar() as progress:
        return opening.open(opening.stated, progress=progress)


def opening_of(request: Request, adjust: Adjustment | None = None, *, resume: bool = False) -> Opening:
    project = _project_of(request)
    options = request.options | {"model": request.model}
    saved = project.saved if project else saved_in(request.config, options)
    saved, settings = apply_overrides(saved, options, adjust, resume=resume)
    if project is not None:
        return Opening(project.source, settings, replace(project, saved=saved).open)
    if request.data and len(request.data) == 1 and request.data[0].is_dir():
        source, settings = _folder_source(request, request.data[0], settings, saved.thresholds)
    else:
        source = _source_of(request, settings.reading, saved.demo)
    return Opening(source, settings, partial(saved.open, source))


def _project_of(request: Request) -> Project | None:
    path, *others = request.data or [Path()]
    if path.suffix.lower() != PROJECT_SUFFIX:
        return None
    if any((others, request.test, request.scores, request.model, request.config)):
        raise InputError(
            "A project holds its own tables, models and settings. "
            "Leave out other files, --test, --scores, --model and --config."
        )
    return read_project(read_bytes(path), path.name, confirmed=True)


def _source_of(request: Request, reading: Reading, demo: str | None) -> Source:
    """Read the tables and the model."""
    if request.scores is not None and reading.join_on is None:
        raise InputError("--scores needs the column by which to join the two tables. Name it with --id.")
    if request.data:
        read = partial(_read, request, request.data)
        source = rereadable(read(reading), reading, read)
    elif demo in DEMOS and request.test is None and request.scores is None:
        source = Source.of_demo(demo)
    else:
        raise InputError(
            "No table was given. Name a file after the command, as in: fairdash audit people.csv"
        )
    if request.model is not None:
        from fairdash.storage.models import load_model

        source = replace(source, model=load_model(request.model, trust=request.trust))
    return source


def _read(request: Request, data: list[Path], reading: Reading) -> Source:
    plain = Reading(decimal=reading.decimal, missing=reading.missing, encoding=reading.encoding)
    return assemble(
        name_of([path.name for path in data]),
        read_paths(data, reading),
        test=None if request.test is None else read_path(request.test, reading),
        scores=None if request.scores is None else read_path(request.scores, plain),
        on=reading.join_on,
    )


def _folder_source(
    request: Request, folder: Path, settings: Settings, thresholds: set[float]
) -> tuple[Source, Settings]:
    from fairdash.analysis.setup.counting import counted_source
    from fairdash.data.folders import parquet_folder

    if request.test or request.scores or replace(settings.reading, day_first=None) != Reading():
        raise InputError(
            "A folder is counted as it is, so the options for reading files do not apply. Leave them out."
        )
    with parquet_folder(folder, columns_named(settings, but=("drop",))) as rows:
        return counted_source(folder.resolve().name, rows, settings, thresholds)
