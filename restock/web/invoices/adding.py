"""Photographing an invoice, uploading many, adding a page to one, and starting one by hand."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.models import Branch
from planning.catalogue.models import Supplier
from planning.invoices.models import Origin
from planning.invoices.reading.limits import MOST_BYTES
from planning.invoices.services.intake import MOST_FILES, File, add_document, add_pages, start_typing
from restock.web.forms import OptionallyKeyedForm
from restock.web.request import BranchRequest

MOST_AT_ONCE = 50
MOST_REFUSALS_SHOWN = 5


class AddingForm(forms.Form):
    camera = forms.BooleanField(required=False)
    together = forms.BooleanField(required=False)
    supplier = forms.ModelChoiceField(Supplier.objects.all(), required=False)

    def __init__(self, request: BranchRequest) -> None:
        super().__init__(request.POST)
        branch: Branch = request.branch
        for name, rows in (("order", branch.orders), ("receipt", branch.receipts), ("draft", branch.invoice_drafts)):
            self.fields[name] = forms.ModelChoiceField(rows.all(), required=False)


@require_POST
def add(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    form, uploads = AddingForm(request), request.FILES.getlist("files")
    if not form.is_valid():
        raise RefusedError(_("That order or invoice is not at this branch. Go back, and reload the page."))
    if not 0 < len(uploads) <= MOST_AT_ONCE:
        raise RefusedError(_("Choose from 1 to %(most)s files.") % {"most": MOST_AT_ONCE})
    said = form.cleaned_data
    if draft := said["draft"]:
        add_pages(actor=request.user, draft=draft, files=_read(uploads))
        return redirect("invoice", draft.pk)
    terms = {name: said[name] for name in ("supplier", "order", "receipt")}
    origin, added, refused = Origin.CAMERA if said["camera"] else Origin.UPLOAD, [], []
    for group in [uploads] if said["camera"] or said["together"] else [[upload] for upload in uploads]:
        try:
            new: dict[str, Any] = {"files": _read(group), "origin": origin, "key": uuid4().hex}
            added.append(add_document(actor=request.user, branch=request.branch, **new, **terms))
        except RefusedError as error:
            refused.append(str(error))
    if refused and not added:
        raise RefusedError(" ".join(refused[:MOST_REFUSALS_SHOWN]))
    for cause in refused[:MOST_REFUSALS_SHOWN]:
        messages.error(request, _("Not added. %(cause)s") % {"cause": cause})
    if len(added) == 1 and not refused:
        if not added[0].is_new:
            messages.info(request, _("That file was here already. This is it."))
        return redirect("invoice", added[0].draft.pk)
    fresh = sum(each.is_new for each in added)
    counts = [
        (fresh, ngettext("%(count)s added", "%(count)s added", fresh)),
        (old := len(added) - fresh, ngettext("%(count)s here already", "%(count)s here already", old)),
        (len(refused), ngettext("%(count)s refused", "%(count)s refused", len(refused))),
    ]
    messages.success(request, ", ".join(words % {"count": count} for count, words in counts if count) + ".")
    return redirect("invoices")


def _read(uploads: Sequence["UploadedFile[Any]"]) -> list[File]:
    """One byte past the limit is enough to have a file refused, and one file past it to have them all refused."""
    return [File(upload.name or "", upload.read(MOST_BYTES + 1)) for upload in uploads[: MOST_FILES + 1]]


@require_POST
def type_one(request: BranchRequest) -> HttpResponse:
    form = OptionallyKeyedForm(request.POST)
    key = form.cleaned_data["key"] if form.is_valid() else uuid4().hex
    return redirect("invoice-edit", start_typing(actor=request.user, branch=request.branch, key=key).pk)
