"""Column types that several apps share."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal, overload

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import DecimalValidator, MaxValueValidator, MinValueValidator
from django.db import models

from engine.snapshot import WEEKDAYS
from engine.values import LARGEST_MONEY as LARGEST_MONEY
from planning.branches.currency import MOST_PLACES, money_step, padded, places_kept

QUANTITY_STEP = Decimal("0.000001")
# With six decimal places this keeps within the 15 digits that SQLite stores exactly.
LARGEST = 10**8

if TYPE_CHECKING:
    _DecimalField = models.DecimalField[Any, Any | None]
else:
    _DecimalField = models.DecimalField


@overload
def quantity_field(*, null: Literal[True], **options: Any) -> "models.DecimalField[Any, Decimal | None]": ...
@overload
def quantity_field(**options: Any) -> "models.DecimalField[Any, Decimal]": ...
def quantity_field(**options: Any) -> "models.DecimalField[Any, Any]":
    """In the ingredient's own unit, or in portions. It is at least zero, unless `least` says otherwise."""
    limits = [MinValueValidator(options.pop("least", Decimal(0))), MaxValueValidator(LARGEST)]
    return models.DecimalField(max_digits=15, decimal_places=6, validators=limits, **options)


@overload
def money_field(*, null: Literal[True], **options: Any) -> "models.DecimalField[Any, Decimal | None]": ...
@overload
def money_field(**options: Any) -> "models.DecimalField[Any, Decimal]": ...
def money_field(**options: Any) -> "models.DecimalField[Any, Any]":
    limits = [MinValueValidator(0), MaxValueValidator(LARGEST_MONEY)]
    return MoneyField(max_digits=15, decimal_places=MOST_PLACES, validators=limits, **options)


@overload
def percent_field(label: str, *, null: Literal[True], **options: Any) -> "models.DecimalField[Any, Decimal | None]": ...
@overload
def percent_field(label: str, **options: Any) -> "models.DecimalField[Any, Decimal]": ...
def percent_field(label: str, **options: Any) -> "models.DecimalField[Any, Any]":
    """A rate of tax. Some have three decimal places, such as New York's 8.875."""
    limits = [MinValueValidator(0), MaxValueValidator(100)]
    return models.DecimalField(label, max_digits=6, decimal_places=3, blank=True, validators=limits, **options)


def to_quantity(value: Decimal) -> Decimal:
    return value.quantize(QUANTITY_STEP, ROUND_HALF_UP)


def to_money(value: Decimal) -> Decimal:
    """To the currency's smallest unit."""
    return value.quantize(money_step(), ROUND_HALF_UP)


def choices_of(members: type[StrEnum]) -> list[tuple[str, str]]:
    return [(member.value, member.name.replace("_", " ").capitalize()) for member in members]


class MoneyField(_DecimalField):
    """The column has room for any currency. An amount is read with the places of the one in use."""

    def from_db_value(self, value: Decimal | None, *_: object) -> Decimal | None:
        # SQLite adds in floats, so a sum can have noise beyond the column's places.
        return None if value is None else padded(round(Decimal(value), MOST_PLACES))

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        value = super().pre_save(model_instance, add)
        if not isinstance(value, Decimal):
            return value
        return value.quantize(Decimal(1).scaleb(-places_kept()), ROUND_HALF_UP)

    def run_validators(self, value: Decimal | None) -> None:
        if value is not None:
            DecimalValidator(None, places_kept())(value)
        super().run_validators(value)


class WeekdaysField(models.JSONField):
    """A list such as ["mon", "thu"], shown as seven tick boxes."""

    def validate(self, value: Sequence[str], model_instance: models.Model | None) -> None:
        super().validate(value, model_instance)
        if not isinstance(value, list) or any(day not in WEEKDAYS for day in value):
            raise ValidationError(f"Name days of the week: {', '.join(WEEKDAYS)}.")

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field:
        return forms.MultipleChoiceField(
            choices=[(day, day.capitalize()) for day in WEEKDAYS],
            widget=forms.CheckboxSelectMultiple,
            required=not self.blank,
            label=str(self.verbose_name).capitalize(),
            help_text=self.help_text,
        )
