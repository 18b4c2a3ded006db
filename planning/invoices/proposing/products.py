"""What a pile of invoices would add to the catalogue: a product for each thing that its supplier billed."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Any

from planning.branches.errors import RefusedError
from planning.branches.fields import to_money
from planning.branches.idempotency import text_digest
from planning.branches.models import AuditEntry
from planning.branches.wording import money, plain
from planning.catalogue.duplicates import most_alike
from planning.catalogue.models import CostCategory, Ingredient, Offer
from planning.catalogue.packs import read_pack
from planning.catalogue.plausibility import FROM_LAST_PRICE
from planning.catalogue.units import after_merges, country_of, rate_of
from planning.imports.reading.words import key_of
from planning.invoices.identifying import wording_key
from planning.invoices.models import Draft, DraftLine, Kind, Wording
from planning.invoices.proposing.descriptions import describe
from planning.invoices.proposing.item_kinds import ItemKind, is_a_charge, is_a_delivery_fee, kind_of
from planning.invoices.proposing.models import InvoiceImport
from planning.invoices.proposing.names import item_called
from planning.invoices.proposing.packing import Packing, net_prices, packing_of
from planning.invoices.proposing.piles import Pile


@dataclass(frozen=True)
class Product:
    key: str
    lines: list[DraftLine]
    """Wherever it was billed. The last is the newest that has a price, if any has."""
    name: str
    kind: ItemKind
    packing: Packing
    price: Decimal | None
    """Without tax, for the pack or for one `packing.per`."""
    item: Ingredient | None
    like: Ingredient | None
    """With no `item`: one that it may be."""
    offer: Offer | None
    is_charge: bool
    """Its name sounds like a fee or a deposit."""
    doubts: list[str]

    @property
    def line(self) -> DraftLine:
        return self.lines[-1]


class Proposal:
    def __init__(self, pile: Pile) -> None:
        self.pile, self.branch = pile, pile.branch
        self.lines = [line for draft in pile.usable for line in draft.lines.all()]
        self._prices = {line: price for draft in pile.usable for line, price in net_prices(draft).items()}

    @cached_property
    def products(self) -> list[Product]:
        """Those that are new, or have a newer price."""
        return [product for product in self._every_product if self._is_news(product)]

    @property
    def listed(self) -> list[Product]:
        return [product for product in self._every_product if product not in self.products]

    @property
    def not_goods(self) -> list[DraftLine]:
        return list({line.description: line for line in self.lines if not self._is_goods(line)}.values())

    @property
    def delivery_fee(self) -> Decimal:
        """As on the newest invoice."""
        newest = self.pile.usable[-1].lines.all() if self.pile.usable else []
        fees = [line for line in newest if line.amount > 0 and is_a_delivery_fee(line.description)]
        return to_money(fees[0].amount) if len(fees) == 1 and not fees[0].draft.currency else Decimal(0)

    @cached_property
    def _every_product(self) -> list[Product]:
        """A line that has lost its code, as on a poor photo, goes with the only one that is worded the same."""
        goods = [line for line in self.lines if self._is_goods(line)]
        codes: dict[str, set[str]] = defaultdict(set)
        found = defaultdict(list)
        for line in goods:
            codes[_words(line)] |= {line.code} - {""}
        for line in goods:
            code = line.code or (min(codes[_words(line)]) if len(codes[_words(line)]) == 1 else "")
            # One code can be sold both by the case and singly.
            found[f"{code}|{key_of(line.unit)}" if code else _words(line)].append(line)
        bought = {key: lines for key, lines in found.items() if any(line.amount >= 0 for line in lines)}
        return [self._product(key, lines) for key, lines in bought.items()]

    def _is_goods(self, line: DraftLine) -> bool:
        known = self._wordings.get(wording_key(line))
        return (known.kind if known and line.kind == Kind.GOODS and not line.is_chosen else line.kind) == Kind.GOODS

    def _product(self, key: str, lines: list[DraftLine]) -> Product:
        lines = sorted(lines, key=lambda line: line in self._prices)
        line, described = lines[-1], describe(lines[-1].description)
        kind, known = kind_of(described.name), self._wordings.get(wording_key(line))
        packing, price = packing_of(line, described, kind.category), self._prices.get(line)
        name = described.name
        if kind.category == CostCategory.PACKAGING and described.sizes:
            # Cups of 8 oz are not cups of 12.
            name = line.description[:150]
        by_code = [offer for offer in self._offers if line.code and offer.code == line.code]
        offer = line.offer or (known and known.offer) or (by_code[0] if len(by_code) == 1 else None)
        meant = line.ingredient or (offer and offer.ingredient) or (known and known.ingredient)
        item = after_merges(meant, Decimal(0))[0] if meant else item_called(name, self._items)
        if offer and packing.question and known:
            packing = Packing(offer.pack_words or f"{plain(offer.pack_size)} {offer.ingredient.unit}")
        return Product(
            key=text_digest(key)[:10],
            lines=lines,
            name=item.name if item else name,
            kind=kind,
            packing=packing,
            price=price and price * packing.billed,
            item=item,
            like=None if item else most_alike(name, [item for item in self._items.values() if item.active]),
            offer=self._offer_of(item, offer, packing) if item else None,
            is_charge=not meant and is_a_charge(described.name),
            doubts=[*line.doubts, *self._discount_doubts(line), *self._price_doubts(lines)],
        )

    def _offer_of(self, item: Ingredient, known: Offer | None, packing: Packing) -> Offer | None:
        """The supplier's offer of that very pack."""
        with suppress(RefusedError):
            size = read_pack(packing.words).size_of(item, country_of(self.branch))
            if known and known.ingredient == item and packing.per and known.catch_weight:
                return known
            return next((each for each in self._offers if (each.ingredient, each.pack_size) == (item, size)), None)
        return None

    def _discount_doubts(self, line: DraftLine) -> list[str]:
        """A discount in a row of its own may be for one week only, or for more than the line above it."""
        below, price = self._discounts_below.get(line), self._prices.get(line)
        if not below or not price or price == line.unit_price:
            return []
        off = money(-below.amount, line.draft.currency or self.branch.currency)
        return [f"This price is after “{below}”, {off}. If you will not get that again, give the usual price."]

    @cached_property
    def _discounts_below(self) -> dict[DraftLine, DraftLine]:
        return {
            line: below
            for line, below in pairwise(self.lines)
            if below.draft_id == line.draft_id and below.kind == Kind.DISCOUNT and not below.is_on_the_whole
        }

    def _price_doubts(self, lines: list[DraftLine]) -> list[str]:
        priced = [(price, line.draft) for line in lines if (price := self._prices.get(line))]
        if not priced:
            return []
        (newest, _), currency = priced[-1], self.branch.currency
        for price, draft in reversed(priced[:-1]):
            is_far = max(price, newest) >= min(price, newest) * FROM_LAST_PRICE
            if is_far or (price != newest and not draft.date):
                when = "" if draft.date else ", which has no date"
                return [f"It is {money(newest, currency)} here, and {money(price, currency)} on {draft}{when}."]
        return []

    def _is_news(self, product: Product) -> bool:
        """A price on a bill that is still to be booked is for that bill's check, where a rise can be claimed back."""
        offer, draft = product.offer, product.line.draft
        if not offer or not (offer.available and offer.ingredient.active):
            return True
        if product.price is None or not draft.date or draft in self._to_book:
            return False
        per = product.packing.per
        price = product.price * offer.pack_size / rate_of(per, offer.ingredient) if per else product.price
        return to_money(price) != offer.pack_price and draft.date > self._priced_on(offer)

    def _priced_on(self, offer: Offer) -> date:
        """The date of the invoice that its price came from, or else the day on which the price was entered."""
        for step in self._earlier_steps:
            if step["id"] == offer.pk and Decimal(step["after"]["pack_price"]) == offer.pack_price:
                return date.fromisoformat(step["dated"])
        edits = AuditEntry.objects.filter(action="offer.save", detail__id=offer.pk, detail__has_key="pack_price")
        last = edits.order_by("id").last()
        return self.branch.business_day(last.at) if last else date.min

    @cached_property
    def _earlier_steps(self) -> list[dict[str, Any]]:
        imports = InvoiceImport.objects.filter(supplier=self.pile.supplier, undone_at=None)
        return [step for trail in imports.values_list("trail", flat=True) for step in trail if "dated" in step]

    @cached_property
    def _to_book(self) -> list[Draft]:
        return self.pile.to_book()

    @cached_property
    def _items(self) -> dict[int, Ingredient]:
        return Ingredient.objects.in_bulk()

    @cached_property
    def _offers(self) -> list[Offer]:
        return list(self.pile.supplier.offers.select_related("ingredient")) if self.pile.supplier else []

    @cached_property
    def _wordings(self) -> dict[str, Wording]:
        known = Wording.objects.filter(supplier=self.pile.supplier).select_related("ingredient", "offer__ingredient")
        return {wording.key: wording for wording in known}


def _words(line: DraftLine) -> str:
    return key_of(f"{line.description} {line.pack} {line.unit}")
