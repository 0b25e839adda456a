"""A document as a file, in the format that the file's name asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.reports.blocks import Bullets, Table, Text, TextBlock, without_pictures
from fairdash.reports.documents.document import Document
from fairdash.reports.documents.html import to_html
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.pdf import to_pdf
from fairdash.reports.documents.powerpoint import to_powerpoint
from fairdash.reports.documents.record import record, record_facts, settings_and_tried
from fairdash.reports.documents.word import to_word
from fairdash.reports.sheets import to_excel
from fairdash.storage.formats import REPORT


def to_json(document: Document) -> str:
    """The figures as numbers under `results`, and the text as it is read under `sections`."""
    sections = [
        {"title": section.title, "blocks": list(map(_as_data, without_pictures(section.blocks)))}
        for section in document.sections
    ]
    content = {
        "kind": document.kind,
        "title": document.title,
        "record": record(document),
        "results": document.results,
        "sections": sections,
    }
    return REPORT.dump(content)


def _as_data(block: TextBlock) -> dict[str, Any]:
    if isinstance(block, Table):
        return {"table": block.title, "columns": list(block.shown), "rows": block.shown.to_numpy().tolist()}
    if isinstance(block, Text):
        return {"text": block.text, "tone": block.tone}
    return {"list": block.lines} if isinstance(block, Bullets) else {"facts": block.rows}


def to_workbook(document: Document) -> bytes:
    """The text on a first sheet that also lists the tables, one sheet per table, and the record last."""
    tables: dict[str, pd.DataFrame] = {}
    text = [(document.title, document.subtitle)]
    for section in document.sections:
        for block in without_pictures(section.blocks):
            if isinstance(block, Table):
                tables[f"{len(tables) + 1} {block.title}"] = block.sheet
                lines = [f"Sheet {len(tables)}: {block.title}"]
            else:
                lines = [block.text] if isinstance(block, Text) else list(block.lines)
            text += [(section.title, line) for line in lines]
    settings = [(f"settings: {name}", str(value)) for name, value in settings_and_tried(document).items()]
    facts = pd.DataFrame([*record_facts(document).rows.items(), *settings], columns=["Name", "Value"])
    return to_excel(
        {"Text": pd.DataFrame(text, columns=["Section", "Text"]), **tables, "Record": facts}, for_reading=True
    )


@dataclass(frozen=True)
class OutputFormat:
    """A file format for documents."""

    name: str
    mime: str
    write: Callable[[Document], str | bytes]


FORMATS = {
    ".pptx": OutputFormat(
        "PowerPoint",
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        to_powerpoint,
    ),
    ".pdf": OutputFormat("PDF", "application/pdf", to_pdf),
    ".html": OutputFormat("HTML", "text/html", to_html),
    ".docx": OutputFormat(
        "Word", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", to_word
    ),
    ".md": OutputFormat("Markdown", "text/markdown", to_markdown),
    ".json": OutputFormat("JSON", "application/json", to_json),
    ".xlsx": OutputFormat(
        "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", to_workbook
    ),
}


def formats_for(kind: str) -> dict[str, OutputFormat]:
    """By their endings, the one to send first. Only slides fit PowerPoint."""
    return {ending: form for ending, form in FORMATS.items() if ending != ".pptx" or kind == "slides"}


def format_of(path: Path, kind: str) -> OutputFormat:
    formats, ending = formats_for(kind), path.suffix.lower()
    if ending in FORMATS and ending not in formats:
        raise InputError(
            f"Only slides are written for PowerPoint. Choose that kind, or end the name in one of {listed(formats)}.",
            option="kind",
            example="slides",
        )
    if ending not in formats:
        raise InputError(
            f'The name "{path.name}" does not say which format to write. End it in one of {listed(formats)}.'
        )
    return formats[ending]
