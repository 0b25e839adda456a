"""A PDF, set by Typst. The document reaches its template as JSON, so no text in it can act as markup."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fairdash.errors import InputError
from fairdash.reports.blocks import Cards, Table, TextBlock, with_pictures
from fairdash.reports.documents.document import Document, storable
from fairdash.reports.documents.record import record_facts
from fairdash.reports.drawing.assets import MARK
from fairdash.reports.picture import Picture

_TEMPLATE = Path(__file__).with_name("templates") / "report.typ"


def to_pdf(document: Document) -> bytes:
    """It is PDF/A, for which Typst refuses a letter that no font has where it would otherwise draw a box."""
    import typst

    content = {
        "kind": document.kind,
        "title": document.title,
        "subtitle": document.subtitle,
        "sections": [
            {"title": section.title, "blocks": list(map(_as_data, with_pictures(section.blocks)))}
            for section in document.sections
        ],
        "record": record_facts(document).rows,
    }
    inputs = {"document": json.dumps(_storable(content)), "mark": MARK.read_text("utf-8")}
    try:
        return typst.compile(_TEMPLATE.read_bytes(), format="pdf", sys_inputs=inputs, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if not (letters := re.search(r"the text (.+) could not be displayed", str(error))):
            raise
        raise InputError(
            f"No font on this computer has the letters {letters[1].strip('`')}, so a PDF cannot show them. Install "
            "one, such as Noto Sans, rename what contains them, or write another format."
        ) from error


def _as_data(block: TextBlock | Picture | Cards) -> dict[str, Any]:
    if isinstance(block, Table):
        return {"kind": "Table", "title": block.title, "rows": block.rows, "widths": block.widths}
    return {"kind": type(block).__name__, **asdict(block)}


def _storable(content: Any) -> Any:
    if isinstance(content, dict):
        return {storable(name): _storable(value) for name, value in content.items()}
    if isinstance(content, list | tuple):
        return list(map(_storable, content))
    return storable(content) if isinstance(content, str) else content
