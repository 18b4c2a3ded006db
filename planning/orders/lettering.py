"""Setting names from any script in a PDF, whose built-in fonts know little beyond Latin-1."""

import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

from anyascii import anyascii
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

FACE = "DejaVuSans"
# PDF readers bring these themselves. Each is keyed by an encoding with the characters that it holds.
EAST_ASIAN_FACES = {"gbk": "STSong-Light", "euc_kr": "HYSMyeongJo-Medium"}
RIGHT_TO_LEFT = ("R", "AL")


def lettered(words: str) -> str:
    """Paragraph markup for plain text. What no font here can set is spelled in Latin letters."""
    runs = groupby(unicodedata.normalize("NFC", words), key=_face_for)
    return "".join(
        f'<font name="{face or FACE}">{escape("".join(run) if face else anyascii("".join(run)))}</font>'
        for face, run in runs
    )


def _face_for(character: str) -> str | None:
    # The font has Arabic and Hebrew, but ReportLab would set them backwards and unjoined.
    if ord(character) in _register_fonts() and unicodedata.bidirectional(character) not in RIGHT_TO_LEFT:
        return FACE
    faces = (face for encoding, face in EAST_ASIAN_FACES.items() if len(character.encode(encoding, "ignore")) == 2)
    return next(faces, None)


@cache
def _register_fonts() -> frozenset[int]:
    """Gives the code points of the bundled font."""
    font = TTFont(FACE, str(Path(__file__).with_name("fonts") / f"{FACE}.ttf"))
    for each in (font, *map(UnicodeCIDFont, EAST_ASIAN_FACES.values())):
        pdfmetrics.registerFont(each)
    return frozenset(font.face.charToGlyph)
