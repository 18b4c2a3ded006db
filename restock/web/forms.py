"""What the site's forms share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from http import HTTPStatus
from typing import Any
from uuid import uuid4

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from planning.branches import local
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import LARGEST
from planning.branches.typed_numbers import doubt_about, which_of, with_a_point
from restock.web.request import BranchRequest

AS_TYPED = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}
YEARS = range(2000, 2100)


class TypedNumber(forms.DecimalField):
    """For a text box, since a number box drops a comma, or sends nothing at all for what it cannot read."""

    def to_python(self, value: Any) -> Any:
        """Some phones have only a comma for decimals, so 1,250 is in doubt wherever three places are allowed."""
        if not isinstance(value, str):
            return super().to_python(value)
        text, places = value.strip(), self.decimal_places
        if (places is None or places >= 3) and (doubt := doubt_about(text)):
            raise ValidationError(doubt)
        return super().to_python(with_a_point(text))


class FigureField(TypedNumber):
    def __init__(
        self,
        label: StrOrPromise,
        *,
        places: int = 6,
        least: int = 0,
        most: int = LARGEST,
        placeholder: StrOrPromise = "",
        **options: Any,
    ) -> None:
        # A phone's decimal keypad has no minus sign.
        keypad = "text" if least < 0 else "decimal"
        options["widget"] = forms.TextInput({"inputmode": keypad, "autocomplete": "off", "placeholder": placeholder})
        super().__init__(label=label, min_value=least, max_value=most, decimal_places=places, **options)

    def prepare_value(self, value: object) -> object:
        if not isinstance(value, Decimal):
            return value
        return local.with_own_marks(f"{value:.2f}") if self.decimal_places == 2 else local.figure(value)


class WholeNumber(forms.IntegerField):
    """Read as a `TypedNumber`, so that 1,5 is refused where a number box would send 15."""

    def __init__(self, *, placeholder: str = "", **options: Any) -> None:
        keypad = "text" if (options.get("min_value") or 0) < 0 else "numeric"
        box = forms.TextInput({"inputmode": keypad, "autocomplete": "off", "placeholder": placeholder})
        super().__init__(**{"widget": box, **options})

    def to_python(self, value: Any) -> int | None:
        if found := re.fullmatch(r"([1-9]\d{0,2})\.000", local.with_own_marks(str(value).strip())):
            raise ValidationError(which_of(f"{found[1]}000", found[1]))
        return super().to_python(TypedNumber(decimal_places=0, error_messages=self.error_messages).to_python(value))


def typed_numbers(column: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
    """A model form's `formfield_callback`."""
    if isinstance(column, models.IntegerField) and not column.choices:
        options["form_class"] = WholeNumber
    return column.formfield(**options)


def check_year(day: date) -> None:
    if day.year not in YEARS:
        raise ValidationError(_("Check the year: it reads %(year)s.") % {"year": day.year})


class DayField(forms.DateField):
    default_validators = [check_year]
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class KeyedForm(forms.Form):
    """Sending it twice records it once."""

    key = forms.CharField(widget=forms.HiddenInput, initial=lambda: uuid4().hex, max_length=64)


class OptionallyKeyedForm(forms.Form):
    """A script may send it without a key, and each sending is then a new one."""

    key = forms.CharField(widget=forms.HiddenInput, initial=lambda: uuid4().hex, max_length=64, required=False)

    def clean_key(self) -> str:
        return self.cleaned_data["key"] or uuid4().hex


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def all_valid(parts: Sequence[forms.Form]) -> bool:
    return not [part for part in parts if not part.is_valid()]


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """A service's refusal goes on the form, so that nothing typed is lost."""
    try:
        yield
    except RefusedError as error:
        form.add_error(None, ValidationError(str(error), code="conflict" if isinstance(error, ConflictError) else None))


def form_page(request: BranchRequest, template: str, form: forms.BaseForm, **context: object) -> HttpResponse:
    """A form that was sent is shown again only when it was not saved."""
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.is_bound else HTTPStatus.OK
    if form.has_error(NON_FIELD_ERRORS, "conflict"):
        status = HTTPStatus.CONFLICT
    return render(request, template, {"form": form, **context}, status=status)
