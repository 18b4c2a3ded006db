"""How tax applies at this branch."""

from django import forms
from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect

from planning.branches.access import Right, require
from planning.branches.models import Branch
from planning.branches.services import edit_branch
from planning.branches.tax import TAX_SETTINGS
from restock.web.forms import FigureField, form_page, posted, refusals_on
from restock.web.request import BranchRequest


class TaxForm(forms.ModelForm[Branch]):
    sales_tax_percent = FigureField(
        "Tax in menu prices, %",
        places=3,
        most=100,
        required=False,
        help_text="The usual rate, such as 20. A dish can have its own, on its page under Menu.",
    )

    class Meta:
        model = Branch
        fields = TAX_SETTINGS

    def _post_clean(self) -> None:
        """A rate that could not be read is not also said to be missing."""
        if not self.errors:
            super()._post_clean()  # type: ignore[misc]


def edit(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.OWN)
    form = TaxForm(posted(request), instance=Branch.objects.get(pk=request.branch.pk))
    if form.is_valid():
        with refusals_on(form):
            edit_branch(actor=request.user, branch=request.branch, **model_to_dict(form.instance, TAX_SETTINGS))
            messages.success(request, "Saved. Closed months keep the settings that they were closed with.")
            return redirect("books")
    return form_page(request, "books/tax.html", form)
