"""Reading the cases of a paired test: a table with a row for each, or a file for each, such as a CV."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import PurePath

import pandas as pd

from fairdash.data.reading import limits, read_tables
from fairdash.data.reading.formats import decoded
from fairdash.errors import InputError
from fairdash.prompting.own_names import heading_name
from fairdash.settings import Reading

DOCUMENTS = (".txt", ".md", ".docx", ".pdf")


def read_cases(files: Sequence[tuple[str, bytes]]) -> pd.DataFrame:
    """Documents give the columns file and text, and name where any is headed by one."""
    are_documents = [PurePath(name).suffix.lower() in DOCUMENTS for name, _ in files]
    if not any(are_documents):
        return read_tables(files, Reading()).frame
    if not all(are_documents):
        raise InputError(
            "The cases are both tables and documents. Give a table with a row for each, or a file for each."
        )
    texts = [text_of(content, name) for name, content in files]
    cases = pd.DataFrame({"file": [name for name, _ in files], "text": texts})
    names = list(map(heading_name, texts, cases["file"]))
    return cases.assign(name=names) if any(names) else cases


def text_of(content: bytes, name: str) -> str:
    """The text of a plain, Word or PDF file."""
    try:
        limits.check_bytes(len(content))
        text = _extracted(content, PurePath(name).suffix.lower())
    except InputError as error:
        raise error.prefixed(f'Cannot read "{name}".') from error
    except Exception as error:  # Each format's reader raises its own kinds of error.
        raise InputError(
            f'Cannot read "{name}": it is damaged or locked. Save it again, or as plain text.'
        ) from error
    if not text.strip():
        raise InputError(f'"{name}" holds no text, as with a scan. Save its text, or leave it out.')
    return "\n".join(text.strip().splitlines())


def _extracted(content: bytes, suffix: str) -> str:
    if suffix == ".pdf":
        from pypdf import PdfReader

        return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
    if suffix == ".docx":
        from docx import Document

        limits.check_archive(zipfile.ZipFile(io.BytesIO(content)))
        # CVs are often laid out in tables, whose paragraphs `Document.paragraphs` leaves out.
        return "\n".join(one.text for one in Document(io.BytesIO(content)).element.body.xpath(".//w:p"))
    return decoded(content, None)[0].decode()
