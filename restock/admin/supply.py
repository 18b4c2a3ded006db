"""Suppliers, the days on which they are closed, and their offers."""

from typing import Any

from django.contrib.admin import register
from unfold.admin import TabularInline

from planning.branches.access import Right
from planning.branches.wording import amount
from planning.catalogue import services
from planning.catalogue.models import Closure, Offer, Supplier
from restock.admin.base import ByRole, Records
from restock.admin.site import site
from restock.web.request import BranchRequest


class ClosureInline(ByRole, TabularInline):  # type: ignore[misc]
    model, extra, to_edit = Closure, 1, Right.MANAGE
    # No fact refers to a closure, and a supplier may deliver after all.
    has_delete_permission = ByRole.has_change_permission


@register(Supplier, site=site)
class SupplierAdmin(Records):
    to_edit, branch_lookup = Right.MANAGE, None
    inlines = (ClosureInline,)
    list_display = ("name", "delivers", "cutoff", "minimum_order", "approved")
    search_fields = ("name", "email", "phone")

    def delivers(self, supplier: Supplier) -> str:
        return " ".join(day.capitalize() for day in supplier.delivery_days)

    def store(self, request: BranchRequest, row: Supplier, entered: dict[str, Any]) -> None:
        services.save_supplier(actor=request.user, branch=request.branch, supplier=row)

    def save_formset(self, request: BranchRequest, form: object, formset: Any, change: bool) -> None:
        for closure in formset.save(commit=False):
            services.save_closure(actor=request.user, branch=request.branch, closure=closure)
        for closure in formset.deleted_objects:
            services.remove_closure(actor=request.user, branch=request.branch, closure=closure)


@register(Offer, site=site)
class OfferAdmin(Records):
    to_edit, branch_lookup = Right.MANAGE, None
    list_display = ("ingredient", "supplier", "pack", "pack_price", "available")
    list_filter = ("supplier", "available")
    search_fields = ("ingredient__name", "supplier__name", "code")

    def pack(self, offer: Offer) -> str:
        return f"{amount(offer.pack_size, offer.ingredient.unit)} {offer.pack_name}"

    def get_readonly_fields(self, request: BranchRequest, obj: object = None) -> tuple[str, ...]:
        return ("supplier", "ingredient") if obj else ()

    def store(self, request: BranchRequest, row: Offer, entered: dict[str, Any]) -> None:
        services.save_offer(actor=request.user, branch=request.branch, offer=row)
