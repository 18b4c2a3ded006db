"""Column types that several apps share."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from typing import Any, Literal, overload

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from engine.snapshot import WEEKDAYS

QUANTITY_STEP = Decimal("0.000001")
MONEY_STEP = Decimal("0.01")
# With six decimal places this keeps within the 15 digits that SQLite stores exactly.
LARGEST = 10**8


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
    limits = [MinValueValidator(0), MaxValueValidator(10**9)]
    return models.DecimalField(max_digits=14, decimal_places=2, validators=limits, **options)


def to_quantity(value: Decimal) -> Decimal:
    return value.quantize(QUANTITY_STEP, ROUND_HALF_UP)


def to_money(value: Decimal) -> Decimal:
    return value.quantize(MONEY_STEP, ROUND_HALF_UP)


def choices_of(members: type[StrEnum]) -> list[tuple[str, str]]:
    return [(member.value, member.name.replace("_", " ").capitalize()) for member in members]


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
