"""Stata, SPSS, SAS and ARFF files, which declare their types and can give each code a label."""

import codecs
import io
import re
from collections.abc import Mapping
from functools import partial
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.reading import columns, encodings, limits
from fairdash.data.reading.cells import cell_text
from fairdash.data.reading.parquet import plain
from fairdash.data.reading.statistical_dates import as_displayed, shows_date
from fairdash.data.reading.table import Grid
from fairdash.data.unknown import says_unknown
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.prose import listed
from fairdash.settings import Reading

SAS_CATALOG = ".sas7bcat"
# How a file begins, for each of pyreadstat's readers.
_SIGNATURES = {
    "read_dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "read_sav": rb"\$FL[23]@\(#\)",
    "read_sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "read_xport": rb"HEADER RECORD\*{7}LIB",
}
# SAS transport files, and Stata's before version 14, do not name their encoding.
_NO_ENCODING = re.compile(rb"HEADER RECORD|<stata_dta><header><release>117|[\x68-\x73][\x01\x02]\x01")
_EVERY_BYTE = "iso8859-1"
_ARFF = re.compile(rb"(?:\s|%[^\n]*)*+@(?:relation|attribute)\s", re.IGNORECASE)


def reader_of(content: bytes) -> str | None:
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, content)), None)


def read_labelled(content: bytes, reader: str, reading: Reading, catalog: bytes | None) -> Grid:
    """`catalog` holds the value labels of a SAS table, which keeps them in a file of their own."""
    import pyreadstat

    notes: list[str] = []
    try:
        values, about = _read(content, reader, reading.encoding, notes)
        labels = about.variable_value_labels
        if catalog:
            sets = pyreadstat.read_sas7bcat(io.BytesIO(catalog))[1].value_labels
            labels = {name: sets.get(used, {}) for name, used in about.variable_to_label.items()}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(error) from error
    cells = []
    for name in about.column_names:
        stored = pa.chunked_array([pa.array(values.pop(name), from_pandas=True)])
        if about.readstat_variable_types[name] == "float" and pa.types.is_floating(stored.type):
            stored = pc.cast(stored, pa.float32())
        stored = as_displayed(stored, reader, about.original_variable_types[name] or "")
        named = {} if reading.types.get(name) == "number" else labels.get(name, {})
        cells.append(_labelled(_whole(plain(stored)), name, named, reading, notes))
    if reader == "read_sas7bdat" and not catalog and (coded := _with_own_formats(about.variable_to_label)):
        apart = (
            f"SAS keeps the labels of {listed(coded, limit=3)} in a {SAS_CATALOG} file, so their codes are shown. "
            "To see the labels, put both files in one zip."
        )
        notes.append(Note(Kind.ASSUMED, apart, columns=coded))
    return Grid(cells=cells, header=about.column_names, notes=notes, typed=True)


def _read(content: bytes, reader: str, encoding: str | None, notes: list[str]) -> tuple[dict[str, Any], Any]:
    """pyreadstat's values and metadata, in the encoding that is stated or declared, or else UTF-8 or Windows-1252."""
    if encoding or not _NO_ENCODING.match(content):
        return _read_in(encoding, content, reader)
    values, about = _read_in(_EVERY_BYTE, content, reader)
    labels = (labels.values() for labels in about.variable_value_labels.values())
    cells = (values[name] for name, kind in about.readstat_variable_types.items() if kind == "string")
    texts = {
        text.encode(_EVERY_BYTE) for text in chain(values, *labels, *cells) if text and not text.isascii()
    }
    if not texts:
        return values, about
    del values
    # A column's width may have cut a few texts in the middle of a letter.
    if 2 * sum(text.decode(errors="ignore").encode() == text for text in texts) > len(texts):
        return _read_in("utf-8", content, reader)
    notes.append(encodings.assumed("cp1252"))
    return _read_in("cp1252", content, reader)


def _read_in(encoding: str | None, content: bytes, reader: str) -> tuple[dict[str, Any], Any]:
    import pyreadstat

    try:
        read = partial(getattr(pyreadstat, reader), encoding=encoding and codecs.lookup(encoding).name)
    except LookupError as error:
        raise encodings.not_in(str(encoding), error) from error
    try:
        about = read(io.BytesIO(content), metadataonly=True)[1]
        limits.check_shape(about.number_rows or 0, about.number_columns, as_objects=True)
        return read(io.BytesIO(content), output_format="dict", disable_datetime_conversion=True)
    except (UnicodeError, pyreadstat.ReadstatError) as error:
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            raise encodings.not_in(encoding or "the encoding that it declares", error) from error
        raise


def _with_own_formats(formats: Mapping[str, str]) -> list[str]:
    built_in = re.compile(r"\$?(BEST|TIME|COMMA|DOLLAR|PERCENT|CHAR|[EB]8601\w+|F|Z)?[\d.]*")
    return [
        name
        for name, used in formats.items()
        if not (built_in.fullmatch(used) or shows_date("read_sas7bdat", used))
    ]


def _whole(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return columns.whole_if_possible(cells) if pa.types.is_floating(cells.type) else cells


def _labelled(
    codes: pa.ChunkedArray, name: str, labels: Mapping[Any, str], reading: Reading, notes: list[str]
) -> pa.ChunkedArray:
    """The labels, unless most values have none: an age with a label for 99 alone is still a number."""
    distinct = pc.unique(codes.drop_null()).to_pylist() if labels else []
    named = [code for code in distinct if code in labels]
    if not named:
        return codes
    if 2 * len(named) < len(distinct):
        if unknown := [code for code in named if says_unknown(labels[code])]:
            shown = listed((f"{code} = {labels[code]}" for code in unknown), limit=3)
            notes.append(Note(Kind.ASSUMED, f'In "{name}", {shown} is read as missing.', columns=[name]))
            return pc.if_else(pc.is_in(codes, pa.array(unknown, codes.type)), None, codes)
        return codes
    texts = [
        None if cell_text(code) in reading.missing else labels.get(code) or cell_text(code)
        for code in distinct
    ]
    return pc.take(pa.array(texts, pa.string()), pc.index_in(codes, pa.array(distinct, codes.type)))


def is_arff(text: bytes) -> bool:
    return bool(_ARFF.match(text))


def read_arff(text: bytes) -> Grid:
    import arff

    limits.check_shape(text.count(b"\n"), len(re.findall(rb"(?i)@attribute\s", text)), as_objects=True)
    # The library needs a relation, knows no dates and no tab after a keyword, and cuts 1.5 to the integer 1.
    header, mark, data = re.split(r"(?im)(^\s*@data\b|\Z)", text.decode(), maxsplit=1)
    header = re.sub(r"(?im)^[ \t]*@relation\b.*", "", header).replace("\t", " ")
    declared = r"""(?im)^( *@attribute +(?:'[^']*'|"[^"]*"|\S+) +)"""
    header = re.sub(declared + r"integer\b.*", r"\1real", re.sub(declared + r"date\b.*", r"\1string", header))
    try:
        found = arff.loads(f"@relation table\n{header}{mark}{data}")
    except arff.ArffException as error:
        error.line -= 1
        raise InputError(
            f"It is not valid ARFF: {str(error)[:200].rstrip('.')}. Correct that line."
        ) from error
    cells = [_whole(plain(pa.chunked_array([values]))) for values in zip(*found["data"], strict=True)]
    return Grid(cells=cells, header=[name for name, _ in found["attributes"]], typed=True)
