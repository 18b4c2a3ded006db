"""Boxes for money, which take the places of the currency in use."""

import re
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import DecimalValidator
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django_stubs_ext import StrOrPromise

from planning.branches import local
from planning.branches.currency import MOST_PLACES, money_places, padded
from planning.branches.fields import LARGEST_MONEY
from planning.imports.reading.numbers import MONEY
from restock.web.forms import FigureField, TypedNumber

THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(?:[. ]\d{3})+|(?:,\d{3})+)")


class TypedMoney(TypedNumber):
    def to_python(self, value: Any) -> Any:
        """In a currency without decimals, 400.000 can only be four hundred thousand."""
        text, places = "" if value is None else str(value).strip(), money_places()
        text = MONEY.sub(r"\1", text) or text
        if not places and THOUSANDS.fullmatch(text):
            text = re.sub(r"\D", "", text)
        amount = TypedNumber(decimal_places=places, error_messages=self.error_messages).to_python(text)
        if amount is None or not amount.is_finite():
            return amount
        if places:
            DecimalValidator(None, places)(amount)
            return amount
        if amount != (whole := amount.to_integral_value()):
            raise ValidationError(_("Enter a whole amount. This currency has no decimals."))
        return whole


class MoneyFigure(TypedMoney, FigureField):
    def __init__(self, label: StrOrPromise, **options: Any) -> None:
        super().__init__(label, places=MOST_PLACES, most=LARGEST_MONEY, **options)

    def prepare_value(self, value: object) -> object:
        return local.with_own_marks(f"{padded(value):f}") if isinstance(value, Decimal) else value


class Fee(MoneyFigure):
    """Left empty, there is none."""

    def __init__(self, label: str) -> None:
        super().__init__(label, required=False, placeholder=pgettext("fee", "none"))

    def clean(self, value: Any) -> Decimal:
        return super().clean(value) or Decimal(0)
