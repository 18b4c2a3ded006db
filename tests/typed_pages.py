"""Invoices typed as text, turned into the words of a page or into a PDF."""

import io
import re
from textwrap import dedent

from reportlab.pdfgen.canvas import Canvas

from planning.invoices.reading.pages import reader
from planning.invoices.reading.result import Prior, Source
from planning.invoices.reading.words import Word


def words_of(text, score=1.0):
    return [
        Word(found[0], 5 * found.start(), 13 * row, 5 * found.end(), 13 * row + 10, score)
        for row, line in enumerate(dedent(text).splitlines())
        for found in re.finditer(r"\S+", line)
    ]


def read_typed(*pages, by_ocr=False, **prior):
    words = [words_of(page, 0.99 if by_ocr else 1.0) for page in pages]
    return reader.read(words, Prior(**prior), Source.OCR if by_ocr else Source.TEXT)


def pdf_of(*pages, turned=0, **options):
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(600, 600), invariant=True, **options)
    for page in pages:
        canvas.translate(300, 300)
        canvas.rotate(turned)
        canvas.setFont("Courier", 11)
        for row, line in enumerate(dedent(page).splitlines()):
            canvas.drawString(-270, 270 - 16 * row, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def figures_of(reading):
    """Each line as "quantity = amount"."""
    return [f"{line.quantity.normalize():f} = {line.amount}" for line in reading.lines]


def doubts_of(reading):
    return [*reading.doubts, *(doubt for line in reading.lines for doubt in line.doubts)]
