"""Price lists. A row is known by the supplier's code, or else by its ingredient and pack."""

import re
from dataclasses import dataclass, field

from planning.branches.errors import RefusedError
from planning.branches.fields import to_money
from planning.branches.wording import amount, money, some_of
from planning.catalogue.models import Ingredient, Offer, Supplier
from planning.catalogue.packs import Pack, read_pack
from planning.catalogue.plausibility import offer_doubts
from planning.catalogue.units import OUTERS, container
from planning.imports.loading.cost_categories import cost_category_of
from planning.imports.loading.currencies import query_currency
from planning.imports.loading.load import Load, taken, whole_numbers
from planning.imports.loading.name_lookup import add_ingredient, add_supplier, find, similar
from planning.imports.loading.pack_cells import PackReader, WrittenPack, written_pack
from planning.imports.loading.price_basis import PricedRow, Pricing
from planning.imports.loading.unit_conversion import converted
from planning.imports.reading.amounts import is_bare
from planning.imports.reading.error_cells import SpreadsheetError
from planning.imports.reading.findings import Problem, counted, quoted
from planning.imports.reading.tables import Record
from planning.imports.report import PriceRise, Product

MOST_PRODUCTS = 2000
LONGEST_WORDS = 60


def load_offers(load: Load) -> None:
    findings, answers = load.report.findings, load.table.answers
    if "supplier" not in load.table.columns and not answers.supplier:
        findings.ask("supplier", "Whose price list is this?", {row.name: row.name for row in Supplier.objects.all()})
    price_list = PriceList(load, PackReader(load), Pricing(load))
    for number, record in load.table.records():
        with load.row(number):
            price_list.take(number, record)
    if strangers := price_list.strangers:
        findings.notes.append(f"Left out, with no ingredient of that name or code: {some_of(strangers)}.")
        if not price_list.matched or (answers.products is None and not price_list.is_suppliers_own):
            are = "is" if len(strangers) == 1 else "are"
            cause = (
                f"{counted(len(strangers), 'product')} in the list {are} not among your items: {some_of(strangers)}."
            )
            findings.ask("products", f"{cause} Which do you buy?")
    load.report.rises.sort(key=lambda rise: -rise.percent)
    load.sum_up("offer")


