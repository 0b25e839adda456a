"""A Word file to edit and sign. It has real headings and tables, and no pictures."""

import io
import re
from datetime import UTC, datetime
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from fairdash.reports.blocks import Bullets, Facts, Table, Text, split_interval, without_pictures
from fairdash.reports.documents.document import Document
from fairdash.reports.documents.record import record_facts

_MARGIN, _POINTS, _SHORT_TABLE, _NARROW_TABLE = Mm(18), 10, 13, 5
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TONES = {
    "plain": "Normal",
    "lead": "Lead",
    "note": "Note",
    "heading": "Heading 2",
    "unanswered": "Unanswered",
}
_OWN_STYLES: dict[str, dict[str, Any]] = {
    "Lead": {"bold": True, "size": Pt(_POINTS + 1)},
    "Note": {"size": Pt(_POINTS - 1.5)},
    "Unanswered": {"italic": True},
    "Cell": {"size": Pt(_POINTS - 1.5)},
    "Cell heading": {"size": Pt(_POINTS - 1.5), "bold": True},
}


def to_word(document: Document) -> bytes:
    writer = _Writer(document.title)
    writer.paragraph(document.title, "Title")
    writer.paragraph(document.subtitle, "Note")
    for section in document.sections:
        writer.paragraph(section.title, "Heading 1")
        for block in without_pictures(section.blocks):
            writer.block(block)
    writer.paragraph("Record", "Heading 1")
    for name, value in record_facts(document).rows.items():
        writer.paragraph(f"{name}: {value}", "Note")
    buffer = io.BytesIO()
    writer.file.save(buffer)
    return buffer.getvalue()


def _storable(text: object) -> str:
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", str(text))


class _Writer:
    """A Word file that is being written."""

    def __init__(self, title: str) -> None:
        self.file = docx.Document()
        about = self.file.core_properties
        about.title, about.author, about.comments = _storable(title)[:255], "", ""
        # The library's template has its own dates and editor.
        about.created = about.modified = datetime.now(UTC)
        about.last_modified_by, about.revision = "", 1
        page = self.file.sections[0]
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
        self.width = (page.page_width or 0) - 2 * _MARGIN
        number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
        page.footer.paragraphs[0]._p.append(number)
        self._add_styles()
        # Looking a style up by name costs more than writing a cell.
        self.ids = {style.name: style.style_id for style in self.file.styles}

    def _add_styles(self) -> None:
        styles = self.file.styles
        normal = styles["Normal"]
        normal.font.name, normal.font.size = "Arial", Pt(_POINTS)
        normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(5), 1.05
        styles["Title"].font.size = Pt(20)
        caption = styles["Caption"].paragraph_format
        caption.keep_with_next, caption.space_before, caption.space_after = True, Pt(6), Pt(3)
        for name, font in _OWN_STYLES.items():
            style = styles.add_style(name, normal.type)
            style.base_style = normal
            for key, value in font.items():
                setattr(style.font, key, value)
            if name.startswith("Cell"):
                style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(1.5)
        styles["Unanswered"].font.color.rgb = RGBColor(0x8A, 0x4B, 0x00)
        styles["Note"].paragraph_format.space_before = Pt(4)

    def paragraph(self, text: str, style: str) -> None:
        self.file.add_paragraph(_storable(text))._p.style = self.ids[style]

    def block(self, block: Text | Bullets | Facts | Table) -> None:
        if isinstance(block, Text):
            self.paragraph(block.text, _TONES[block.tone])
        elif isinstance(block, Bullets):
            for line in block.lines:
                self.paragraph(line, "List Bullet")
        elif isinstance(block, Facts):
            self.table([list(row) for row in block.rows.items()], [1, 3], header=False)
        else:
            self.paragraph(block.title, "Caption")
            rows = [list(block.shown.columns), *block.shown.to_numpy().tolist()]
            if len(rows[0]) > _NARROW_TABLE:
                rows = [["\n".join(split_interval(cell)).rstrip() for cell in row] for row in rows]
            self.table(rows, [_room(column) for column in zip(*rows, strict=True)], header=True)

    def table(self, rows: list[list[Any]], shares: list[int], *, header: bool) -> None:
        """Its heading is the first row, repeated on each page, or else the first column."""
        table = self.file.add_table(len(rows), len(shares))
        table.style, table.autofit = "Table Grid", False
        widths = [self.width * share // sum(shares) for share in shares]
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        for at, (row, values) in enumerate(zip(table.rows, rows, strict=True)):
            flags = ["w:cantSplit", "w:tblHeader"] if header and at == 0 else ["w:cantSplit"]
            row._tr.get_or_add_trPr().extend(map(OxmlElement, flags))
            for place, (cell, value, width) in enumerate(zip(row.cells, values, widths, strict=True)):
                cell.width, (paragraph,) = width, cell.paragraphs
                is_heading = at == 0 if header else place == 0
                paragraph._p.style = self.ids["Cell heading" if is_heading else "Cell"]
                paragraph.add_run(_storable(value))
                if not place and at < len(rows) - 1 and len(rows) <= _SHORT_TABLE:
                    paragraph.paragraph_format.keep_with_next = True
        self.paragraph("", "Cell")


def _room(column: tuple[Any, ...]) -> int:
    """A column's share of the width: for its longest line up to a limit, and for its heading's longest word."""
    lines = (line for cell in column[1:] for line in str(cell).splitlines())
    return 4 + min(max(map(len, [*str(column[0]).split(), *lines]), default=0), 26)
