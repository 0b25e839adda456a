"""How large a file may be. Each limit is checked before the memory that it guards is taken."""

import io
import zipfile
from typing import IO

from fairdash.errors import InputError

MEGABYTE = 2**20
MAX_BYTES = 1024 * MEGABYTE
MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000
# Workbook and JSON cells pass through Python objects, which cost ten times the memory.
MAX_OBJECT_CELLS = 20_000_000


def check_bytes(size: int, *, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"It {'unpacks to' if unpacked else 'holds'} over the limit of {MAX_BYTES // MEGABYTE:,} MB. "
            "Leave out the columns that the audit does not need, or give one row per kind of person with a "
            "count column."
        )


def check_shape(rows: int, columns: int, *, as_objects: bool = False) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"It has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Delete the columns that the audit does not need, and any stray cell far to the right."
        )
    limit = MAX_OBJECT_CELLS if as_objects else MAX_CELLS
    if rows * columns > limit:
        remedy = "Save it as CSV or Parquet." if as_objects else "Leave out the columns that are not needed."
        raise InputError(
            f"It spans {rows:,} rows by {columns:,} columns, and the limit is {limit:,} cells. {remedy}"
        )


def check_archive(archive: zipfile.ZipFile) -> None:
    check_bytes(sum(member.file_size for member in archive.infolist()), unpacked=True)


def unpack(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    """All of a compressed stream. It is measured before it is kept, so too large a one costs no memory."""
    size = 0
    while block := stream.read(4 * MEGABYTE):
        size += len(block)
        check_bytes(size, unpacked=True)
    stream.seek(0)
    return stream.read(size)
