"""Reading each format's text back, with libraries of its own."""

import io

import docx
import openpyxl
import pptx
import pypdf


def words_in(content):
    """A Word file's paragraphs and cells."""
    file = docx.Document(io.BytesIO(content))
    found = (cell for table in file.tables for row in table.rows for cell in row.cells)
    return [part.text for part in (*file.paragraphs, *found)]


def pages_in(content):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(content)).pages]


def slides_in(content):
    """The text of each slide's shapes, its title first."""
    slides = pptx.Presentation(io.BytesIO(content)).slides
    return [[shape.text for shape in slide.shapes if shape.text] for slide in slides]


def text_in(content, suffix):
    match suffix:
        case ".xlsx":
            book = openpyxl.load_workbook(io.BytesIO(content))
            return " ".join(str(cell.value) for sheet in book for row in sheet for cell in row)
        case ".docx":
            return " ".join(words_in(content))
        case ".pdf":
            return " ".join(pages_in(content))
        case ".pptx":
            return " ".join(text for slide in slides_in(content) for text in slide)
    return content
