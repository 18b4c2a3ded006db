"""Uploading a file, the templates, and past imports."""

from http import HTTPStatus

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from planning.branches.access import Right, require
from planning.imports.reading import limits
from planning.imports.reading.kinds import KINDS, WORKBOOK
from planning.imports.services.files import File
from planning.imports.services.uploads import upload_file
from planning.imports.till.queue import waiting_names
from restock.web.forms import KeyedForm
from restock.web.request import BranchRequest

IMPORTS_A_PAGE = 12


class UploadForm(KeyedForm):
    kind = forms.ChoiceField(
        label="What is in it?",
        choices=[
            ("", "Choose…"),
            *((name, name.capitalize()) for name in KINDS),
            (WORKBOOK, "A workbook with several of these"),
        ],
    )
    file = forms.FileField(
        help_text=f"CSV or Excel, just as it was saved. Up to {limits.MOST_BYTES // limits.MEGABYTE} MB.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"}),
    )

    def clean_file(self) -> "UploadedFile[bytes]":
        file: UploadedFile[bytes] = self.cleaned_data["file"]
        if (file.size or 0) > limits.MOST_BYTES:
            raise forms.ValidationError(limits.TOO_LARGE)
        return file


@require_http_methods(["GET", "POST"])
def show(request: BranchRequest) -> HttpResponse:
    branch = request.branch
    require(request.user, branch, Right.MANAGE)
    if request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
        if form.is_valid():
            kind, sent, key = (form.cleaned_data[name] for name in ("kind", "file", "key"))
            job = upload_file(actor=request.user, branch=branch, file=File(kind, sent.name, sent.read()), key=key)
            return redirect("import", job.pk)
    else:
        # Sales are the one file that comes every day, once the first has.
        usual = "sales" if branch.till_days.exists() else ""
        form = UploadForm(initial={"kind": request.GET.get("kind", usual)})
    waiting = waiting_names(branch)
    context = {
        "form": form,
        "kinds": KINDS.values(),
        "imports": Paginator(branch.imports.defer("trail"), IMPORTS_A_PAGE).get_page(request.GET.get("page")),
        "waiting": len(waiting),
        "percent": sum(entry.percent for entry in waiting if not entry.name.is_modifier),
        "has_names": branch.till_names.exists(),
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    return render(request, "imports/overview.html", context, status=status)


@require_GET
def template(request: BranchRequest, kind: str) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    headers = {"Content-Disposition": f'attachment; filename="{kind}.csv"'}
    return HttpResponse(KINDS[kind].template, "text/csv; charset=utf-8", headers=headers)
