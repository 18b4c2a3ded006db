"""One order: where it stands, its history, and sending it."""

import re
from datetime import timedelta
from http import HTTPStatus
from io import BytesIO
from urllib.parse import quote

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from planning.branches.access import Right
from planning.branches.errors import ConflictError, RefusedError
from planning.orders.documents import order_pdf, order_text
from planning.orders.models import (
    COMMITTED,
    NEVER_PLACED,
    SENT_FROM_HERE,
    UNSENT,
    Method,
    Origin,
    PurchaseOrder,
    Status,
)
from planning.orders.services.amending import before_it_was_ended, confirm_order, reopen_order
from planning.orders.services.sending import settle_attempt
from planning.orders.services.withdrawing import take_back_order, taken_back_by
from planning.plans.delivery_state import Unordered, order_state
from planning.plans.selectors import fee_if_it_waits
from planning.plans.services.sending import send_order
from restock.web.orders.history import history_of
from restock.web.orders.lookups import find_order
from restock.web.request import BranchRequest

# For this long after an attempt, the mail server may simply still be answering.
IN_FLIGHT = timedelta(seconds=settings.EMAIL_TIMEOUT)
WHOLE_NUMBER_DIGITS = 8


def show(request: BranchRequest, number: int) -> HttpResponse:
    return _page(request, find_order(request, number))


def pdf(request: BranchRequest, number: int) -> FileResponse:
    order = find_order(request, number)
    if order.status in NEVER_PLACED:
        raise ConflictError(
            _("Order %(number)s has not been sent, so it has no PDF to pass on. Send it from its page.")
            % {"number": number}
        )
    return FileResponse(BytesIO(order_pdf(order)), filename=f"order-{number}.pdf")


@require_POST
def send(request: BranchRequest, number: int) -> HttpResponse:
    order, method = find_order(request, number), request.POST.get("method", "")
    if method not in Method.values:
        raise RefusedError(_("Choose how to send the order."))
    try:
        send_order(actor=request.user, order=order, method=Method(method))
    except RefusedError as error:
        status = HTTPStatus.CONFLICT if isinstance(error, ConflictError) else HTTPStatus.UNPROCESSABLE_ENTITY
        return _page(request, find_order(request, number), refusal=str(error), status=status)
    if order.status == Status.SENT and method != Method.MESSAGE:
        messages.success(
            request, _("Order %(number)s is with %(supplier)s.") % {"number": number, "supplier": order.supplier}
        )
    return redirect("order", number)


@require_POST
def take_back(request: BranchRequest, number: int) -> HttpResponse:
    order = find_order(request, number)
    try:
        take_back_order(actor=request.user, order=order)
    except ConflictError as error:
        return _page(request, find_order(request, number), refusal=str(error), status=HTTPStatus.CONFLICT)
    if order.origin != Origin.PLAN:
        messages.success(
            request, _("Order %(number)s will not be sent, and the plan no longer counts on it.") % {"number": number}
        )
        return redirect("order", number)
    messages.success(
        request,
        _("Order %(number)s will not be sent. A new version of the plan follows, for you to change or approve.")
        % {"number": number},
    )
    return redirect("plan")


@require_POST
def settle(request: BranchRequest, number: int) -> HttpResponse:
    order, answer = find_order(request, number), request.POST.get("arrived")
    if answer not in ("yes", "no"):
        raise RefusedError(_("Say whether the supplier has the order."))
    settle_attempt(actor=request.user, order=order, arrived=answer == "yes")
    return redirect("order", number)


@require_POST
def confirm(request: BranchRequest, number: int) -> HttpResponse:
    confirm_order(actor=request.user, order=find_order(request, number))
    return redirect("order", number)


@require_POST
def reopen(request: BranchRequest, number: int) -> HttpResponse:
    reopen_order(actor=request.user, order=find_order(request, number))
    messages.success(request, _("Order %(number)s is expected again, and the plan follows.") % {"number": number})
    return redirect("order", number)


def _page(request: BranchRequest, order: PurchaseOrder, refusal: str = "", status: int = HTTPStatus.OK) -> HttpResponse:
    branch, attempt = request.branch, order.attempts.last()
    is_open = order.status in COMMITTED
    context = {
        "order": order,
        "refusal": refusal,
        "attempt": attempt,
        "is_open": is_open,
        "can_reopen": before_it_was_ended(order) is not None,
        "is_unsent": order.status in UNSENT,
        "taken_back_by": order.status == Status.WITHDRAWN and taken_back_by(order),
        "next_to_send": _next_to_send(request) if order.status == Status.SENT else None,
        "missed_cutoff": order_state(order, branch.now()) is Unordered.CUTOFF_PASSED,
        "fee_if_it_waits": order.status in UNSENT and order.arrives > branch.now().date() and fee_if_it_waits(order),
        "is_late": is_open and any(line.packs_to_come and line.due < branch.today() for line in order.lines.all()),
        "in_flight": attempt and branch.now() < attempt.at + IN_FLIGHT,
        "can_mail": settings.MAIL_CONFIGURED and order.supplier.email,
        "dial": _dialled(order.supplier.phone),
        "message": _message(order) if is_open and order.origin in SENT_FROM_HERE else None,
        "history": history_of(order),
    }
    return render(request, "orders/order.html", context, status=status)


def _next_to_send(request: BranchRequest) -> PurchaseOrder | None:
    """The approved order with the nearest cut-off, for someone who may send it."""
    if Right.MANAGE not in request.rights:
        return None
    waiting = request.branch.orders.filter(status__in=UNSENT, order_by__gte=request.branch.now())
    return waiting.select_related("supplier").order_by("order_by", "number").first()


def _dialled(phone: str) -> str:
    """The first number alone, without an extension or a second number after it."""
    written = re.search(r"\+?[\s(]*\d[\d\s()./‐‑–-]*", phone.replace("(0)", ""))
    number = ""
    # A stroke follows an area code in some countries, and parts two numbers in others.
    for part in written[0].split("/") if written else ():
        if len(number.lstrip("+")) < WHOLE_NUMBER_DIGITS:
            number += re.sub(r"[^\d+]", "", part)
    return number


def _message(order: PurchaseOrder) -> dict[str, str]:
    text, number = order_text(order), _dialled(order.supplier.phone)
    if not number:
        return {"text": text}
    # WhatsApp would read a local number as another country's, so without a country code it asks whom to write to.
    international, body = number[1:] if number.startswith("+") else "", quote(text, safe="")
    return {"text": text, "sms": f"sms:{number}?&body={body}", "whatsapp": f"https://wa.me/{international}?text={body}"}
