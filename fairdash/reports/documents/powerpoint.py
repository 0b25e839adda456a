"""Slides for PowerPoint. All their text can be edited, and their pictures are its own shapes.

Lengths are in points.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import ceil
from typing import Any

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Pt

from fairdash.reports.blocks import Bullets, Card, Cards, Text, TextBlock, with_pictures
from fairdash.reports.documents.document import Document, Section, storable
from fairdash.reports.documents.record import record_facts
from fairdash.reports.picture import Picture

_WIDTH, _HEIGHT, _MARGIN, _TOP, _BETWEEN = 960, 540, 44, 76, 10
_INNER, _ROOM = _WIDTH - 2 * _MARGIN, _HEIGHT - _TOP - 16
_TEXT, _QUIET, _ACCENT, _RULE, _TRACK, _WHITE = (
    "#1B1F24",
    "#50565E",
    "#0B63A5",
    "#D9DDE2",
    "#F1F3F5",
    "#FFFFFF",
)
_SIZES = {"lead": 24, "heading": 20, "plain": 18, "unanswered": 18, "note": 12}
_LETTER, _LINE = 0.53, 1.2
"""The width of an average letter and the height of a line, in units of the font's size."""
_NAMES, _LABELS, _CARD_PADDING = 210, 260, 10
_TITLE_LAYOUT, _TITLE_ONLY_LAYOUT = 0, 5

SlideBlock = TextBlock | Picture | Cards


@dataclass(frozen=True)
class _Paragraph:
    """Text in one size and colour, after any `bold` opening."""

    text: str
    size: float
    colour: str = _TEXT
    bold: str = ""
    after: float = 0

    def height(self, width: float) -> float:
        """An estimate, since only PowerPoint knows where lines will break."""
        letters = 1.08 * len(self.bold) + len(self.text)
        return ceil(letters * _LETTER * self.size / width) * _LINE * self.size + self.after


def to_powerpoint(document: Document) -> bytes:
    file = pptx.Presentation()
    file.slide_width, file.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
    record, about = record_facts(document), file.core_properties
    # The library's template has its own author and dates.
    about.title, about.author, about.last_modified_by = storable(document.title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    about.comments = f"Made by {document.saved.saved_by}"
    cover = _Slide(file, _TITLE_LAYOUT)
    title, subtitle = cover.slide.placeholders
    cover.mark(_MARGIN, 120, 56)
    _fill(title, (_MARGIN, 190, _INNER, 100), [_Paragraph("", 36, bold=document.title)], MSO_ANCHOR.MIDDLE)
    lines = [
        _Paragraph(document.subtitle, 18, _QUIET, after=30),
        *(_Paragraph(one, 11, _QUIET) for one in record.lines),
    ]
    _fill(subtitle, (_MARGIN, 295, _INNER, 200), lines)
    for section in document.sections:
        _Slide(file, _TITLE_ONLY_LAYOUT).show(section)
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def _fill(
    shape: Any,
    place: Sequence[float],
    paragraphs: Sequence[_Paragraph],
    anchor: MSO_ANCHOR = MSO_ANCHOR.TOP,
    align: PP_ALIGN = PP_ALIGN.LEFT,
    padding: float = 0,
) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, place)
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, anchor
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Pt(padding)
    for at, one in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_before, paragraph.space_after = align, Pt(0), Pt(one.after)
        for text, bold in ((one.bold, True), (one.text, False)):
            if text:
                run = paragraph.add_run()
                run.text, run.font.bold, run.font.name = storable(text), bold, "Arial"
                run.font.size, run.font.color.rgb = Pt(round(one.size, 1)), _rgb(one.colour)


def _rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour.removeprefix("#"))


def _paragraphs(block: Text | Bullets, scale: float) -> list[_Paragraph]:
    if isinstance(block, Bullets):
        return [_Paragraph(line, 18 * scale, after=14 * scale) for line in block.lines]
    size = _SIZES[block.tone] * scale
    if block.tone in ("lead", "heading"):
        return [_Paragraph("", size, bold=block.text)]
    return [_Paragraph(block.text, size, _TEXT if block.tone == "plain" else _QUIET)]


def _card_paragraphs(card: Card, scale: float) -> list[_Paragraph]:
    return [
        _Paragraph("", 18 * scale, bold=card.title, after=2),
        _Paragraph(card.subtitle, 12 * scale, _QUIET, after=8),
        *(_Paragraph(text, 15 * scale, bold=f"{name} ", after=6) for name, text in card.lines.items()),
    ]


def _card_width(cards: Cards) -> float:
    return (_INNER + _BETWEEN) / len(cards.cards) - _BETWEEN


def _strip_height(picture: Picture, scale: float) -> float:
    names = max(_Paragraph(strip.name, 15 * scale).height(_NAMES) for strip in picture.strips)
    return max(names, (44 if len(picture.strips) < 7 else 26) * scale)


def _height(block: SlideBlock, scale: float) -> float:
    if isinstance(block, Picture):
        return len(block.strips) * _strip_height(block, scale) + 60 * scale
    if isinstance(block, Cards):
        width = _card_width(block) - 2 * _CARD_PADDING
        heights = (sum(one.height(width) for one in _card_paragraphs(card, scale)) for card in block.cards)
        return max(heights) + 2 * _CARD_PADDING
    assert isinstance(block, Text | Bullets), "A slide has no table."
    return sum(one.height(_INNER) for one in _paragraphs(block, scale))


