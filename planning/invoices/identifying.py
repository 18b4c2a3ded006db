"""What each line of a draft is in this kitchen: as a person said, as is remembered, or as it is matched."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from planning.branches.errors import RefusedError
from planning.catalogue.models import Ingredient, Offer, Supplier
from planning.catalogue.units import after_merges
from planning.invoices.matching import match_lines, plain_text
from planning.invoices.measuring import printed_pack
from planning.invoices.models import DraftLine, Kind, Meaning, Wording
from planning.invoices.netting import Cost
from planning.invoices.reading.result import ExpectedLine, Line
from planning.orders.goods import Goods

LONGEST_KEY = 400


@dataclass(frozen=True)
class Known:
    cost: Cost
    kind: Kind
    item: Ingredient | None = None
    offer: Offer | None = None
    one_is: str = ""
    is_sure: bool = True

    @property
    def line(self) -> DraftLine:
        return self.cost.line

    @property
    def is_open(self) -> bool:
        """Someone has yet to say what it is."""
        return self.kind == Kind.GOODS and not (self.item and self.is_sure)


def wording_key(line: DraftLine) -> str:
    """With its pack and unit, since what a quantity of 1 holds changes with them."""
    name = f"#{plain_text(line.code)}" if plain_text(line.code) else plain_text(line.description)
    return f"{name}|{plain_text(printed_pack(line))}|{plain_text(line.unit)}"[:LONGEST_KEY]


def kept_item(item: Ingredient) -> Ingredient:
    """What it is called since any merge."""
    while item.merged_into:
        item = item.merged_into
    return item


def kept_offer(offer: Offer | None) -> Offer | None:
    """The one that took its place in a merge, if any did."""
    if not offer or not offer.ingredient.merged_into_id:
        return offer
    try:
        item, size = after_merges(offer.ingredient, offer.pack_size)
    except RefusedError:
        return None
    alike = item.offers.filter(supplier=offer.supplier_id, pack_size=round(size, 6))
    return alike.filter(code=offer.code.removeprefix("was ")).first() or alike.first()


def identify(costs: Sequence[Cost], supplier: Supplier, expected: Sequence[Goods]) -> list[Known]:
    """What was `expected` is tried first, and then all that the supplier sells."""
    wordings = list(
        Wording.objects.filter(supplier=supplier).select_related("ingredient", "offer__ingredient").order_by("-id")
    )
    memory = _Memory(wordings)
    known = [memory.recall(cost) for cost in costs]
    settled = {(each.item, each.offer) for each in known if each.item}
    known = _match(known, [g for g in expected if (kept_item(g.ingredient), kept_offer(g.offer)) not in settled])
    if any(each.is_open for each in known):
        offers = supplier.offers.filter(ingredient__merged_into=None).select_related("ingredient")
        known = _match(known, [Goods.of_offer(offer, 0) for offer in offers])
    return known


class _Memory:
    def __init__(self, newest_first: Sequence[Wording]) -> None:
        oldest_first = newest_first[::-1]
        self.by_key = {wording.key: wording for wording in oldest_first}
        self.by_code = {plain_text(wording.code): wording for wording in oldest_first if plain_text(wording.code)}
        self.by_words = {plain_text(wording.description): wording for wording in oldest_first}

    def recall(self, cost: Cost) -> Known:
        line = cost.line
        exact, worded = self.by_key.get(wording_key(line)), self.by_words.get(plain_text(line.description))
        if worded and worded.code and line.code:
            worded = None
        meaning: Meaning | None = line if line.is_chosen else exact or self.by_code.get(plain_text(line.code)) or worded
        if not meaning or line.kind == Kind.DISCOUNT:
            return Known(cost, Kind(line.kind), one_is=line.one_is)
        item = meaning.ingredient and kept_item(meaning.ingredient)
        one_is = line.one_is or (exact.one_is if exact and exact is meaning else "")
        return Known(cost, Kind(meaning.kind), item, kept_offer(meaning.offer), one_is)


def _match(known: Sequence[Known], candidates: Sequence[Goods]) -> list[Known]:
    known, unknown = list(known), [n for n, each in enumerate(known) if _is_unmatched(each)]
    # Lines of several deliveries may be for the same pack.
    packs: dict[tuple[Ingredient, Offer | None], Goods] = {}
    for goods in candidates:
        packs.setdefault((kept_item(goods.ingredient), kept_offer(goods.offer)), goods)
    expected = [
        ExpectedLine(
            name=goods.ingredient.name, code=goods.code, quantity=goods.packs or None, unit_price=goods.pack_price
        )
        for goods in packs.values()
    ]
    meanings = list(packs)
    # "Tomato paste" is not taken for more tomatoes. A refund may well name what another line bills.
    billed = {(each.item, each.offer) for each in known if each.item and each.is_sure and each.cost.net > 0}
    for n, match in zip(unknown, match_lines([_as_read(known[n].cost) for n in unknown], expected), strict=True):
        if match and (match.is_sure or (known[n].is_open and not known[n].item)):
            item, offer = meanings[match.expected]
            is_second = (item, offer) in billed and known[n].cost.net > 0
            if known[n].is_open or not is_second:
                is_sure = match.is_sure and not is_second
                known[n] = replace(known[n], kind=Kind.GOODS, item=item, offer=offer, is_sure=is_sure)
    return known


def _is_unmatched(known: Known) -> bool:
    """The reader knows a fee only by its words, so one with a quantity may yet prove to be goods."""
    line = known.line
    return not line.is_chosen and (known.is_open or (known.kind == line.kind == Kind.FEE and bool(line.quantity)))


def _as_read(cost: Cost) -> Line:
    line, amount = cost.line, abs(cost.net)
    quantity, packs = (figure and abs(figure) for figure in (line.quantity, line.packs))
    return Line(
        description=line.description,
        code=line.code,
        amount=amount,
        quantity=quantity,
        packs=packs,
        unit_price=line.unit_price,
    )
