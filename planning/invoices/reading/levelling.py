"""Turn OCR's phrases into words whose rows are level and whose columns are plumb.

In a photo, perspective tilts each row and each column by a different amount. The tilt is taken to change evenly across
the page, and the one chosen is that under which most phrases line up with each other. For rows the search starts from
the slopes of the long phrases, so that it cannot settle one row out.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from planning.invoices.reading.ocr import Phrase
from planning.invoices.reading.words import Word

Array = NDArray[np.float64]

_ROW_TILTS = np.linspace(-0.015, 0.015, 13)
_COLUMN_TILTS = np.linspace(-0.1, 0.1, 21)
_MOST_PAIRS = 20_000
_INK = 0.75
"""The share of a box's height that its type fills."""


def words(phrases: Sequence[Phrase]) -> list[Word]:
    if not phrases:
        return []
    corners = np.array([phrase.corners for phrase in phrases])
    corners -= (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2
    heights = np.linalg.norm(corners[:, 3] - corners[:, 0], axis=1)
    height = max(1.0, float(np.median(heights)))
    starts, ends = (corners[:, 0] + corners[:, 3]) / 2, (corners[:, 1] + corners[:, 2]) / 2
    x, y = ((starts + ends) / 2).T

    y = y - x * _slopes(starts, ends, y, height)
    y = y - x * _best_tilt(y, x, _ROW_TILTS, near=1.5 * height, sharp=height / 6)
    # A column is aligned by its left edges or by its right edges.
    edges = np.concatenate([starts[:, 0], ends[:, 0]])
    depths = np.concatenate([y, y])
    edges = edges - depths * _best_tilt(edges, depths, _COLUMN_TILTS, near=4 * height, sharp=height / 4)

    lefts, rights = np.split(edges, 2)
    places = zip(phrases, lefts.tolist(), rights.tolist(), y.tolist(), (heights * _INK).tolist(), strict=True)
    return [word for place in places for word in _parted(*place)]


def _parted(phrase: Phrase, left: float, right: float, middle: float, height: float) -> Iterator[Word]:
    for text, start, end, score in phrase.words:
        first, last = left + start * (right - left), left + end * (right - left)
        # OCR places the middles of letters, so a word in wide type reaches further than it says.
        reach = max(0, (last - first) / len(text) - 0.35 * height) / 2
        # A score of 1 is kept for text that needed no OCR.
        yield Word(text, first - reach, middle - height / 2, last + reach, middle + height / 2, min(score, 0.999))


def _slopes(starts: Array, ends: Array, y: Array, height: float) -> Array:
    """The slope at each phrase, by least squares weighted by length, drawn a little towards level."""
    run, rise = (ends - starts).T
    weight = np.where(run > 4 * height, run / height, 0)
    terms = np.stack([np.ones_like(y), y / max(np.abs(y).max(), 1)], axis=1)
    weighted = terms * weight[:, None]
    fit = np.linalg.solve(weighted.T @ weighted + 30 * np.eye(2), weighted.T @ (weight * rise / np.maximum(run, 1)))
    return np.asarray(terms @ fit)


def _best_tilt(across: Array, along: Array, tilts: Array, *, near: float, sharp: float) -> Array:
    """The tilt at each point that brings the most pairs of points to the same place `across`."""
    share = (across - across.min()) / max(float(np.ptp(across)), 1)
    first, second = np.nonzero(np.triu(np.abs(across[:, None] - across) < near, 1))
    step = len(first) // _MOST_PAIRS + 1
    first, second = first[::step], second[::step]

    def agreement(ends: tuple[float, float]) -> float:
        moved = across - along * (ends[0] + (ends[1] - ends[0]) * share)
        return float(np.exp(-(((moved[first] - moved[second]) / sharp) ** 2)).sum() - abs(ends[0]) - abs(ends[1]))

    low, high = max(product(tilts, tilts), key=agreement)
    return np.asarray(low + (high - low) * share)
