"""A form about one order."""

from django import forms
from django.http import QueryDict

from planning.orders.models import PurchaseOrder


class OrderForm(forms.Form):
    """It conflicts if the order has moved on since it was opened, until the user ticks that they have seen how."""

    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, order: PurchaseOrder) -> None:
        super().__init__(data, initial={"seen": order.stamp})
        self.order = order

    @property
    def stamp(self) -> str:
        return str(self.data.get("seen_since") or self.data.get("seen"))

    @property
    def is_overtaken(self) -> bool:
        return self.is_bound and self.stamp != self.order.stamp
