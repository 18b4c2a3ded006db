"""What is asked about a delivery as a whole."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from planning.branches import local
from planning.branches.fields import to_money
from planning.branches.models import Branch
from planning.catalogue.models import Ingredient
from planning.ledger.books import Count
from planning.orders.models import PurchaseOrder
from restock.web.forms import KeyedForm, check_year
from restock.web.money_boxes import MoneyFigure
from restock.web.orders.forms import OrderForm

NO = "no"
JUST_BEFORE = timedelta(seconds=1)


class DeliveryForm(KeyedForm):
    invoice = forms.CharField(label=gettext_lazy("Invoice number"), required=False, max_length=60)
    fees = MoneyFigure(gettext_lazy("Delivery fees"), required=False, placeholder=pgettext_lazy("fees", "none"))
    at = forms.DateTimeField(
        label=gettext_lazy("When it arrived"),
        required=False,
        help_text=gettext_lazy("Leave it empty if that is now. It matters if you have counted since."),
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        validators=[check_year],
    )
    note = forms.CharField(label=gettext_lazy("Note"), required=False, max_length=500)
    # Yes carries its moment, since the count's surplus has gone by the time that a second tap arrives.
    counted = forms.CharField(required=False, widget=forms.RadioSelect)
    is_asking = False

    def ask_about(self, branch: Branch, counts: Sequence[tuple[Ingredient, Count]]) -> None:
        """`counts` are those that may hold the delivery, earliest first."""
        if not counts:
            return
        field, at = self.fields["counted"], counts[0][1].at
        when = branch.local(at)
        if when.date() == branch.calendar_day():
            field.label = _("Was this already in the %(time)s count?") % {"time": f"{when:%H:%M}"}
        else:
            terms = {"time": f"{when:%H:%M}", "day": local.short_day(when)}
            field.label = _("Was this already in the %(time)s count on %(day)s?") % terms
        found = local.some_of(
            _("%(quantity)s more %(item)s")
            % {"quantity": local.whole_amount(count.variance or 0, item.unit), "item": item}
            for item, count in counts
        )
        field.help_text = _("Counting found %(surplus)s than the books held.") % {"surplus": found}
        field.widget.choices = [
            ((at - JUST_BEFORE).isoformat(), _("Yes, it was counted")),
            (NO, _("No, it came after")),
        ]
        self.is_asking = True

    def clean_counted(self) -> datetime | None:
        """When it came, going by the answer and by what was typed for that. None is now."""
        answer, typed = self.cleaned_data["counted"], self.cleaned_data.get("at")
        if self.is_asking and not answer and not typed:
            raise forms.ValidationError(_("Say which, so that it is not added to stock twice."))
        if answer in ("", NO):
            return typed
        before: datetime = forms.DateTimeField(validators=[check_year]).clean(answer)
        if typed and typed > before:
            raise forms.ValidationError(
                _("If it was in the count, it arrived before it. Check when it arrived, below.")
            )
        return typed or before


class OrderDeliveryForm(DeliveryForm, OrderForm):
    def __init__(self, data: QueryDict | None, order: PurchaseOrder) -> None:
        super().__init__(data, order)
        self.fields["fees"].widget.attrs["placeholder"] = f"{to_money(order.unpaid_fees):f}".replace(
            ".", local.decimal_mark()
        )
