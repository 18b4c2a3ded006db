"""Starting from invoices: add some, then check what each supplier's would put in the catalogue."""

from uuid import uuid4

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.wording import some_of
from planning.catalogue.models import Ingredient, Supplier
from planning.invoices.models import OLD, Origin, State
from planning.invoices.proposing.piles import piles_of, unused_drafts, why_unusable
from planning.invoices.proposing.products import Proposal
from planning.invoices.proposing.services import NoShelfLifeError, ProductError, import_invoices, undo_invoice_import
from planning.invoices.reading.limits import MOST_BYTES
from planning.invoices.services.intake import File, add_document
from restock.web.doubts import save_if_confirmed
from restock.web.first_invoices.forms import ProductForm, SupplierForm, edition_of
from restock.web.forms import all_valid, form_page, posted, refusals_on
from restock.web.invoices.adding import MOST_AT_ONCE
from restock.web.request import BranchRequest

IMPORTS_SHOWN = 10


@require_safe
def show(request: BranchRequest) -> HttpResponse:
    require(request.user, branch := request.branch, Right.MANAGE)
    # Counted first, so that an invoice that is read in between is shown twice and not missed.
    reading = unused_drafts(branch).filter(state=State.READING).count()
    piles = piles_of(branch)
    context = {
        "reading": reading,
        "most": MOST_AT_ONCE,
        "piles": [pile for pile in piles if pile.usable],
        "unusable": [(draft, why_unusable(draft)) for pile in piles if not pile.usable for draft in pile.drafts],
        "imports": branch.invoice_imports.filter(undone_at=None).select_related("supplier")[:IMPORTS_SHOWN],
    }
    return render(request, "first_invoices/piles.html" if request.htmx else "first_invoices/start.html", context)


@require_POST
def upload(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    if not 0 < len(uploads := request.FILES.getlist("files")) <= MOST_AT_ONCE:
        raise RefusedError(f"Choose from 1 to {MOST_AT_ONCE} files.")
    for each in uploads:
        file = File(each.name or "", each.read(MOST_BYTES + 1))
        try:
            key = OLD + uuid4().hex
            draft = add_document(
                actor=request.user, branch=request.branch, files=[file], origin=Origin.UPLOAD, key=key
            ).draft
        except RefusedError as error:
            messages.error(request, f"Not added. {error}")
        else:
            if draft not in unused_drafts(request.branch):
                messages.info(request, f"{draft} has been used already.")
    return redirect("first-invoices")


def check(request: BranchRequest, pk: int) -> HttpResponse:
    """`pk` is any invoice of the pile."""
    require(request.user, branch := request.branch, Right.MANAGE)
    draft = get_object_or_404(branch.invoice_drafts, pk=pk)
    if not (pile := next((pile for pile in piles_of(branch) if draft in pile.drafts), None)):
        messages.info(request, f"{draft} is not waiting to be used.")
        return redirect("first-invoices")
    proposal, data = Proposal(pile), posted(request)
    if data and data.get("seen") != edition_of(proposal):
        messages.warning(request, "Nothing was saved: an invoice was added or changed just now. Check this again.")
        return redirect("first-invoices-check", pk)
    form, rows = SupplierForm(proposal, data), [ProductForm(product, data) for product in proposal.products]
    if all_valid([form, *rows]) and _save(request, proposal, form, rows):
        return redirect("first-invoices")
    context = {
        "proposal": proposal,
        "asked": [row for row in rows if row.has_question and not row.product.is_charge],
        "clear": [row for row in rows if not row.has_question and not row.product.is_charge],
        "charges": [row for row in rows if row.product.is_charge],
        "unknown": [row.product.name for row in rows if row.is_new and row.is_ticked and not row.keeps],
        "has_errors": any(part.errors for part in (form, *rows)),
        "items": Ingredient.objects.filter(active=True).values_list("name", flat=True),
        "suppliers": Supplier.objects.values_list("name", flat=True),
    }
    return form_page(request, "first_invoices/check.html", form, **context)


def _save(request: BranchRequest, proposal: Proposal, form: SupplierForm, rows: list[ProductForm]) -> bool:
    given, drafts = form.cleaned_data, proposal.pile.drafts
    doubts = [f"{draft}: {doubt}" for draft in proposal.pile.usable for doubt in draft.doubts]

    def save() -> None:
        imported = import_invoices(
            actor=request.user,
            proposal=proposal,
            supplier_name=given["name"],
            terms=form.terms,
            products=[row.checked(given["keeps_days"]) for row in rows if row.is_ticked],
            to_book=[draft for draft in drafts if draft.pk in given["to_book"]],
        )
        doubts.extend(imported.doubts)

    with refusals_on(form):
        try:
            if save_if_confirmed(form, save, request.branch.currency, doubts):
                messages.success(request, f"{given['name']} is saved. Your stock and what you owe have not changed.")
                return True
        except NoShelfLifeError as error:
            form.add_error("keeps_days", str(error))
        except ProductError as error:
            next(row for row in rows if row.product.key == error.product.key).add_error(None, str(error))
    return False


@require_POST
def undo(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    record = get_object_or_404(request.branch.invoice_imports, pk=pk)
    kept = undo_invoice_import(actor=request.user, record=record)
    left = f" These have been changed or used since, so they stay: {some_of(kept)}." if kept else ""
    messages.success(request, f"What came from the invoices of {record.supplier} is undone.{left}")
    return redirect("first-invoices")


urlpatterns = [
    path("start/invoices/", show, name="first-invoices"),
    path("start/invoices/add/", upload, name="first-invoices-add"),
    path("start/invoices/<int:pk>/", check, name="first-invoices-check"),
    path("start/invoices/saved/<int:pk>/undo/", undo, name="first-invoices-undo"),
]