@dataclass
class PriceList:
    load: Load
    packs: PackReader
    pricing: Pricing
    strangers: list[str] = field(default_factory=list)
    matched: int = 0
    _ticked: set[str] = field(default_factory=set)
    _rows: dict[int, int] = field(default_factory=dict)

    @property
    def is_suppliers_own(self) -> bool:
        """Such a list does not name the supplier, and is mostly things that this kitchen never buys."""
        return "supplier" not in self.load.table.columns

    def take(self, number: int, record: Record) -> None:
        load, answers = self.load, self.load.table.answers
        if any(isinstance(cell, SpreadsheetError) for cell in record.values()):
            load.table.is_sound(number, record)
            return
        name = record.get("supplier") or answers.supplier
        if not name and not self.is_suppliers_own:
            raise RefusedError("The supplier is missing.")
        known = load.look_up(Supplier, name or "")
        offer = _by_code(known, record.get("code", "")) if known else None
        if (chosen := "" if offer else self._item_name(number, record)) is None:
            return
        self.matched += 1
        if name and load.table.is_sound(number, record):
            supplier = find(load, Supplier, name, lambda: add_supplier(load, name))
            if "price" not in record or not (offer or chosen):
                raise RefusedError(f"The {'ingredient' if 'price' in record else 'price'} is missing.")
            query_currency(load, record)
            offer, written = offer or _by_code(supplier, record.get("code", "")), written_pack(record)
            stocked = offer.ingredient if offer else load.look_up(Ingredient, chosen)
            written = self.packs.with_size_in_name(record, written, supplier, stocked)
            ingredient = offer.ingredient if offer else self._ingredient(chosen, written, record.get("category", ""))
            load.revive(ingredient)
            if counts_as := cost_category_of(load, record, is_new=not stocked and load.has_added(ingredient)):
                load.save(ingredient, counts_as)
            self._save(supplier, self._line(supplier, ingredient, offer, record, written))

    def _item_name(self, number: int, record: Record) -> str | None:
        """None for a product that is not stocked and has not been ticked."""
        load, answers, name = self.load, self.load.table.answers, record.get("ingredient", "")
        suggested, ticks = name.capitalize() if name.isupper() else name, answers.products or {}
        ticked = ticks[number] or suggested if number in ticks else ""
        if not ticked and load.look_up(Ingredient, name):
            return str(name)
        is_meant = load.is_spoiled(name) or (not self.is_suppliers_own and similar(load, Ingredient, name))
        if not ticked and (is_meant or not (name or self.is_suppliers_own)):
            return str(name)
        if name and len(load.report.products) < MOST_PRODUCTS:
            written = load.table.written.get(number, {})
            terms = (written.get(load.table.heading(part)) for part in ("pieces", "pack", "size", "unit", "price"))
            load.report.products.append(Product(row=number, name=suggested, terms=" · ".join(filter(None, terms))))
        if chosen := ticked or (suggested if answers.all_products else ""):
            self._ticked.add(chosen)
            return str(chosen)
        self.strangers.append(name or f"row {number}")
        return None

    def _ingredient(self, name: str, written: WrittenPack, category: str) -> Ingredient:
        def add() -> Ingredient:
            unit = "" if is_bare(written.words) or not written.words else read_pack(written.words).unit
            return add_ingredient(self.load, name, unit, category)

        if name in self._ticked and not self.load.look_up(Ingredient, name):
            return add()
        return find(self.load, Ingredient, name, add)

    def _line(
        self, supplier: Supplier, ingredient: Ingredient, offer: Offer | None, record: Record, written: WrittenPack
    ) -> PricedRow:
        others = list(supplier.offers.filter(ingredient=ingredient, **({"code": ""} if "code" in record else {})))
        only = offer or (others[0] if len(others) == 1 else None)
        pack: Pack | None = None
        if written.words:
            if is_bare(written.words) or ("pack" not in record and "size" not in record):
                self.load.wait_for_column("unit", "size")
            written = self.packs.with_thousands_settled(written, ingredient, only)
            pack = found = self.packs.read(record, written, ingredient, only)
            size = converted(self.load, ingredient, lambda: found.size_of(ingredient, self.load.country))
            offer = offer or next((other for other in others if other.pack_size == size), None)
        elif offer := only:
            size = offer.pack_size
        else:
            self.load.wait_for_column("pack", "size")
            raise RefusedError(f"{ingredient} needs a pack size, such as 5 kg or 6 x 2.5 kg.")
        if not size:
            raise RefusedError(f"The pack {quoted(written.words)} is too small to hold in {ingredient.unit}.")
        return PricedRow(record, ingredient, written, pack, size, offer)

    def _save(self, supplier: Supplier, line: PricedRow) -> None:
        load, record, ingredient = self.load, line.record, line.ingredient
        offer, currency = line.offer or Offer(supplier=supplier, ingredient=ingredient), load.editor.branch.currency
        if first := self._rows.get(offer.pk):
            raise RefusedError(f"The same pack of {ingredient} is in row {first} too. Keep one of the two.")
        basis, before = self.pricing.basis(line), offer.unit_price if offer.pk else None
        price = to_money(record["price"] * basis.times)
        if not price and before != 0:
            self._query_no_price(ingredient)
        values = (
            _pack_terms(line)
            | taken(record, "pack_name", "available")
            | whole_numbers(record, "min_packs", "max_packs")
        )
        values |= {"pack_price": price, "priced_per": basis.per, "code": offer.code or record.get("code", "")}
        offer.pack_size, offer.pack_price = line.size, price
        load.doubt(offer_doubts(offer, currency), load.number)
        if "category" in record and not ingredient.category:
            load.save(ingredient, taken(record, "category"))
        with load.counting(new=not offer.pk):
            load.save(offer, values)
        self._rows[offer.pk] = load.number or 0
        if before and offer.unit_price > before:
            names = {"ingredient": ingredient.name, "supplier": supplier.name, "unit": ingredient.unit}
            load.report.rises.append(PriceRise(**names, before=before, after=offer.unit_price))
        quote = f" ({money(record['price'], currency)} / {basis.per})" if basis.per and basis.times != 1 else ""
        pack = amount(line.size, ingredient.unit)
        load.show(ingredient=ingredient, pack=pack, price=f"{money(price, currency)}{quote}", supplier=supplier)

    def _query_no_price(self, ingredient: Ingredient) -> None:
        """Lists write 0.00 for "ask us", and a plan would buy all that it could of a free offer."""
        nothing, number = money(0, self.load.editor.branch.currency), self.load.number
        cause = f"{ingredient} costs {nothing} under {quoted(self.load.table.heading('price'))}. Is it really free?"
        question = Problem(asks=f"no price in row {number}", cause=cause, row=number, choices={"free": "It is free"})
        self.load.answer(question, str)


def _by_code(supplier: Supplier, code: str) -> Offer | None:
    """Spreadsheets drop a code's leading zeros."""
    alike = supplier.offers.filter(code__endswith=code.lstrip("0")) if code.lstrip("0") else supplier.offers.none()
    return next((offer for offer in alike if offer.code.lstrip("0") == code.lstrip("0")), None)


def _pack_terms(line: PricedRow) -> dict[str, object]:
    if not line.pack:
        return {}
    words, name = line.written.words, line.written.name
    says_more = re.search(r"\d", words) and not is_bare(words) and words != amount(line.size, line.ingredient.unit)
    terms: dict[str, object] = {"pack_words": words if says_more and len(words) <= LONGEST_WORDS else ""}
    # A name goes only with the whole pack: beside "24 x 330 ml", "can" is one of its pieces.
    if name and (line.pieces == 1 or container(name) in OUTERS):
        terms["pack_name"] = container(name)
    return terms | ({"catch_weight": True} if line.pack.catch_weight else {})
