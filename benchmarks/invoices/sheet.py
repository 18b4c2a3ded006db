"""Paper to print a layout on, from the top down, in points."""

import io
from collections.abc import Sequence
from decimal import Decimal

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from benchmarks.invoices.bills import Billed


class Sheet:
    def __init__(self, font: str, size: float, marks: str, paper: tuple[float, float] = A4) -> None:
        """`marks` are the mark between thousands and the decimal mark."""
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, pagesize=paper, invariant=True)
        self._font, self._size, self._marks, self._paper = font, size, marks, paper
        self.y = 45.0

    def figure(self, value: Decimal | int, places: int = 2) -> str:
        return f"{value:,.{places}f}".translate(str.maketrans(",.", self._marks))

    def pack(self, line: Billed, times: str = " x ") -> str:
        product = line.product
        size = f"{product.size}{product.measure}".replace(".", self._marks[1])
        return f"{product.units}{times}{size}" if product.units > 1 else size

    def row(self, places: Sequence[float], *cells: object, size: float = 0, step: float = 1.55) -> None:
        """Print each cell from its place, or up to it if the place is negative, and move down."""
        self._canvas.setFont(self._font, size or self._size)
        for place, cell in zip(places, cells, strict=False):
            draw = self._canvas.drawRightString if place < 0 else self._canvas.drawString
            draw(abs(place), self._paper[1] - self.y, str(cell))
        self.y += (size or self._size) * step

    def block(self, place: float, *texts: str) -> None:
        for text in texts:
            self.row([place], text, step=1.3)
        self.y += self._size

    def rule(self, uprights: Sequence[float] = ()) -> None:
        """Underline the last row, and part its cells."""
        level = self._paper[1] - self.y + self._size * 1.1
        self._canvas.setLineWidth(0.4)
        self._canvas.line(25, level, self._paper[0] - 25, level)
        for place in uprights:
            self._canvas.line(place, level, place, level + self._size * 1.55 + 2)
        self.y += 2

    def turn(self) -> None:
        self._canvas.showPage()
        self.y = 45

    def pdf(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()
