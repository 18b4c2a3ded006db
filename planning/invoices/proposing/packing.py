"""The pack that one line of an invoice was sold in, and its price without tax."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from planning.branches.wording import plain
from planning.catalogue.models import CostCategory
from planning.catalogue.packs import Pack
from planning.catalogue.units import COUNT, OUTERS, Unit, container, is_measure, is_standard
from planning.invoices.models import Draft, DraftLine
from planning.invoices.netting import net_out
from planning.invoices.proposing.descriptions import Described, pack_in

# In grams or millilitres. A case that is said to hold less than this more likely holds several of them.
SMALLEST_CASE = 2000
BARE_PACK = re.compile(r"\d ?[x×*/] ?\d", re.IGNORECASE)
ROUNDING = Decimal("0.01")


@dataclass(frozen=True)
class Packing:
    words: str = ""
    """Such as "6 x 2.5 kg". Empty where there is a `question`."""
    question: str = ""
    name: str = ""
    """Such as case."""
    per: str = ""
    """The measure that the price is for, if it is not for the pack."""
    billed: int = 1
    """How many of the invoice's quantity make one pack."""
    varies: bool = False


def packing_of(line: DraftLine, described: Described, category: CostCategory) -> Packing:
    printed = [line.pack] if pack_in(line.pack) and not container(line.pack) else described.sizes
    words = printed[0] if len(printed) == 1 else ""
    pack, box = pack_in(words), container(line.unit) or container(line.pack) or described.container
    if is_measure(line.unit):
        return _by_measure(line, words, pack)
    ask = Packing(question=f"How much is in one {box or 'of these'}?", name=box)
    if len(printed) > 1 or (line.pack and not pack_in(line.pack)):
        return ask
    if not pack:
        if BARE_PACK.search(described.name):
            return ask
        if box and box not in OUTERS:
            return Packing(f"1 {box}")
        return Packing(f"1 {Unit.named(line.unit).name}") if is_standard(line.unit) and not box else ask
    if pack.fraction:
        return replace(
            ask, question=f"Is “{words}” {plain(round(pack.fraction, 3))} {pack.unit}, or {plain(pack.total)}?"
        )
    if category == CostCategory.PACKAGING and is_measure(pack.unit):
        # The 12 oz of a cup is what it holds, and not how much is bought.
        return Packing(f"{pack.pieces} each", name=box) if pack.pieces > 1 else ask
    if pack.unit == COUNT and pack.pieces == 1:
        words = f"{plain(pack.total)} each"
    return _by_count(line, words, pack, box)


def _by_measure(line: DraftLine, words: str, pack: Pack | None) -> Packing:
    unit, quantity = Unit.named(line.unit), line.quantity or Decimal(0)
    if pack and not pack.fraction and (own := Unit.named(pack.unit)).base == unit.base:
        ratio = own.size / unit.size
        size = pack.total * ratio.numerator / ratio.denominator
        packs = line.packs or max(round(quantity / size), 1)
        return Packing(words, per=line.unit, varies=pack.catch_weight or abs(packs * size - quantity) > ROUNDING)
    if line.packs and line.packs > 0 and (size := round(quantity / line.packs, 2)) > 0:
        return Packing(f"{plain(size)} {line.unit}", per=line.unit, varies=bool(size % Decimal("0.5")))
    return Packing(f"1 {line.unit}", per=line.unit)


def _by_count(line: DraftLine, words: str, pack: Pack, box: str) -> Packing:
    in_a_case = line.quantity / line.packs if line.quantity and line.packs else Decimal(1)
    if pack.pieces > 1 and in_a_case == pack.pieces:
        return Packing(words, billed=pack.pieces)
    if pack.pieces == 1 and in_a_case > 1 and not in_a_case % 1 and line.packs != 1:
        return Packing(f"{plain(in_a_case)} x {words}", billed=int(in_a_case))
    unit, counted_in = Unit.named(pack.unit), container(line.unit)
    if pack.pieces > 1 and counted_in and counted_in not in OUTERS:
        return Packing(question=f"Is the price for one {counted_in}, or for all of “{words}”? Give what it is for.")
    is_small = is_measure(pack.unit) and pack.total * unit.size.numerator < SMALLEST_CASE * unit.size.denominator
    if pack.pieces == 1 and counted_in == "case" and (is_small or (unit.name == COUNT and pack.total == 1)):
        return Packing(question=f"How many of “{words}” are in a case? Write it like 12 x {words}.", name=box)
    return Packing(words, name=box if pack.pieces == 1 or box in OUTERS else "")


def net_prices(draft: Draft) -> dict[DraftLine, Decimal]:
    """For one of each line's quantity, after discounts and in the branch's currency, where that is known."""
    netted = net_out(draft, list(draft.lines.all()), {})
    if netted.lacks_rate or (netted.unplaced_tax and draft.lines_include_tax):
        return {}
    prices = {}
    for cost in netted.costs:
        line = cost.line
        if line.quantity and line.quantity > 0 and cost.net > 0:
            is_as_printed = line.unit_price and abs(line.unit_price * line.quantity - cost.net) <= ROUNDING
            prices[line] = line.unit_price if line.unit_price and is_as_printed else cost.net / line.quantity
    return prices
