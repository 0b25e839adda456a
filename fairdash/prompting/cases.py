"""Reading the cases of a paired test: a table with a row for each, or a file for each, such as a CV."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

import pandas as pd

from fairdash.data.reading import limits, read_tables
from fairdash.data.reading.formats import decoded
from fairdash.errors import InputError
from fairdash.settings import Reading

DOCUMENTS = (".txt", ".md", ".docx", ".pdf")
_HEAD_LINES = 3
_NAME_LINE = re.compile(
    r"[#*\s]*(?:name:\s*)?((?:[^\W\d_][\w.'’-]*\s){1,3}[^\W\d_][\w'’-]+)[*\s]*", re.IGNORECASE
)


def read_cases(files: Sequence[tuple[str, bytes]]) -> pd.DataFrame:
    """Documents give the columns file and text, and name where most of them are headed by one."""
    are_documents = [PurePath(name).suffix.lower() in DOCUMENTS for name, _ in files]
    if not any(are_documents):
        return read_tables(files, Reading()).frame
    if not all(are_documents):
        raise InputError(
            "The cases are both tables and documents. Give a table with a row for each, or a file for each."
        )
    texts = [text_of(content, name) for name, content in files]
    cases = pd.DataFrame({"file": [name for name, _ in files], "text": texts})
    names = _heading_names(texts)
    return cases.assign(name=names) if 2 * sum(map(bool, names)) > len(names) else cases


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


def _heading_names(texts: Sequence[str]) -> list[str]:
    """Each text's first line of two to four capitalized words that no other text has, as a title or a job would."""
    found = []
    for text in texts:
        lines = [line for line in text.splitlines() if line.strip()][:_HEAD_LINES]
        matches = filter(None, map(_NAME_LINE.fullmatch, lines))
        found.append([one[1] for one in matches if one[1][0].isupper() and one[1].split()[-1][0].isupper()])
    times = Counter(name for names in found for name in set(names))
    return [next((name for name in names if times[name] == 1), "") for names in found]
