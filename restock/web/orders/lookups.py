"""Finding what an address names."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from planning.catalogue.models import Supplier
from planning.orders.models import PurchaseOrder
from planning.orders.selectors import orders_of
from restock.web.request import BranchRequest


def find_order(request: BranchRequest, number: int) -> PurchaseOrder:
    return get_object_or_404(orders_of(request.branch), number=number)


def chosen_supplier(request: BranchRequest) -> Supplier | None:
    chosen = request.GET.get("supplier", "")
    return get_object_or_404(Supplier, pk=chosen) if chosen.isdecimal() else None


def ask_for_supplier(request: BranchRequest, title: str) -> HttpResponse:
    return render(request, "orders/suppliers.html", {"title": title, "suppliers": Supplier.objects.all()})


def can_mail(order: PurchaseOrder) -> bool:
    return bool(settings.MAIL_CONFIGURED and order.supplier.email)
