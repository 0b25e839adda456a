"""From what the user typed to files read, settings and an analysis."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.assembly import assemble
from fairdash.analysis.project import Project, read_project
from fairdash.analysis.source import Source
from fairdash.api.opening import overruled, saved_in
from fairdash.cli.options import Request
from fairdash.cli.output import progress_bar
from fairdash.data.column_names import with_column_names
from fairdash.data.demos import DEMOS
from fairdash.data.reading import name_of, read_path, read_paths
from fairdash.errors import InputError
from fairdash.files import read_bytes
from fairdash.paths import PROJECT_SUFFIX
from fairdash.settings import Reading, Settings

Completion = Callable[[Source, Settings], Settings]


def open_analysis(request: Request, complete: Completion | None = None, /, **changes: Any) -> Analysis:
    """The analysis that was asked for, with `changes` made to its settings. `complete` may fill them in."""
    project = _project_of(request)
    options = request.options | {"model": request.model}
    saved, settings = overruled(
        project.saved if project else saved_in(request.config, options), options, **changes
    )
    if project is not None:
        source = project.source
    elif request.data and len(request.data) == 1 and request.data[0].is_dir():
        source = _folder_source(request, request.data[0], settings, saved.thresholds)
    else:
        source = _source_of(request, settings.reading, saved.demo)
    settings = with_column_names(settings, source.frame.columns)
    settings = complete(source, settings) if complete else settings
    with progress_bar() as progress:
        if project is not None:
            return replace(project, saved=saved).open(settings, progress=progress)
        return saved.open(source, settings, progress=progress)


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
        plain = Reading(decimal=reading.decimal, missing=reading.missing)
        source = assemble(
            name_of([path.name for path in request.data]),
            read_paths(request.data, reading),
            test=None if request.test is None else read_path(request.test, reading),
            scores=None if request.scores is None else read_path(request.scores, plain),
            on=reading.join_on,
        )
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


def _folder_source(request: Request, folder: Path, settings: Settings, thresholds: set[float]) -> Source:
    from fairdash.data.engines import count_parquet_folder

    if request.test or request.scores or replace(settings.reading, day_first=None) != Reading():
        raise InputError(
            "A folder is counted as it is, so the options for reading files do not apply. Leave them out."
        )
    table, notes = count_parquet_folder(folder, settings, thresholds)
    return Source(folder.resolve().name, table, notes=notes)
