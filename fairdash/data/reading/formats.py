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

from fairdash.data.reading import delimited, encodings, limits, parquet, records, statistical, workbook
from fairdash.data.reading.table import Grid, LoadedTable, build_table
from fairdash.errors import InputError
from fairdash.files import read_bytes
from fairdash.prose import listed
from fairdash.settings import Reading

_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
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
    "a SAS catalog, which belongs in one zip with its table": rb"\x00{12}\xc2\xea\x81\x63",
    "an Arrow file": rb"ARROW1",
    "packed in a way other than gzip or zip": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)",
}


def read_table(content: bytes, name: str, reading: Reading, *, verbatim: bool = False) -> LoadedTable:
    """The table in a file's content. `name` only names the file in messages.

    With `verbatim` it has the same rows and columns, but each cell is as it was stored, to be written back.
    """
    try:
        limits.check_bytes(len(content))
        content, catalog = _unpacked(content)
        grid = _read_grid(content, reading, catalog, verbatim)
        del content
        return build_table(grid, reading, verbatim=verbatim)
    except InputError as error:
        raise error.prefixed(f'Cannot read "{name}".') from error
    except _DAMAGE as error:
        raise InputError(
            f'Cannot read "{name}". It is damaged, cut short or locked with a password ({str(error)[:120]}). '
            "Export the table again, as CSV if you can."
        ) from error


def read_path(path: str | os.PathLike[str], reading: Reading, *, verbatim: bool = False) -> LoadedTable:
    """The table in a file on this machine. Never call it with a path that came from a browser."""
    file = Path(path)
    if file.is_file():
        try:
            limits.check_bytes(file.stat().st_size)
        except InputError as error:
            raise error.prefixed(f'Cannot read "{file.name}".') from error
    return read_table(read_bytes(file), file.name, reading, verbatim=verbatim)


def _unpacked(content: bytes) -> tuple[bytes, bytes | None]:
    """The file inside a gzip or zip, and the SAS catalog beside it if there is one."""
    if content.startswith(_GZIP):
        return limits.unpack(gzip.open(io.BytesIO(content))), None
    if not content.startswith(_ZIP) or _is_workbook(archive := zipfile.ZipFile(io.BytesIO(content))):
        return content, None
    limits.check_archive(archive)
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
    catalogs = [name for name in names if name.lower().endswith(statistical.SAS_CATALOG)][:1]
    if len(tables := [name for name in names if name not in catalogs]) != 1:
        raise InputError(f"It is an archive of {listed(names) or 'nothing'}. Unpack it and choose one table.")
    table, *catalog = (limits.unpack(archive.open(name)) for name in (*tables, *catalogs))
    return table, next(iter(catalog), None)


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))


def _read_grid(content: bytes, reading: Reading, catalog: bytes | None, verbatim: bool) -> Grid:
    if content.startswith(_ZIP) and _is_workbook(archive := zipfile.ZipFile(io.BytesIO(content))):
        limits.check_archive(archive)
        workbook.check_extent(archive)
        return workbook.read_workbook(content, reading)
    if content.startswith((_ZIP, _GZIP)):
        raise InputError("It is an archive inside an archive. Unpack it first.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook.read_workbook(content, reading)
    if content.startswith(b"PAR1\x15"):
        return parquet.read_parquet(content, verbatim=verbatim)
    if reader := statistical.reader_of(content):
        return statistical.read_labelled(content, reader, reading, catalog)
    for kind, signature in _OTHER_FORMATS.items():
        if re.match(signature, content[:200]):
            raise InputError(f"It is {kind}. Save the table as CSV, Excel, Parquet or JSON Lines.")
    text, notes = decoded(content, reading.encoding)
    if re.match(rb'\s*\{\s*"', text):
        grid = records.read_json_lines(map(bytes.decode, io.BytesIO(text)))
    elif re.match(rb"\s*\[\s*\{", text):
        grid = records.read_json_list(text.decode())
    elif statistical.is_arff(text):
        grid = statistical.read_arff(text)
    else:
        grid = delimited.read_delimited(text, reading, verbatim=verbatim)
    grid.notes += notes
    return grid


def decoded(content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text in UTF-8, with lines that end in a line feed alone, and a note if its encoding is a guess."""
    if len(content) <= 4 and not content.strip(b"\xef\xbb\xbf\xfe\xff\x00"):
        raise InputError("It is empty. Export the table again.")
    utf8, notes = (_as_stated(content, encoding), []) if encoding else _as_detected(content)
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return utf8, notes


def _as_stated(content: bytes, encoding: str) -> bytes:
    try:
        return content.decode(encoding).removeprefix("\ufeff").encode()
    except (LookupError, UnicodeError) as error:
        raise encodings.not_in(encoding, error) from error


def _as_detected(content: bytes) -> tuple[bytes, list[str]]:
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    known = encoding.startswith(("utf-", "cp1252")) and not found.contains_replacement_characters
    if not known or text.count("\x00", 0, 100) > 30:
        raise InputError(
            'It is not text in UTF-8, UTF-16 or Windows encoding. Save it as "CSV UTF-8", or name its encoding.',
            option="encoding",
        )
    if encoding == "cp1252":
        encoding = encodings.windows_encoding(content)
        return _as_stated(content, encoding), [encodings.assumed(encoding)]
    return found.markup if encoding == "utf-8" else text.encode(), []
