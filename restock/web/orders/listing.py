"""The lists of orders: what needs doing, what is coming, and what is past."""

from dataclasses import dataclass
from datetime import date

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from planning.branches import local
from planning.branches.models import DAY, Branch
from planning.orders.bills import BILL_ROWS, bill_of
from planning.orders.goods import Goods
from planning.orders.models import COMMITTED, UNSENT, HeldPurchase, Origin, PurchaseOrder, ReceiptLine, Status
from planning.orders.selectors import changed_offers, finished_orders, held_purchases, orders_of
from planning.orders.services.repricing import update_offer
from planning.orders.services.second_approval import describe_held
from restock.web.request import BranchRequest

PAGE = 30
# Standing orders are booked weeks ahead, and would bury the rest.
STANDING_SHOWN = 3 * DAY


@dataclass(frozen=True)
class ExpectedOrder:
    order: PurchaseOrder
    due: date


def orders(request: BranchRequest) -> HttpResponse:
    branch, today = request.branch, request.branch.today()
    committed = list(orders_of(branch).filter(status__in=COMMITTED).order_by("number"))
    expected = sorted(
        (
            ExpectedOrder(order, min(line.due for line in order.lines.all() if line.packs_to_come))
            for order in committed
            if order.status != Status.SENDING
        ),
        key=lambda entry: entry.due,
    )
    context = {
        "today": today,
        "held": described_held_purchases(branch),
        "unsure": [order for order in committed if order.status == Status.SENDING],
        "unsent": orders_of(branch).filter(status__in=UNSENT).order_by("order_by", "number"),
        "late": [entry for entry in expected if entry.due < today],
        "coming": [
            entry
            for entry in expected
            if today <= entry.due and (entry.order.origin != Origin.STANDING or entry.due <= today + STANDING_SHOWN)
        ],
        "changed": changed_offers(branch),
    }
    return render(request, "orders/list.html", context)


def described_held_purchases(branch: Branch) -> list[tuple[HeldPurchase, str]]:
    """For `orders/parts/held.html`."""
    return [(held, _description(held)) for held in held_purchases(branch)]


def _description(held: HeldPurchase) -> str:
    return held.summary if local.is_english() else describe_held(held, [Goods.of_json(each) for each in held.goods])


def past_orders(request: BranchRequest) -> HttpResponse:
    past = finished_orders(request.branch)
    unordered = request.branch.receipts.in_force().filter(order=None).select_related("supplier", "fact").order_by("-id")
    deliveries = Paginator(unordered.prefetch_related("lines__ingredient", *BILL_ROWS), PAGE)
    shown = deliveries.get_page(request.GET.get("more"))
    context = {
        "page": Paginator(past, PAGE).get_page(request.GET.get("page")),
        "unordered": shown,
        "bills": [(receipt, bill_of(receipt)) for receipt in shown],
    }
    return render(request, "orders/past.html", context)


@require_POST
def adopt_terms(request: BranchRequest, pk: int) -> HttpResponse:
    line = get_object_or_404(ReceiptLine, receipt__branch=request.branch, offer__isnull=False, pk=pk)
    offer = update_offer(actor=request.user, line=line)
    terms = {"offer": offer, "amount": local.money(offer.pack_price, request.branch.currency)}
    messages.success(
        request,
        _("Plans now buy %(offer)s at %(amount)s.") % terms,
    )
    return redirect("delivery", line.receipt_id) if "stay" in request.POST else redirect("orders")
