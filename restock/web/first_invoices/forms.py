"""Checking what one supplier's invoices propose: the supplier, each product, and the bills to keep."""

from datetime import time
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from engine.snapshot import WEEKDAYS
from planning.branches.errors import RefusedError
from planning.branches.fields import to_money
from planning.branches.idempotency import request_digest
from planning.catalogue.models import CostCategory
from planning.catalogue.packs import read_pack
from planning.imports.loading.name_lookup import stock_unit
from planning.invoices.proposing.descriptions import pack_in
from planning.invoices.proposing.names import supplier_called
from planning.invoices.proposing.piles import why_unusable
from planning.invoices.proposing.products import Product, Proposal
from planning.invoices.proposing.services import Checked
from restock.web.forms import AS_TYPED, FigureField
from restock.web.money_boxes import Fee, MoneyFigure

KEEPS = {2: "2 days", 3: "3 days", 5: "5 days", 7: "A week", 14: "2 weeks", 30: "A month", 90: "3 months"}
KEEPS |= {180: "6 months", 365: "A year"}
NOTICE = {0: "The same day", 1: "The day before", **{days: f"{days} days before" for days in range(2, 8)}}
TERMS = ("delivery_days", "lead_days", "cutoff", "email", "delivery_fee", "minimum_order")
SAME, OTHER = "same", "other"


def _keeps(label: str, empty: str, **options: Any) -> forms.Field:
    choices = [("", empty), *KEEPS.items()]
    return forms.TypedChoiceField(label=label, choices=choices, coerce=int, empty_value=None, required=False, **options)


