"""How much of an item a line bills. Its quantity may count cases, the pieces in them, or a weight.

Where the page does not say which, the agreed price decides. Where that cannot either, a person is asked.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from planning.branches.errors import RefusedError
from planning.branches.fields import LARGEST, QUANTITY_STEP, to_quantity
from planning.catalogue.models import Ingredient
from planning.catalogue.packs import Pack, read_pack
from planning.catalogue.plausibility import FROM_LAST_PRICE
from planning.catalogue.units import COUNT, Unit, container, is_measure, is_standard, rate_of
from planning.invoices.models import DraftLine
from planning.orders.arrivals import InvoiceUnits
from planning.orders.goods import Goods

PACK_IN_WORDS = re.compile(
    r"(?<![\w./-])((?:\d{1,3} ?[x×*/] ?)?\d{1,5}(?:[.,]\d{1,3})? ?([^\W\d_]{1,6})(?: ?[x×*] ?\d{1,3}\b)?)(?![^\W\d_])",
    re.I,
)
# 11 lb is a 5 kg pack.
SAME_PACK = Decimal("0.02")
# A size in a description that is this many times smaller than the pack is that of one piece in it.
PIECES_IN_A_PACK = 4
# How far the packs of a catch weight may be from their listed size, together.
CATCH = Decimal("0.12")
ONE = Decimal(1)


@dataclass(frozen=True)
class Measure:
    quantity: Decimal
    """In the item's unit."""
    pack_size: Decimal
    packs: Decimal | None = None
    """As printed beside a weight."""
    is_weighed: bool = False


def printed_pack(line: DraftLine) -> str:
    if line.pack:
        return line.pack
    return next((found[1] for found in PACK_IN_WORDS.finditer(line.description) if is_measure(found[2])), "")


def size_in_words(text: str, item: Ingredient) -> Decimal:
    """Raises `RefusedError`, which says what is wrong with it. A bare number is in the item's unit."""
    text = text.strip()
    size = read_pack(f"{text} {item.unit}" if re.fullmatch(r"[\d.,]+", text) else text).size_of(item)
    if not QUANTITY_STEP <= size <= LARGEST:
        raise RefusedError(_("“%(text)s” cannot be an amount of %(item)s.") % {"text": text, "item": item})
    return size


def measure(line: DraftLine, cost: Decimal, item: Ingredient, usual: Goods | None, one_is: str = "") -> Measure | None:
    """`usual` is the pack and price that were agreed, and `one_is` what a person says a quantity of 1 holds."""
    count = abs(line.quantity or line.packs or _count_by_price(cost, usual))
    if not count:
        return None
    pack, printed = _printed(line, item)
    is_by_measure = bool(line.quantity) and is_measure(line.unit)
    if one_is:
        size = None
        with suppress(RefusedError):
            size = size_in_words(one_is, item)
        is_by_measure = is_by_measure or bool(usual and usual.catch_weight and count % 1)
    elif is_by_measure:
        size = _rate(line.unit, item)
        # The unit may be that of the pack's size, and not of the quantity.
        if size and usual and not (_is_believable(cost, count * size, usual) or _is_as_expected(count * size, usual)):
            return None
    elif usual and usual.pack_price and cost:
        size = _size_by_price(line, count, cost, usual, pack, printed)
        is_by_measure = usual.catch_weight and size not in (usual.pack_size, printed)
    else:
        by_the_piece = _rate(line.unit or COUNT, item) if is_standard(line.unit or COUNT) else None
        size = (usual and usual.pack_size) or printed or by_the_piece
    if not size or not QUANTITY_STEP <= count * size <= LARGEST:
        return None
    quantity = to_quantity(count * size)
    if not usual:
        return Measure(quantity, to_quantity(size))
    if is_by_measure:
        is_weighed = usual.catch_weight or bool(quantity % usual.pack_size)
        return Measure(quantity, usual.pack_size, line.packs and abs(line.packs), is_weighed)
    if line.packs and line.packs != line.quantity:
        size = quantity / abs(line.packs)
    # Singles out of a case, or a sack that holds two of the usual bags, are the same goods.
    is_the_same = not max(size, usual.pack_size) % min(size, usual.pack_size)
    return Measure(quantity, usual.pack_size if is_the_same else max(QUANTITY_STEP, to_quantity(size)))


def _count_by_price(cost: Decimal, usual: Goods | None) -> Decimal:
    """For a line with no quantity, whose amount is so many packs exactly."""
    return cost / usual.pack_price if usual and usual.pack_price and not cost % usual.pack_price else Decimal(0)


def _printed(line: DraftLine, item: Ingredient) -> tuple[Pack | None, Decimal | None]:
    with suppress(RefusedError):
        pack = read_pack(printed_pack(line))
        return pack, pack.size_of(item) or None
    return None, None


def _rate(unit: str, item: Ingredient) -> Decimal | None:
    with suppress(RefusedError):
        return rate_of(unit, item)
    return None


def _size_by_price(
    line: DraftLine, count: Decimal, cost: Decimal, usual: Goods, pack: Pack | None, printed: Decimal | None
) -> Decimal | None:
    """What a quantity of 1 holds: the first reading at which the price is believable."""
    item, size, pieces = usual.ingredient, usual.pack_size, _pieces(usual)
    if printed and abs(printed / size - 1) <= SAME_PACK:
        printed = size
    weight = _rate(InvoiceUnits.of(item, usual.offer).price, item)
    readings = [printed, size]
    if printed and size / PIECES_IN_A_PACK < printed != size and printed != size / pieces:
        readings = [printed]
    if line.packs and line.quantity and line.packs != line.quantity and not usual.catch_weight:
        readings = [whole * abs(line.packs) / count for whole in readings if whole] + readings
    if not container(line.unit) or Unit.named(line.unit).name != Unit.named(usual.pack_name).name:
        readings += [printed / pack.pieces if pack and printed else None, size / pieces, weight]
        readings += [_rate(line.unit, item) if line.unit else None]
    if usual.catch_weight and (count % 1 or line.packs not in (None, line.quantity)):
        readings = [weight]
    agreed = usual.pack_price / size
    ratios = {reading: abs(cost) / (count * reading) / agreed for reading in readings if reading}
    believable = [reading for reading in ratios if _is_believable(cost, count * reading, usual)]
    if not believable and printed == size and count == usual.packs:
        return size
    if believable and believable[0] != printed:
        # Twelve bottles at a twelfth of the price, or as much as was ordered, is no coincidence.
        believable.sort(key=lambda one: (abs(ratios[one] - 1) > SAME_PACK / 4, count * one != usual.packs * size))
    return believable[0] if believable else None


def _is_believable(cost: Decimal, quantity: Decimal, usual: Goods) -> bool:
    agreed = quantity * usual.pack_price / usual.pack_size
    return not cost or not agreed or agreed / FROM_LAST_PRICE < abs(cost) < agreed * FROM_LAST_PRICE


def _is_as_expected(quantity: Decimal, usual: Goods) -> bool:
    return abs(quantity - usual.packs * usual.pack_size) <= CATCH * quantity


def _pieces(usual: Goods) -> Decimal:
    for words in (usual.pack_words, usual.pack_name):
        with suppress(RefusedError):
            if (pieces := read_pack(words).pieces) > 1:
                return Decimal(pieces)
    return ONE
