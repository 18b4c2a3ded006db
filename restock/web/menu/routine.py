"""How a prep is made. It is part of the prep's editor."""

from typing import Self

from django import forms

from planning.catalogue.models import Ingredient, PrepRoutine
from planning.ledger.services.prep_routines import ROUTINE_FIELDS
from restock.web.forms import typed_numbers


class RoutineForm(forms.ModelForm[PrepRoutine]):
    prefix = "routine"

    class Meta:
        model = PrepRoutine
        formfield_callback = typed_numbers
        fields = ROUTINE_FIELDS
        labels = {"assumed_made": "Assume that it was made, if nobody records it"}
        help_texts = {
            "lead_days": "0 if it is ready the same day, and 1 for overnight. It keeps from the day that it is ready.",
            "assumed_made": "Instead of going below zero, its stock gets an estimated batch, which uses ingredients.",
        }
        widgets = {"station": forms.TextInput({"list": "stations"}), "method": forms.Textarea({"rows": 5})}

    @classmethod
    def beside(cls, editor: forms.BaseForm, prep: Ingredient) -> Self:
        """A request that does not mention the routine leaves it as it is."""
        is_sent = editor.is_bound and f"{cls.prefix}-step" in editor.data
        routine = PrepRoutine.of(prep) if prep.pk else PrepRoutine()
        # A stored 0.50 would not be taken for the choice 0.5.
        return cls(editor.data if is_sent else None, instance=routine, initial={"step": routine.step.normalize()})

    @property
    def stations(self) -> list[str]:
        return sorted(set(PrepRoutine.objects.exclude(station="").values_list("station", flat=True)))