class SupplierForm(forms.Form):
    """An invoice does not say when its supplier delivers, so that is asked of a new one."""

    use_required_attribute = False

    seen = forms.CharField(widget=forms.HiddenInput)
    name = forms.CharField(
        max_length=150,
        widget=forms.TextInput({"list": "suppliers", "autocomplete": "off"}),
        help_text="If you have them already under another name, type that one.",
    )
    delivery_days = forms.MultipleChoiceField(
        label="They deliver on",
        choices=[(day, day.capitalize()) for day in WEEKDAYS],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    lead_days = forms.TypedChoiceField(label="You must order", choices=list(NOTICE.items()), coerce=int, initial=1)
    cutoff = forms.TimeField(label="By this time", required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    email = forms.EmailField(
        label="E-mail for orders", required=False, help_text="Leave it empty if you phone or text."
    )
    delivery_fee = Fee("Delivery fee")
    minimum_order = Fee("Minimum order")
    keeps_days = _keeps("How long do the rest keep?", "Choose…", help_text="If unsure, choose the shorter time.")
    to_book = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, proposal: Proposal, data: QueryDict | None) -> None:
        self.pile = pile = proposal.pile
        self.asks_terms = not (pile.supplier and pile.supplier.approved)
        initial: dict[str, object] = {"name": pile.name, "seen": edition_of(proposal)}
        initial |= {"delivery_fee": proposal.delivery_fee or None, "to_book": [draft.pk for draft in pile.to_book()]}
        if pile.supplier:
            initial |= {name: value for name in TERMS if (value := getattr(pile.supplier, name)) or name == "lead_days"}
        super().__init__(data, initial=initial)
        self.fields["to_book"].choices = [(draft.pk, str(draft)) for draft in pile.drafts]  # type: ignore[attr-defined]
        for name in () if self.asks_terms else ("name", *TERMS):
            self.fields[name].disabled = True

    def clean(self) -> None:
        given = self.cleaned_data
        known = supplier_called(given.get("name", ""))
        if not (known and known.approved):
            if not given.get("delivery_days"):
                self.add_error("delivery_days", "Tick the days on which they deliver.")
            if not isinstance(given.get("cutoff", time()), time):
                self.add_error("cutoff", "Give the latest time at which you can order.")

    @property
    def terms(self) -> dict[str, object]:
        return {name: self.cleaned_data[name] for name in TERMS}

    @property
    def invoices(self) -> list[tuple[object, object, str]]:
        """Each with its tick box, and why it gives no prices if it gives none."""
        boxes = zip(self.pile.drafts, self["to_book"].subwidgets, strict=True)
        return [(draft, box, why_unusable(draft)) for draft, box in boxes]


class ProductForm(forms.Form):
    use_required_attribute = False

    add = forms.BooleanField(required=False)
    same = forms.ChoiceField(widget=forms.RadioSelect, required=False)
    name = forms.CharField(
        label="Your name for it",
        max_length=150,
        widget=forms.TextInput({"list": "items", "autocomplete": "off"}),
        help_text="Type the name of an item that you have, and it is that item.",
    )
    pack = forms.CharField(
        label="One pack holds",
        max_length=60,
        widget=forms.TextInput(AS_TYPED),
        help_text="Such as 5 kg, 6 x 2.5 kg or 30 each.",
        error_messages={"required": "Say how much is in one pack."},
    )
    price = MoneyFigure("Price of a pack, without tax", error_messages={"required": "Give its price."})
    unit = forms.CharField(label="You count it in", max_length=20, required=False, widget=forms.TextInput(AS_TYPED))
    category = forms.ChoiceField(label="Counts as", choices=CostCategory.choices, required=False)
    keeps_days = _keeps("Keeps for", "The same as the rest")

    def __init__(self, product: Product, data: QueryDict | None) -> None:
        self.product, per, item = product, product.packing.per, product.item
        self.is_new = not (item and item.active)
        initial = {
            "add": not product.is_charge,
            "name": product.name,
            "pack": product.packing.words,
            "price": product.price and (round(product.price, 4) if per else to_money(product.price)),
            "category": product.kind.category,
            "keeps_days": product.kind.keeps_days,
        }
        super().__init__(data, prefix=product.key, initial=initial)
        pack = pack_in(product.packing.words)
        self.usual_unit = item.unit if item else stock_unit(pack.unit) if pack else ""
        self.fields["unit"].widget.attrs["placeholder"] = self.usual_unit or "The pack's unit"
        if per:
            self.fields["price"] = FigureField(f"Price for 1 {per}, without tax", places=4)
        if product.packing.question:
            self.fields["pack"].label = product.packing.question
        same: Any = self.fields["same"]
        same.label, same.required = f"Is it the same as your {product.like}?", bool(product.like)
        same.choices = [(SAME, "Yes, the same item"), (OTHER, "No, another")]
        same.error_messages["required"] = "Choose one."

    @property
    def is_ticked(self) -> bool:
        return bool(self["add"].value())

    @property
    def has_question(self) -> bool:
        product = self.product
        return bool(product.like or product.packing.question or product.price is None or product.doubts)

    @property
    def is_open(self) -> bool:
        """Whether an error lies among the folded fields."""
        in_view = {"same", "pack", "price"} if self.has_question and not self.product.is_charge else set()
        return bool(self.errors.keys() - in_view)

    @property
    def currency(self) -> str:
        draft = self.product.line.draft
        return draft.currency or draft.branch.currency

    @property
    def shown_price(self) -> Decimal | None:
        price = getattr(self, "cleaned_data", {}).get("price") if self.is_bound else self.product.price
        return price if isinstance(price, Decimal) else None

    @property
    def keeps(self) -> str:
        days = str(self["keeps_days"].value() or "")
        return KEEPS.get(int(days), "").lower() if days.isdecimal() else ""

    def full_clean(self) -> None:
        """What is unticked is not checked."""
        super().full_clean()
        if self.is_bound and not self.is_ticked:
            self.errors.clear()

    def clean_pack(self) -> str:
        try:
            read_pack(words := self.cleaned_data["pack"])
        except RefusedError as error:
            raise forms.ValidationError(str(error)) from error
        return str(words)

    def checked(self, usual_keeps: int | None) -> Checked:
        given, like = self.cleaned_data, self.product.like
        return Checked(
            self.product,
            name=like.name if like and given["same"] == SAME else " ".join(given["name"].split()),
            pack=given["pack"],
            price=given["price"],
            unit=given["unit"],
            category=CostCategory(given["category"] or CostCategory.FOOD),
            keeps_days=given["keeps_days"] or usual_keeps,
        )


def edition_of(proposal: Proposal) -> str:
    """It changes if an invoice is added or corrected while the form is open."""
    return request_digest([(draft.pk, draft.edition) for draft in proposal.pile.drafts])
