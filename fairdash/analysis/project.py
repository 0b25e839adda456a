"""A project file: the saved analysis with its tables and models, as a zip archive of JSON and Parquet."""

import io
import zipfile
import zlib
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel, ValidationError

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.saved import Saved, is_opening_note
from fairdash.analysis.source import Source
from fairdash.analysis.stored import models_of
from fairdash.data.demos import DEMOS
from fairdash.data.reading import limits
from fairdash.data.reading.parquet import read_parquet
from fairdash.errors import InputError
from fairdash.files import dump_versioned, load_versioned
from fairdash.jobs.progress import Progress, silent
from fairdash.models.base import Model
from fairdash.settings import Settings

VERSION = 1
_INDEX, _ANALYSIS, _TABLE, _TEST = "project.json", "analysis.json", "table.parquet", "test.parquet"
_NOTICE = "This file contains the rows of the people who were audited. Share it only as you would their data."


class _Index(BaseModel):
    """`models` has the name of each file in models/, in order. `own_model` is the set-up's among them."""

    notice: str = _NOTICE
    notes: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    own_model: str | None = None


@dataclass(frozen=True, eq=False)
class Project:
    """`trained` is the built-in model, if set-up has one."""

    saved: Saved
    source: Source
    models: dict[str, Model]
    trained: Model | None

    def open(self, settings: Settings | None = None, *, progress: Progress = silent) -> Analysis:
        analysis = self.saved.open(self.source, models=self.models, trained=self.trained, progress=progress)
        if settings is None or settings == analysis.settings:
            return analysis
        return analysis.changed(analysis.source, settings, progress=progress)


def project_bytes(analysis: Analysis) -> bytes:
    from fairdash.models.storing import model_to_bytes

    source, models = analysis.source, models_of(analysis)
    index = _Index(
        notes=tuple(note for note in source.notes if not is_opening_note(note)),
        models=tuple(models),
        own_model=next(iter(models)) if analysis.as_set_up.model else None,
    )
    members = {
        _INDEX: dump_versioned(index.model_dump(), kind="project", version=VERSION).encode(),
        _ANALYSIS: Saved.of(analysis).to_json().encode(),
        **{name: _parquet(t) for name, t in ((_TABLE, source.frame), (_TEST, source.test)) if t is not None},
        **{f"models/{at}.fairdash": model_to_bytes(model) for at, model in enumerate(models.values())},
    }
    # A file that could not be opened again must not be offered as a copy.
    limits.check_bytes(sum(map(len, members.values())), unpacked=True)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            packing = zipfile.ZIP_STORED if name in (_TABLE, _TEST) else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), member, packing)
    return content.getvalue()


def _parquet(frame: pd.DataFrame) -> bytes:
    limits.check_shape(*frame.shape)
    try:
        return frame.to_parquet(index=False)
    except pa.ArrowException as error:
        raise InputError(
            f"The table cannot be stored ({error.args[-1]}). Give that column one type, such as text."
        ) from error


def read_project(content: bytes, name: str, *, confirmed: bool = False) -> Project:
    """Nothing in it runs. A model of trees in skops raises `ConfirmationNeeded` unless `confirmed`."""
    from fairdash.models.storing import model_from_bytes

    limits.check_bytes(len(content))
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.check_archive(archive)
            index = _Index.model_validate(
                load_versioned(archive.read(_INDEX), kind="project", version=VERSION)
            )
            saved = Saved.from_json(archive.read(_ANALYSIS))
            frame = _table(archive.read(_TABLE))
            test = _table(archive.read(_TEST)) if _TEST in archive.namelist() else None
            models = {
                title: model_from_bytes(archive.read(f"models/{at}.fairdash"), title, confirmed=confirmed)
                for at, title in enumerate(index.models)
            }
            own = models[index.own_model] if index.own_model else None
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        OSError,
        RuntimeError,
        ValidationError,
        pa.ArrowException,
    ) as error:
        raise InputError(f'"{name}" is damaged, or not a fairdash project. Save or copy it again.') from error
    loaded = saved.model is not None and not saved.retrained
    demo = saved.demo if saved.demo in DEMOS else None
    source = Source(saved.data_name, frame, test, own if loaded else None, demo, index.notes)
    # The table is the very one that was saved, even if its types came back a little different.
    return Project(replace(saved, data_hash=""), source, models, None if loaded else own)


def _table(content: bytes) -> pd.DataFrame:
    read_parquet(content)  # For its limits. It would also change types, which must stay as they were.
    return pd.read_parquet(io.BytesIO(content)).reset_index(drop=True)
