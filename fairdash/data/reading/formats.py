"""Telling a file's format from its content, since names are often wrong, and reading it."""

import gzip
import io
import os
import re
import zipfile
import zlib
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError

from fairdash.data.reading import delimited, limits, parquet, records, workbook
from fairdash.data.reading.table import Grid, Table, build_table
from fairdash.errors import InputError, listed
from fairdash.files import read_bytes
from fairdash.settings import Reading

_DAMAGE = (
    CalamineError,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
    pa.ArrowException,
    zipfile.BadZipFile,
    zlib.error,
)
_OTHER_FORMATS = {
    "a PDF": rb"%PDF",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a pickle, which can run code": rb"\x80[\x02-\x05]",
    "an SQLite database": rb"SQLite format",
    "an SPSS file": rb"\$FL[23]",
    "a Stata file": rb"<stata_dta>",
    "an Arrow file": rb"ARROW1",
    "packed in a way other than gzip or zip": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)",
}


def read_table(content: bytes, name: str, reading: Reading) -> Table:
    """The table in a file's content. `name` only names the file in messages."""
    try:
        limits.check_bytes(len(content))
        grid = _read_grid(content, reading)
        del content
        return build_table(grid, reading)
    except InputError as error:
        raise InputError(f'Cannot read "{name}". {error}') from error
    except _DAMAGE as error:
        raise InputError(
            f'Cannot read "{name}". It is damaged, cut short or locked with a password ({str(error)[:120]}). '
            "Export the table again, as CSV if you can."
        ) from error


def read_path(path: str | os.PathLike[str], reading: Reading) -> Table:
    """The table in a file on this machine. Never call it with a path that came from a browser."""
    file = Path(path)
    if file.is_file():
        try:
            limits.check_bytes(file.stat().st_size)
        except InputError as error:
            raise InputError(f'Cannot read "{file.name}". {error}') from error
    return read_table(read_bytes(file), file.name, reading)


def _read_grid(content: bytes, reading: Reading, *, unpacked: bool = False) -> Grid:
    if content.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check_archive(archive)
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            workbook.check_extent(archive)
            return workbook.read_workbook(content, reading)
        _refuse_repacked(unpacked)
        return _read_grid(limits.unpack(archive.open(_only_member(archive))), reading, unpacked=True)
    if content.startswith(b"\x1f\x8b"):
        _refuse_repacked(unpacked)
        return _read_grid(limits.unpack(gzip.open(io.BytesIO(content))), reading, unpacked=True)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook.read_workbook(content, reading)
    if content.startswith(b"PAR1\x15"):
        return parquet.read_parquet(content)
    for kind, signature in _OTHER_FORMATS.items():
        if re.match(signature, content[:200]):
            raise InputError(f"It is {kind}. Save the table as CSV, Excel, Parquet or JSON Lines.")
    return _read_text(content, reading)


def _read_text(content: bytes, reading: Reading) -> Grid:
    encoding = delimited.find_encoding(content)
    opening = delimited.lines_of(content, encoding).read(200)
    if re.match(r'\s*\{\s*"', opening):
        return records.read_json_lines(delimited.lines_of(content, encoding))
    if re.match(r"\s*\[\s*\{", opening):
        return records.read_json_list(content.decode(encoding))
    return delimited.read_delimited(content, encoding, reading)


def _only_member(archive: zipfile.ZipFile) -> str:
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
    if len(names) != 1:
        raise InputError(f"It is an archive of {listed(names) or 'nothing'}. Unpack it and choose one table.")
    return names[0]


def _refuse_repacked(unpacked: bool) -> None:
    if unpacked:
        raise InputError("It is an archive inside an archive. Unpack it first.")
