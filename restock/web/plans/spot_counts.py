"""The few counts that Today and the card ask for, typed in place."""

from decimal import Decimal
from http import HTTPStatus
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.local import recorded_amount, some_of
from planning.catalogue.models import Ingredient
from planning.catalogue.plausibility import count_doubt
from planning.catalogue.quantities import read_quantity
from planning.catalogue.units import MissingConversionError
from planning.counting.usual import usual_quantities
from planning.ledger.journal import Item
from planning.ledger.out_of_sight import out_of_sight
from planning.plans.selectors import newest_version
from planning.plans.services.real_use import record_spot_counts
from planning.plans.spot_counts import SpotCount, spot_counts
from planning.plans.status import BranchStatus
from restock.web.request import BranchRequest
from restock.web.stock.forms import posted_key


class SpotCountRow(NamedTuple):
    item: SpotCount
    text: str = ""
    fault: str = ""
    query: str = ""
    """Saving the same text again confirms it."""


def rows_of(branch_status: BranchStatus) -> list[SpotCountRow]:
    return [SpotCountRow(item) for item in spot_counts(branch_status)]


@require_POST
def save(request: BranchRequest) -> HttpResponse:
    branch, posted = request.branch, request.POST
    require(request.user, branch, Right.RECORD)
    shown = [item for item in Ingredient.objects.filter(active=True) if f"count-{item.pk}" in posted]
    shown.sort(key=lambda item: list(posted).index(f"count-{item.pk}"))
    asked = {item.pk: item for item in spot_counts(BranchStatus(branch))}
    usual, rows, items = usual_quantities(branch, [item.pk for item in shown]), [], []
    for item in shown:
        text = "0" if posted.get("none") == str(item.pk) else posted.get(f"count-{item.pk}", "").strip()
        row = SpotCountRow(asked.get(item.pk) or SpotCount(item.pk, str(item), item.unit, Decimal(0)), text)
        try:
            if text:
                items.append(Item(item, quantity := read_quantity(text, item)))
                if posted.get(f"sure-{item.pk}") != text:
                    left_out = own.doubt(item, quantity) if (own := out_of_sight(branch).get(item.pk)) else ""
                    row = row._replace(query=left_out or count_doubt(item, quantity, usual.get(item.pk)))
        except MissingConversionError as error:
            fault = _("ReStock does not know how much “%(typed)s” is. Type it in %(unit)s.")
            row = row._replace(fault=fault % {"typed": error.unit, "unit": item.unit})
        except RefusedError as error:
            row = row._replace(fault=str(error))
        rows.append(row)
    if not items or any(row.fault or row.query for row in rows):
        context = {"rows": rows, "count_key": posted_key(request), "is_blank": not any(row.text for row in rows)}
        return render(request, "plans/spot_counts/form.html", context, status=HTTPStatus.UNPROCESSABLE_ENTITY)
    version = newest_version(branch)
    record_spot_counts(actor=request.user, branch=branch, items=items, key=posted_key(request))
    counted = (f"{recorded_amount(item.quantity, item.ingredient.unit)} {item.ingredient!s}" for item in items)
    messages.success(request, _("Counted %(items)s. You can undo it under Stock.") % {"items": some_of(counted)})
    if Right.MANAGE not in request.rights:
        return HttpResponseClientRedirect(reverse("today"))
    return HttpResponseClientRedirect(f"{reverse('plan')}?since={version.number if version else 0}&follow=1")


urlpatterns = [path("plan/counts/", save, name="spot-counts")]
