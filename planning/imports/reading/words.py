"""Text as people type it, and the form in which two spellings of a name are compared."""

import re
import unicodedata
from functools import lru_cache

INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\xad]")
FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F) if chr(code).isalnum()}
ACCENTS = re.compile(r"[\u0300-\u036f]")
# "16oz." is "16 oz", while "1.5" is not "15".
TOKENS = re.compile(r"\d+(?:[.,]\d+)*|(?:[^\W\d_]|[\u0900-\u0eff])+|[^\w\s.,;:!?'’\"“”()\[\]/*–—-]|^-")


def tidy(text: str) -> str:
    visible = text if text.isascii() and text.isprintable() else INVISIBLE.sub("", text).translate(FULL_WIDTH)
    return " ".join(unicodedata.normalize("NFC", visible).split())


@lru_cache(maxsize=65_536)
def key_of(text: str) -> str:
    """Without case, accents or punctuation. A leading minus stays, since "-cheese" is not "cheese"."""
    bare = ACCENTS.sub("", unicodedata.normalize("NFKD", tidy(text))).casefold()
    return " ".join(TOKENS.findall(unicodedata.normalize("NFC", bare))) or bare


def keys(spellings: str) -> tuple[str, ...]:
    return tuple(key_of(spelling) for spelling in spellings.split("|") if spelling)
