"""What accounts, taxes and suppliers are called in Xero or QuickBooks Online."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict

from planning.books.exports.bills import tax_keys, tax_label
from planning.books.figures import COSTS
from planning.books.models import Accounts, DateOrder, Package
from planning.books.services.exporting import set_accounts
from planning.branches.access import Right, require
from planning.catalogue.models import Supplier
from restock.web.books.months import ChosenMonth
from restock.web.forms import DayField, WholeNumber, form_page, posted, refusals_on
from restock.web.request import BranchRequest

LONGEST_NAME = 200
PLAIN = ("date_order", "days_to_pay", "first_day", "tracking", "location")


class AccountsForm(forms.Form):
    date_order = forms.ChoiceField(
        label="Dates are written",
        choices=DateOrder.choices,
        widget=forms.RadioSelect,
        help_text="As the package has them.",
    )
    days_to_pay = WholeNumber(
        label="Days to pay", min_value=0, max_value=365, help_text="For an invoice that gives no due date."
    )
    first_day = DayField(
        label="Leave out bills dated before", required=False, help_text="If earlier ones are in your accounts already."
    )
    tracking = forms.CharField(
        label="Tracking category", max_length=100, required=False, help_text="If Xero tracks your branches."
    )
    location = forms.CharField(label="This branch is called", max_length=100, required=False)

    def __init__(self, data: QueryDict | None, accounts: Accounts) -> None:
        super().__init__(data, initial={name: getattr(accounts, name) for name in PLAIN})
        if accounts.package != Package.XERO:
            del self.fields["tracking"]
            self.fields["location"].help_text = "Its location, if QuickBooks tracks them."
        self._names: dict[str, dict[str, str]] = {
            "codes": {heading.value: heading.label for heading in COSTS},
            "tax_names": {key: tax_label(key) for key in (*tax_keys(accounts.branch), *accounts.tax_names)},
            "supplier_names": {str(pk): name for pk, name in Supplier.objects.values_list("pk", "name")},
        }
        for group, labels in self._names.items():
            for key, label in labels.items():
                field = forms.CharField(label=label, max_length=LONGEST_NAME, required=False, label_suffix="")
                self.fields[f"{group}-{key}"], self.initial[f"{group}-{key}"] = field, getattr(accounts, group).get(key)

    def groups(self) -> dict[str, list[forms.BoundField]]:
        named = {group: [self[f"{group}-{key}"] for key in labels] for group, labels in self._names.items()}
        return named | {"plain": [self[name] for name in PLAIN if name in self.fields]}

    def values(self) -> dict[str, Any]:
        typed = self.cleaned_data
        named = {
            group: {key: name for key in labels if (name := typed[f"{group}-{key}"])}
            for group, labels in self._names.items()
        }
        return named | {name: typed[name] for name in PLAIN if name in typed}


def edit(request: BranchRequest, package: str) -> HttpResponse:
    require(request.user, branch := request.branch, Right.OWN)
    if package not in Package.values:
        raise Http404
    accounts = branch.accounts.filter(package=package).first() or Accounts(branch=branch, package=package)
    chosen, form = ChosenMonth(request), AccountsForm(posted(request), accounts)
    if form.is_valid():
        with refusals_on(form):
            set_accounts(actor=request.user, branch=branch, package=Package(package), **form.values())
            messages.success(request, "Saved. Files that are already made stay as they are.")
            return chosen.back_to("books-exports")
    return form_page(request, "books/accounts.html", form, chosen=chosen, package=Package(package))
