"""Words with their places on a page, whether from a PDF or from OCR."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    """Distances are from the top left, in any unit that is the same across a page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    score: float = 1.0
    """How sure OCR is, from 0 to 1."""

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def joined(self, other: "Word", between: str = "") -> "Word":
        return Word(
            self.text + between + other.text,
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
            min(self.score, other.score),
        )
