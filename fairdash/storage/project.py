"""The project file: a zip archive of JSON and Parquet, so that opening one runs no code."""

import hashlib
import io
import lzma
import zipfile
import zlib
from dataclasses import dataclass
from typing import Self

import pandas as pd
import pyarrow as pa

from fairdash.data.reading import limits
from fairdash.data.reading.parquet import read_parquet
from fairdash.data.splits import SplitKey
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.storage.analysis.candidate import StoredKey
from fairdash.storage.envelope import Content, Format, Schema

_INDEX, _ANALYSIS, _TABLE, _TEST = "project.json", "analysis.json", "table.parquet", "test.parquet"
_NOTICE = "This file contains the rows of the people who were audited. Share it only as you would their data."
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    pa.ArrowException,
    EOFError,
    KeyError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
"""What the readers of zip and Parquet raise, depending on which byte is wrong."""


class StoredNote(Schema):
    """A note from reading the table. With no `columns`, it is about the whole table."""

    text: str
    columns: tuple[str, ...] = ()
    kind: str = "assumed"
    flag: str | None = None

    @classmethod
    def of(cls, note: str) -> Self:
        if not isinstance(note, Note):
            return cls(text=note)
        flag = next(iter(note.options), None)
        return cls(text=str(note), columns=note.columns, kind=note.kind.name.lower(), flag=flag)

    def restored(self) -> Note:
        return Note(
            Kind.__members__.get(self.kind.upper(), Kind.ASSUMED), self.text, self.flag or (), self.columns
        )


class _Index(Schema):
    """The list of contents. `models` has the name of each file in models/, in order.

    `tables_digest` is a SHA-256 of the tables' files, and `trained_on` the people whom the built-in model learned from.
    """

    notice: str = _NOTICE
    notes: tuple[StoredNote, ...] = ()
    models: tuple[str, ...] = ()
    own_model: str | None = None
    tables_digest: str | None = None
    trained_on: StoredKey | None = None


def migrate(content: Content, version: int) -> Content:
    """Version 1 kept only a note's text."""
    notes = content.get("notes")
    return content | {"notes": [{"text": text} for text in notes]} if isinstance(notes, list) else content


PROJECT = Format("project", 2, migrate)


@dataclass(frozen=True, eq=False, kw_only=True)
class Archive:
    """What a project holds. `analysis` and `models` are the content of their own files.

    `own_model` names the set-up's among the models, and `trained_on` whom it learned from, if it is built in.
    `tables_untouched` says of a file that was read that its tables are, byte for byte, those that were written.
    """

    analysis: bytes
    table: pd.DataFrame
    test: pd.DataFrame | None
    notes: tuple[str, ...]
    models: dict[str, bytes]
    own_model: str | None
    trained_on: SplitKey | None
    tables_untouched: bool = False

    def to_bytes(self) -> bytes:
        frames = {_TABLE: self.table, _TEST: self.test}
        tables = {name: _parquet(frame) for name, frame in frames.items() if frame is not None}
        index = _Index(
            notes=tuple(map(StoredNote.of, self.notes)),
            models=tuple(self.models),
            own_model=self.own_model,
            tables_digest=_digest(tables),
            trained_on=StoredKey.of(self.trained_on) if self.trained_on else None,
        )
        members = {
            _INDEX: PROJECT.dump(index.content(with_defaults=True)).encode(),
            _ANALYSIS: self.analysis,
            **tables,
            **{_model_member(place): model for place, model in enumerate(self.models.values())},
        }
        # A file that could not be opened again must not be offered as a copy.
        limits.check_bytes(sum(map(len, members.values())), unpacked=True)
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, member in members.items():
                packing = zipfile.ZIP_STORED if name in tables else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), member, packing)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> "Archive":
        """`name` is the file's, for messages."""
        limits.check_bytes(len(content))
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_archive(archive)
                return cls._of_members(archive)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f'"{name}" is damaged, or not a fairdash project. Save or copy it again.'
            ) from error

    @classmethod
    def _of_members(cls, archive: zipfile.ZipFile) -> "Archive":
        # A member would pass for absent if its name were damaged, or if the entry before it ran on as a comment.
        if archive.testzip() or any(member.comment for member in archive.infolist()):
            raise zipfile.BadZipFile
        content, _ = PROJECT.load(archive.read(_INDEX))
        index = PROJECT.parse(_Index, content)
        if index.own_model is not None and index.own_model not in index.models:
            raise PROJECT.damaged(f'it lacks its model "{index.own_model}"')
        tables = {name: archive.read(name) for name in (_TABLE, _TEST) if name in archive.namelist()}
        return cls(
            analysis=archive.read(_ANALYSIS),
            table=_table(tables[_TABLE]),
            test=_table(tables[_TEST]) if _TEST in tables else None,
            notes=tuple(note.restored() for note in index.notes),
            models={title: archive.read(_model_member(place)) for place, title in enumerate(index.models)},
            own_model=index.own_model,
            trained_on=index.trained_on.restored() if index.trained_on else None,
            tables_untouched=index.tables_digest == _digest(tables),
        )


def _digest(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for content in files.values():
        digest.update(content)
    return digest.hexdigest()


def _model_member(place: int) -> str:
    return f"models/{place}.fairdash"


def _parquet(frame: pd.DataFrame) -> bytes:
    limits.check_shape(*frame.shape)
    try:
        return frame.to_parquet(index=False)
    except pa.ArrowException as error:
        raise InputError(
            f"The table cannot be stored ({error.args[-1]}). Give that column one type, such as text."
        ) from error


def _table(content: bytes) -> pd.DataFrame:
    read_parquet(content)  # For its limits. It would also change types, which must stay as they were.
    return pd.read_parquet(io.BytesIO(content)).reset_index(drop=True)
