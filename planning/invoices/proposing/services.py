"""Taking one supplier's invoices into the catalogue, and undoing that. Neither moves stock or money."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from django.db import models, transaction

from planning.branches.access import Right, require
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import to_money
from planning.branches.models import Branch, User
from planning.branches.revisions import audit, lock_every_branch
from planning.branches.wording import amount, plain
from planning.catalogue.models import CostCategory, Ingredient, Offer, PriceChange, Supplier
from planning.catalogue.packs import Pack, read_pack
from planning.catalogue.plausibility import offer_doubts
from planning.catalogue.units import MissingConversionError, country_of, rate_of
from planning.imports.loading.catalogue_editor import CatalogueEditor
from planning.imports.loading.name_lookup import spelled, stock_unit
from planning.imports.reading.findings import counted
from planning.imports.services.undoing import reverse_edits
from planning.invoices.identifying import wording_key
from planning.invoices.models import Draft, DraftLine, Kind, State, Wording
from planning.invoices.proposing.models import InvoiceImport
from planning.invoices.proposing.names import item_called, supplier_called
from planning.invoices.proposing.piles import unused_drafts
from planning.invoices.proposing.products import Product, Proposal
from planning.invoices.services.drafts import discard_draft, restore_draft
from planning.ledger.models import StockLine
from planning.orders.models import PurchaseOrder
from planning.orders.selectors import RESTORED

LONGEST_WORDS = 60
MEANING = ("code", "description", "kind", "ingredient_id", "offer_id", "one_is")


class ProductError(RefusedError):
    def __init__(self, product: Product, cause: str) -> None:
        super().__init__(cause)
        self.product = product


class NoShelfLifeError(RefusedError):
    pass


@dataclass(frozen=True)
class Checked:
    """A product as a manager has left it. An item that is in use keeps its own unit, category and shelf life."""

    product: Product
    name: str
    pack: str
    price: Decimal
    """For the pack, or for one of the measure that the product is priced by."""
    unit: str = ""
    category: CostCategory = CostCategory.FOOD
    keeps_days: int | None = None


@dataclass
class Imported:
    record: InvoiceImport
    doubts: list[str] = field(default_factory=list)
    """Ask these before the transaction is committed."""


@transaction.atomic
def import_invoices(
    *,
    actor: User,
    proposal: Proposal,
    supplier_name: str,
    terms: Mapping[str, object],
    products: Sequence[Checked],
    to_book: Collection[Draft] = (),
) -> Imported:
    """`terms` are for a supplier that is new or not approved. Drafts not in `to_book` are put aside, unbooked."""
    lock_every_branch()
    branch, drafts = proposal.branch, proposal.pile.drafts
    require(actor, branch, Right.MANAGE)
    unused = set(unused_drafts(branch).filter(state=State.OPEN).values_list("pk", "edition"))
    if {(draft.pk, draft.edition) for draft in drafts} - unused:
        raise ConflictError("One of these invoices has just been changed or used. Nothing was saved. Open it again.")
    work = _Import(CatalogueEditor(actor, branch), supplier_name, terms)
    for checked in products:
        try:
            work.take(checked)
        except NoShelfLifeError:
            raise
        except RefusedError as error:
            raise ProductError(checked.product, str(error)) from error
    work.remember_the_rest(proposal, [checked.product for checked in products])
    put_aside = [draft.pk for draft in drafts if draft not in to_book]
    undo = {"wordings": work.wordings, "put_aside": put_aside, "unnamed": [d.pk for d in drafts if not d.supplier_id]}
    Draft.objects.filter(pk__in=[draft.pk for draft in drafts]).update(supplier=work.supplier)
    for draft in Draft.objects.filter(pk__in=put_aside):
        discard_draft(actor=actor, draft=draft)
    summary = f"{counted(len(work.offers), 'price')} from {counted(len(drafts), 'invoice')}"
    record = branch.invoice_imports.create(
        supplier=work.supplier, author=actor, at=branch.now(), summary=summary, trail=work.trail, undo_json=undo
    )
    record.drafts.set(drafts)
    _audit(branch, actor, "invoice.import", f"Added to the catalogue from {record}")
    return Imported(record, work.doubts)


@transaction.atomic
def undo_invoice_import(*, actor: User, record: InvoiceImport) -> list[str]:
    """New entries are retired and prices go back. Returns the names of what stays, being edited or used since."""
    lock_every_branch()
    record.refresh_from_db()
    branch, undo = record.branch, record.undo_json
    require(actor, branch, Right.MANAGE)
    if record.undone_at:
        return []
    editor, last_change = CatalogueEditor(actor, branch), _last_price_change()
    kept = reverse_edits(editor, [step for step in record.trail if step["model"] == "offer"])
    in_use = {(row._meta.model_name, row.pk): str(row) for row in _in_use(record)}
    others = [step for step in record.trail if step["model"] != "offer"]
    kept += [in_use[step["model"], step["id"]] for step in others if (step["model"], step["id"]) in in_use]
    kept += reverse_edits(editor, [step for step in others if (step["model"], step["id"]) not in in_use])
    for key, before, after in reversed(undo["wordings"]):
        unchanged = Wording.objects.filter(supplier=record.supplier, key=key, **after)
        unchanged.update(**before) if before else unchanged.delete()
    for draft in record.drafts.filter(pk__in=undo["put_aside"]):
        restore_draft(actor=actor, draft=draft)
    record.drafts.filter(pk__in=undo["unnamed"], state=State.OPEN).update(supplier=None)
    record.undone_at = branch.now()
    record.save()
    # Reports leave out a change of price that was taken back, and the change that took it back.
    back = dict(PriceChange.objects.filter(pk__gt=last_change).values_list("offer", "pk"))
    made = [step["change"] for step in record.trail if step.get("change") and step["id"] in back]
    _audit(branch, actor, RESTORED, f"Undid what came from {record}", {"changes": [*made, *back.values()]})
    return list(dict.fromkeys(kept))


class _Import:
    def __init__(self, editor: CatalogueEditor, name: str, terms: Mapping[str, object]) -> None:
        self.editor, self.country = editor, country_of(editor.branch)
        self.trail: list[dict[str, Any]] = []
        self.wordings: list[tuple[str, object, object]] = []
        self.doubts: list[str] = []
        self.offers: dict[int, DraftLine] = {}
        """Each that has been priced, by id, with the line that gave the price."""
        self.items = Ingredient.objects.in_bulk()
        self.supplier = supplier_called(name) or Supplier(name=name)
        if not (self.supplier.pk and self.supplier.approved):
            self._save(self.supplier, {**terms, "approved": True})

    def take(self, checked: Checked) -> None:
        product, pack = checked.product, read_pack(checked.pack)
        if pack.fraction:
            fraction, whole = (f"{plain(round(total, 3))} {pack.unit}" for total in (pack.fraction, pack.total))
            raise RefusedError(f"Is “{checked.pack}” {fraction} or {whole}? Write one of those.")
        item, packing, line = self._item(checked, pack), product.packing, product.line
        try:
            size = pack.size_of(item, self.country)
            price = to_money(checked.price * (size / rate_of(packing.per, item, self.country) if packing.per else 1))
        except MissingConversionError as error:
            raise RefusedError(
                f"{item} is counted in {item.unit}, and this is in {error.unit}. "
                f"Write the pack in {item.unit}, or give this item a name of its own."
            ) from error
        if not size:
            raise RefusedError(f"The pack “{checked.pack}” is too small to count in {item.unit}.")
        offer = self._offer(item, size, product)
        twin = self.offers.get(offer.pk)
        is_one_newer = twin and line.draft.date and twin.draft.date not in (None, line.draft.date)
        if twin and offer.pack_price != price and not is_one_newer:
            raise RefusedError(f"“{twin}” is the same pack at another price. Rename one of the two, or untick it.")
        if not twin or (line.draft.date or date.min) > (twin.draft.date or date.min):
            self._price(offer, checked, pack, size, price)
        one_is = f"1 {packing.per}" if packing.per else f"{plain(round(pack.total / packing.billed, 6))} {pack.unit}"
        for each in product.lines:
            self._remember(each, Kind.GOODS, offer, one_is)

    def remember_the_rest(self, proposal: Proposal, taken: Sequence[Product]) -> None:
        for product in proposal.products:
            if product.is_charge and product not in taken:
                self._remember(product.line, Kind.FEE)

    def _item(self, checked: Checked, pack: Pack) -> Ingredient:
        """An item that was retired, as by an undo, comes back."""
        item = item_called(checked.name, self.items) or Ingredient(name=checked.name)
        if item.pk and item.active:
            return item
        if not checked.keeps_days:
            raise NoShelfLifeError(f"Say how long {checked.name} keeps: here, or in its own row.")
        unit = item.unit or spelled(checked.unit) or stock_unit(pack.unit)
        values = {"unit": unit, "cost_category": checked.category, "shelf_life_days": checked.keeps_days}
        self._save(item, {**values, "active": True})
        self.items[item.pk] = item
        return item

    def _offer(self, item: Ingredient, size: Decimal, product: Product) -> Offer:
        """Another code for the same pack is another offer."""
        code, offers = product.line.code, self.supplier.offers.filter(ingredient=item).order_by("-code")
        same = offers.filter(pack_size=size, **({"code__in": (code, "")} if code else {})).first()
        known = offers.filter(pk=product.offer.pk).first() if product.offer else None
        return same or known or Offer(supplier=self.supplier, ingredient=item)

    def _price(self, offer: Offer, checked: Checked, pack: Pack, size: Decimal, price: Decimal) -> None:
        product, packing = checked.product, checked.product.packing
        says_more = pack.pieces > 1 or pack.catch_weight or pack.unit.casefold() != offer.ingredient.unit.casefold()
        says_more = says_more and checked.pack != amount(size, offer.ingredient.unit)
        values = {
            "code": offer.code or product.line.code,
            "pack_name": offer.pack_name or packing.name,
            "pack_words": checked.pack[:LONGEST_WORDS] if says_more else "",
            "catch_weight": offer.catch_weight or pack.catch_weight or packing.varies,
            "priced_per": packing.per,
            "available": True,
        }
        offer.pack_size, offer.pack_price, last_change = size, price, _last_price_change()
        self.doubts += offer_doubts(offer, self.editor.branch.currency)
        if product.price is not None and to_money(checked.price) == to_money(product.price):
            self.doubts += [f"{offer.ingredient}: {doubt}" for doubt in product.doubts]
        self._save(offer, values)
        change = offer.price_changes.filter(pk__gt=last_change).first()
        dated = product.line.draft.date or date.min
        self.trail[-1] |= {"dated": dated.isoformat(), "change": change and change.pk}
        self.offers[offer.pk] = product.line

    def _save(self, row: models.Model, values: Mapping[str, object]) -> None:
        before = self.editor.state("fields", row)
        self.editor.save(row, values)
        after = self.editor.state("fields", row)
        self.trail.append(
            {"aspect": "fields", "model": row._meta.model_name, "id": row.pk, "before": before, "after": after}
        )

    def _remember(self, line: DraftLine, kind: Kind, offer: Offer | None = None, one_is: str = "") -> None:
        key = wording_key(line)
        meaning = (line.code, line.description, kind, offer and offer.ingredient_id, offer and offer.pk, one_is)
        before, after = (
            Wording.objects.filter(supplier=self.supplier, key=key).values(*MEANING).first(),
            dict(zip(MEANING, meaning, strict=True)),
        )
        if before != after:
            Wording.objects.update_or_create(supplier=self.supplier, key=key, defaults=after)
            self.wordings.append((key, before, after))


def _last_price_change() -> int:
    return int(PriceChange.objects.aggregate(last=models.Max("pk", default=0))["last"])


def _in_use(record: InvoiceImport) -> list[models.Model]:
    """The items and the supplier that something else has come to rely on."""
    items = Ingredient.objects.filter(pk__in=[step["id"] for step in record.trail if step["model"] == "ingredient"])
    uses = ({"offers__available": True}, {"recipe_lines__isnull": False})
    found: list[models.Model] = [item for use in uses for item in items.filter(**use)]
    found += items.filter(pk__in=StockLine.objects.values("ingredient"))
    supplier = record.supplier
    is_relied_on = (
        supplier.offers.filter(available=True).exists() or PurchaseOrder.objects.filter(supplier=supplier).exists()
    )
    return [*found, supplier] if is_relied_on else found


def _audit(branch: Branch, actor: User, action: str, summary: str, detail: Mapping[str, object] | None = None) -> None:
    branch.refresh_from_db()
    audit(branch, actor=actor, action=action, summary=summary, detail=detail)
