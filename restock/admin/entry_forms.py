"""The forms on which staff enter facts. A row left blank is left out, which is never the same as zero."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, ClassVar, Generic, TypeVar

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from planning.branches.errors import RefusedError
from planning.branches.fields import LARGEST
from planning.branches.models import DAY, Branch, User
from planning.catalogue.models import Dish, Ingredient, Shelf
from planning.catalogue.recipes import RecipeBook
from planning.counting.usual import count_doubts, movement_doubts
from planning.ledger.journal import Item
from planning.ledger.services.sales import record_closed_day, record_closing_sheet, record_sales_so_far, record_sold_out
from planning.ledger.services.stock import record_correction, record_count, record_waste
from planning.ledger.usual_sales import sales_doubts
from restock.web.forms import DayField, FigureField, KeyedForm

Row = TypeVar("Row", Ingredient, Dish)


class EntryForm(KeyedForm):
    title: ClassVar[StrOrPromise]
    advice: ClassVar[StrOrPromise]
    leading: ClassVar[tuple[str, ...]] = ()
    """The fields shown above the rows."""
    trailing: ClassVar[tuple[str, ...]] = ("note",)

    note = forms.CharField(label=_("Note"), required=False, max_length=500)

    def __init__(self, data: Any, *, actor: User, branch: Branch, **options: Any) -> None:
        super().__init__(data, **options)
        self.actor, self.branch = actor, branch
        self.prepare()

    def prepare(self) -> None:
        """Add the fields and defaults that depend on the branch."""

    def record(self) -> None:
        raise NotImplementedError

    def doubtful_figures(self) -> list[str]:
        """What is to be confirmed before it is recorded."""
        return []

    def above(self) -> list[forms.BoundField]:
        return [self[name] for name in self.leading]

    def below(self) -> list[forms.BoundField]:
        return [self[name] for name in self.trailing]

    def _common(self) -> dict[str, Any]:
        return {"actor": self.actor, "branch": self.branch, **{n: self.cleaned_data[n] for n in ("key", "note")}}


class Figures(EntryForm, Generic[Row]):
    least: ClassVar[int] = 0
    subjects: list[Row]

    def add_rows(self, subjects: list[Row]) -> None:
        self.subjects = subjects
        for subject in subjects:
            self.fields[f"figure_{subject.pk}"] = FigureField(str(subject), least=self.least, required=False)

    def figures(self) -> dict[Row, Decimal]:
        entered = {subject: self.cleaned_data[f"figure_{subject.pk}"] for subject in self.subjects}
        return {subject: figure for subject, figure in entered.items() if figure is not None}


class StockEntry(Figures[Ingredient]):
    trailing = ("at", "note")

    at = forms.DateTimeField(
        label="When",
        required=False,
        help_text="Leave it empty if it is just now.",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )

    def prepare(self) -> None:
        """In the order in which one walks the shelves."""
        shelves = Shelf.objects.filter(area__branch=self.branch).order_by("area__name", "position")
        places = list(shelves.values_list("ingredient", flat=True))
        book = RecipeBook.load()
        held = [item for item in Ingredient.objects.all() if book.is_kept_in_stock(item)]
        self.add_rows(sorted(held, key=lambda item: places.index(item.pk) if item.pk in places else len(places)))

    def rows(self) -> Iterator[dict[str, object]]:
        return ({"field": self[f"figure_{item.pk}"], "unit": item.unit} for item in self.subjects)

    def doubtful_figures(self) -> list[str]:
        return movement_doubts(self.branch, self._entered()["items"])

    def _entered(self) -> dict[str, Any]:
        items = [Item(ingredient, figure) for ingredient, figure in self.figures().items()]
        return {**self._common(), "items": items, "at": self.cleaned_data["at"]}


class CountEntry(StockEntry):
    title = "Count"
    advice = "Enter all that you hold of each. Leave blank what you did not count, and enter 0 if there is none."

    def doubtful_figures(self) -> list[str]:
        return count_doubts(self.branch, self._entered()["items"])

    def record(self) -> None:
        record_count(**self._entered())


class WasteEntry(StockEntry):
    title = "Waste"
    advice = "Enter what was thrown away, and leave the rest blank."

    def record(self) -> None:
        record_waste(**self._entered())


class CorrectionEntry(StockEntry):
    title = "Correction"
    advice = "Enter the difference: 2 adds two to the books, and -2 takes two away. If you know the total, count it."
    least = -LARGEST

    note = forms.CharField(label="Why", max_length=500)

    def record(self) -> None:
        record_correction(**self._entered())


class SalesEntry(Figures[Dish]):
    title = _("Sales")
    advice = _(
        "Enter the portions sold since the day began. A new figure replaces an earlier one, and a blank keeps it."
    )
    leading = ("day", "stage")

    day = DayField(label=_("Business day"))
    stage = forms.ChoiceField(
        label=_("These are"),
        choices=[("closing", _("Closing figures")), ("so_far", _("Sales so far"))],
        widget=forms.RadioSelect,
    )

    def prepare(self) -> None:
        now, today = self.branch.now(), self.branch.today()
        opens, closes = self.branch.service(today)
        self.fields["day"].initial = today if now > opens else today - DAY
        self.fields["stage"].initial = "so_far" if opens < now < closes and "day" not in self.initial else "closing"
        self.add_rows(sorted(Dish.objects.filter(active=True), key=lambda dish: dish.sort_key))
        for dish in self.subjects:
            self.fields[f"sold_out_{dish.pk}"] = forms.BooleanField(required=False)

    def rows(self) -> Iterator[dict[str, object]]:
        return ({"field": self[f"figure_{dish.pk}"], "tick": self[f"sold_out_{dish.pk}"]} for dish in self.subjects)

    def doubtful_figures(self) -> list[str]:
        return sales_doubts(self.branch, self.figures())

    def record(self) -> None:
        day, sold = self.cleaned_data["day"], self.figures()
        if sold_out := [dish for dish in self.subjects if self.cleaned_data[f"sold_out_{dish.pk}"]]:
            key = f"{self.cleaned_data['key']}/sold-out"
            record_sold_out(actor=self.actor, branch=self.branch, dishes=sold_out, day=day, key=key)
            if not sold:
                return
        if self.cleaned_data["stage"] == "closing":
            record_closing_sheet(**self._common(), day=day, portions=sold)
        elif day == self.branch.today():
            record_sales_so_far(**self._common(), portions=sold)
        else:
            raise RefusedError(_("Sales so far are for today only. For another day, choose closing figures."))


class ClosedDayEntry(EntryForm):
    title = "Closed day"
    advice = (
        "A day without service, past or to come. Nothing is bought for it, and the forecast learns nothing from it."
    )
    trailing = ("day", "note")

    day = DayField(label="Closed on")

    def record(self) -> None:
        record_closed_day(**self._common(), day=self.cleaned_data["day"])


# The form under the key `x` gets the route `admin:ledger_x_add`.
FORMS: dict[str, type[EntryForm]] = {
    "count": CountEntry,
    "sales": SalesEntry,
    "waste": WasteEntry,
    "correction": CorrectionEntry,
    "closed": ClosedDayEntry,
}