class _Slide:
    """A slide that is being drawn."""

    def __init__(self, file: Any, layout: int) -> None:
        self.slide = file.slides.add_slide(file.slide_layouts[layout])
        self.shapes = self.slide.shapes

    def show(self, section: Section) -> None:
        """From the top down, at the largest scale that fits."""
        _fill(
            self.shapes.title,
            (_MARGIN, 26, _INNER - 40, 36),
            [_Paragraph("", 26, _ACCENT, bold=section.title)],
        )
        self.mark(_WIDTH - _MARGIN - 24, 28, 24)
        blocks, top = list(with_pictures(section.blocks)), float(_TOP)
        scales = (twentieths / 20 for twentieths in range(20, 8, -1))
        scale = next((one for one in scales if sum(_height(b, one) + _BETWEEN for b in blocks) <= _ROOM), 0.4)
        for block in blocks:
            height = _height(block, scale)
            if isinstance(block, Picture):
                self.picture(block, top, scale)
            elif isinstance(block, Cards):
                self.cards(block, top, height, scale)
            elif isinstance(block, Text | Bullets):
                self.text((_MARGIN, top, _INNER, height), _paragraphs(block, scale))
            top += height + _BETWEEN

    def text(self, place: Sequence[float], paragraphs: Sequence[_Paragraph], *layout: Any) -> None:
        _fill(self.shapes.add_textbox(0, 0, 0, 0), place, paragraphs, *layout)

    def shape(self, kind: MSO_SHAPE, place: Sequence[float], fill: str, line: str | None = None) -> Any:
        shape = self.shapes.add_shape(kind, *map(Pt, place))
        # The template's style would give every shape a shadow.
        shape._element.remove(shape._element.xpath("p:style")[0])
        shape.fill.solid()
        shape.fill.fore_color.rgb = _rgb(fill)
        if line:
            shape.line.color.rgb, shape.line.width = _rgb(line), Pt(1.5)
        return shape

    def mark(self, left: float, top: float, size: float) -> None:
        """As drawing/mark.svg, which has 32 units a side."""
        unit = size / 32
        self.shape(MSO_SHAPE.ROUNDED_RECTANGLE, (left, top, size, size), _ACCENT)
        for y, ink in ((8.5, _WHITE), (17.5, "#FFC34D")):
            for x in (5, 13, 21):
                self.shape(MSO_SHAPE.OVAL, (left + x * unit, top + y * unit, 6 * unit, 6 * unit), ink)

    def cards(self, block: Cards, top: float, height: float, scale: float) -> None:
        width = _card_width(block)
        for at, card in enumerate(block.cards):
            place = _MARGIN + at * (width + _BETWEEN), top, width, height
            box = self.shape(MSO_SHAPE.RECTANGLE, place, _WHITE, _RULE)
            _fill(box, place, _card_paragraphs(card, scale), padding=_CARD_PADDING)
            self.shape(MSO_SHAPE.RECTANGLE, (*place[:3], 3), _ACCENT)

    def picture(self, picture: Picture, top: float, scale: float) -> None:
        left, width = _MARGIN + _NAMES + _BETWEEN, _INNER - _NAMES - _LABELS - 2 * _BETWEEN
        row, size, middle = _strip_height(picture, scale), 15 * scale, MSO_ANCHOR.MIDDLE
        self.text((_MARGIN, top, _INNER, 22 * scale), [_Paragraph("", 16 * scale, bold=picture.title)])
        top += 26 * scale
        for strip in picture.strips:
            self.text((_MARGIN, top, _NAMES, row), [_Paragraph(strip.name, size)], middle, PP_ALIGN.RIGHT)
            label = _Paragraph(f"  {strip.note}", 13 * scale, bold=strip.label)
            self.text((left + width + _BETWEEN, top, _LABELS, row), [label], middle)
            inner, height = top + 0.1 * row, 0.8 * row
            self.shape(MSO_SHAPE.RECTANGLE, (left, inner, width, height), _TRACK)
            for box in strip.boxes:
                corner = left + box.left * width, inner + (0.5 - box.height / 2) * height
                sides = (box.right - box.left) * width, box.height * height
                self.shape(MSO_SHAPE.RECTANGLE, (*corner, *sides), box.colour)
            for dot in strip.dots:
                place = left + dot.at * width - 0.3 * height, inner + 0.2 * height, 0.6 * height, 0.6 * height
                self.shape(MSO_SHAPE.OVAL, place, _WHITE if dot.hollow else dot.colour, dot.colour)
            top += row
        small = 12 * scale
        for end, align in zip(picture.ends, (PP_ALIGN.LEFT, PP_ALIGN.RIGHT), strict=True):
            if end:
                half = left + (width / 2 if align == PP_ALIGN.RIGHT else 0), top, width / 2, 16 * scale
                self.text(half, [_Paragraph(end, small, _QUIET)], middle, align)
        key = _MARGIN, top + 17 * scale, _INNER, 16 * scale
        self.text(key, [_Paragraph(picture.key, small, _QUIET)], middle, PP_ALIGN.CENTER)
