"""Bills for the accounts package: what is waiting, and what has gone."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from planning.books.exports.bills import Waiting
from planning.books.models import Package
from planning.books.services.exporting import export_bills, take_back_export
from planning.branches.access import Right, require
from planning.reports.table import total
from restock.web.books.months import ChosenMonth
from restock.web.correcting import reason_to_take_back
from restock.web.forms import KeyedForm, form_page, posted, refusals_on
from restock.web.reports.files import attachment
from restock.web.request import BranchRequest

LISTED = 12


class ExportForm(KeyedForm):
    package = forms.ChoiceField(choices=Package.choices)


def overview(request: BranchRequest) -> HttpResponse:
    """Posting makes an export."""
    branch, chosen, form = request.branch, ChosenMonth(request), ExportForm(posted(request))
    if form.is_bound:
        require(request.user, branch, Right.MANAGE)
    if form.is_valid():
        with refusals_on(form):
            package, key = Package(form.cleaned_data["package"]), form.cleaned_data["key"]
            export = export_bills(actor=request.user, branch=branch, package=package, until=chosen.month.last, key=key)
            messages.success(request, f"{export} is made. Download its files below.")
            return chosen.back_to("books-exports")
    waiting = {accounts: Waiting(accounts, chosen.month.last) for accounts in branch.accounts.order_by("-package")}
    exports = branch.exports.select_related("actor", "reversal").order_by("-number")
    context = {
        "waiting": [(accounts, own, total(bill.total for bill in own.bills)) for accounts, own in waiting.items()],
        "unused": [package for package in Package if all(accounts.package != package for accounts in waiting)],
        "exports": exports.annotate(sent=Count("bills", filter=Q(bills__is_void=False)))[
            : None if "all" in request.GET else LISTED
        ],
        "has_more": "all" not in request.GET and exports.count() > LISTED,
        "key": ExportForm()["key"].value(),
    }
    return form_page(request, "books/exports.html", form, chosen=chosen, **context)


@require_safe
def download(request: BranchRequest, number: int, place: int) -> HttpResponse:
    """With no byte order mark, which an importer may take for part of the first heading."""
    files = get_object_or_404(request.branch.exports, number=number).files_json
    if not 1 <= place <= len(files):
        raise Http404
    return attachment(files[place - 1]["name"], files[place - 1]["text"])


@require_POST
def take_back(request: BranchRequest, number: int) -> HttpResponse:
    export = get_object_or_404(request.branch.exports, number=number)
    take_back_export(actor=request.user, export=export, reason=reason_to_take_back(request) or "")
    messages.success(request, f"{export} is taken back. Its bills will be in the next one.")
    return ChosenMonth(request).back_to("books-exports")
