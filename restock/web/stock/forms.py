"""What the forms about stock share."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.errors import RefusedError
from planning.catalogue.models import Ingredient
from planning.catalogue.quantities import read_quantity
from restock.web.forms import KeyedForm
from restock.web.request import BranchRequest


class Quantity(forms.Field):
    """Typed in any of the ingredient's units, and cleaned to its own. Blank is None."""

    def __init__(self, ingredient: Ingredient, **options: Any) -> None:
        attributes = {"inputmode": "decimal", "autocomplete": "off", "placeholder": local.unit_word(ingredient.unit, 2)}
        super().__init__(**{"required": False, "widget": forms.TextInput(attributes), **options})
        self.ingredient = ingredient

    def to_python(self, value: str | None) -> Decimal | None:
        try:
            return read_quantity(value, self.ingredient) if value and value.strip() else None
        except RefusedError as error:
            raise forms.ValidationError(str(error)) from error


def posted_key(request: BranchRequest) -> str:
    """The idempotency key of a form that is only a button."""
    form = KeyedForm(request.POST)
    if not form.is_valid():
        raise RefusedError(_("Nothing was saved. Reload the page and try again."))
    return str(form.cleaned_data["key"])
