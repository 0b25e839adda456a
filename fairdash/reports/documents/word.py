"""A Word file to edit and sign. It has real headings and tables, and its pictures' names and figures are text."""

import io
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from PIL import Image, ImageDraw

from fairdash.reports.blocks import Bullets, Cards, Facts, Text, TextBlock, with_pictures
from fairdash.reports.documents.document import Document, storable
from fairdash.reports.documents.record import record_facts
from fairdash.reports.picture import Picture, Strip

_MARGIN, _POINTS, _SHORT_TABLE = Mm(18), 10, 13
_ACCENT = RGBColor(0x0B, 0x63, 0xA5)
_PICTURE_COLUMNS = (24, 45, 31)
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
        for block in with_pictures(section.blocks):
            writer.block(block)
    writer.paragraph("Record", "Heading 1")
    for name, value in record_facts(document).rows.items():
        writer.paragraph(f"{name}: {value}", "Note")
    buffer = io.BytesIO()
    writer.file.save(buffer)
    return buffer.getvalue()


class _Writer:
    """A Word file that is being written."""

    def __init__(self, title: str) -> None:
        self.file = docx.Document()
        about = self.file.core_properties
        about.title, about.author, about.comments = storable(title)[:255], "", ""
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
        for name in ("Heading 1", "Heading 2", "Caption"):
            styles[name].font.color.rgb = _ACCENT
        styles["Heading 1"].paragraph_format.space_before = Pt(10)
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
        self.file.add_paragraph(storable(text))._p.style = self.ids[style]

    def block(self, block: TextBlock | Picture | Cards) -> None:
        if isinstance(block, Text):
            self.paragraph(block.text, _TONES[block.tone])
        elif isinstance(block, Bullets):
            for line in block.lines:
                self.paragraph(line, "List Bullet")
        elif isinstance(block, Facts):
            self.table([list(row) for row in block.rows.items()], [1, 3], header=False)
        elif isinstance(block, Picture):
            self.picture(block)
        elif isinstance(block, Cards):
            side_by_side = list(map(list, zip(*block.table.rows, strict=True)))
            self.table(side_by_side, [2, *[12 // len(block.cards)] * len(block.cards)], header=True)
        else:
            self.paragraph(block.title, "Caption")
            self.table(block.rows, block.widths, header=True)

    def picture(self, picture: Picture) -> None:
        """A table without lines, with each strip's drawing between its name and its figure."""
        self.paragraph(picture.title, "Caption")
        table = self.file.add_table(len(picture.strips) + 1, 3)
        table.autofit, widths = False, [self.width * share // 100 for share in _PICTURE_COLUMNS]
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        room = widths[1] - Mm(4)
        texts = [(one.name, "", f"{one.label} {one.note}".strip()) for one in picture.strips]
        texts.append(("", "\t".join(picture.ends), ""))
        for row, values, strip in zip(table.rows, texts, (*picture.strips, None), strict=True):
            for cell, value, width in zip(row.cells, values, widths, strict=True):
                cell.width, cell.vertical_alignment = width, WD_CELL_VERTICAL_ALIGNMENT.CENTER
                (paragraph,) = cell.paragraphs
                paragraph._p.style = self.ids["Cell"]
                paragraph.paragraph_format.keep_with_next = strip is None or len(texts) <= 2 * _SHORT_TABLE
                paragraph.add_run(storable(value))
            name, drawing = (cell.paragraphs[0] for cell in row.cells[:2])
            name.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if strip is None:
                drawing.paragraph_format.tab_stops.add_tab_stop(room, WD_TAB_ALIGNMENT.RIGHT)
            else:
                shape = drawing.add_run().add_picture(_drawing(strip), width=room)
                shape._inline.docPr.set("descr", storable(f"{strip.name}: {strip.label}"))
        self.paragraph(picture.key, "Note")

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
                paragraph.add_run(storable(value))
                if not place and at < len(rows) - 1 and len(rows) <= _SHORT_TABLE:
                    paragraph.paragraph_format.keep_with_next = True
        self.paragraph("", "Cell")


def _drawing(strip: Strip) -> io.BytesIO:
    """As a PNG, with a margin for a dot at either end."""
    width, height, radius = 1200, 64, 21
    image = Image.new("RGB", (width + 2 * radius, height), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((radius, 0, radius + width, height), "#F1F3F5")
    for box in strip.boxes:
        top, bottom = (height * (0.5 + side * box.height / 2) for side in (-1, 1))
        pen.rectangle((radius + width * box.left, top, radius + width * box.right, bottom), box.colour)
    for dot in strip.dots:
        pen.circle(
            (radius + width * dot.at, height / 2),
            radius,
            "white" if dot.hollow else dot.colour,
            dot.colour,
            7,
        )
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer
