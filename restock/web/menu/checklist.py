"""The steps from an empty restaurant to its first sent order, each with the one thing to do next."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from planning.branches.models import Branch
from planning.branches.wording import some_of
from planning.imports.reading.findings import counted
from planning.invoices.proposing.piles import unused_drafts
from planning.plans.checklist import Readiness
from restock.web.request import BranchRequest


@dataclass(frozen=True)
class ChecklistStep:
    title: str
    done: bool
    news: str
    action: str
    url: str
    gap: str = ""
    """What is still missing, though the order can go ahead without it."""
    by_hand: str = ""
    """Where to type it in, when the action is an import."""
    by_file: str = ""
    """Where to import it, when the action is typing."""
    optional: bool = False
    by_invoices: bool = False
    """Invoices can do this step, and those up to the prices with it."""


class Checklist:
    def __init__(self, branch: Branch) -> None:
        self.state = Readiness(branch)

    @cached_property
    def steps(self) -> list[ChecklistStep]:
        parts = (self._suppliers, self._items, self._offers, self._ways, self._count, self._recipes, self._approve)
        return [step() for step in (*parts, self._send)]

    @property
    def needed(self) -> list[ChecklistStep]:
        return [step for step in self.steps if not step.optional]

    @property
    def done(self) -> int:
        return sum(step.done for step in self.needed)

    @property
    def next(self) -> ChecklistStep | None:
        return next((step for step in self.needed if not step.done), None)

    @cached_property
    def unused_invoices(self) -> int:
        return unused_drafts(self.state.branch).count()

    def _suppliers(self) -> ChecklistStep:
        suppliers = self.state.suppliers
        news = f"{some_of(suppliers)}." if suppliers else "Who delivers, on which days, and by when you must order."
        by_hand = reverse("admin:catalogue_supplier_add")
        title, url = "Add your suppliers", _import("suppliers")
        return ChecklistStep(title, bool(suppliers), news, "Import suppliers", url, by_hand=by_hand, by_invoices=True)

    def _items(self) -> ChecklistStep:
        count = len(self.state.bought)
        news = f"{counted(count, 'item')}." if count else "Each with its unit and, if you have one, its par level."
        title, url, by_hand = "List what you buy", _import("ingredients"), reverse("item-add")
        return ChecklistStep(title, bool(count), news, "Import items", url, by_hand=by_hand, by_invoices=True)

    def _offers(self) -> ChecklistStep:
        title, lacking, mend = "Add packs and prices", self.state.without_offer, f"{reverse('items')}?show=unoffered"
        if not (offered := len(self.state.bought) - len(lacking)):
            news = "Who sells each item, in what pack and for how much."
            return ChecklistStep(
                title, False, news, "Import a price list", _import("offers"), "", mend, by_invoices=True
            )
        gap = f"No supplier sells {some_of(lacking)}." if lacking else ""
        return ChecklistStep(
            title, True, f"{counted(offered, 'item')} can be bought.", "Add the missing offers", mend, gap
        )

    def _ways(self) -> ChecklistStep:
        lacking = self.state.without_need
        ready = len(self.state.bought) - len(lacking)
        advice = "Quickest is a par level: the amount that you like to have. No recipes are needed."
        news = f"Set for {counted(ready, 'item')}." if ready else advice
        gap = f"No par level or recipe asks for {some_of(lacking)}." if ready and lacking else ""
        url = f"{reverse('items')}?show=unordered"
        return ChecklistStep("Say how each is bought", bool(ready), news, "Set par levels", url, gap)

    def _count(self) -> ChecklistStep:
        lacking = self.state.uncounted
        known = len(self.state.bought) - len(lacking)
        news = f"{counted(known, 'item')} counted." if known else "Walk round the shelves with your phone."
        gap = f"Not ordered until counted: {some_of(lacking)}." if known and lacking else ""
        return ChecklistStep(
            "Count your stock", bool(known), news, "Count", reverse("count"), gap, by_file=_import("counts")
        )

    def _recipes(self) -> ChecklistStep:
        title, dishes, lacking = "Add recipes and sales", self.state.dishes, self.state.without_recipe
        if not dishes:
            news = "With these, orders follow the forecast. They can wait until after your first order."
            return ChecklistStep(
                title, False, news, "Import dishes", _import("dishes"), "", reverse("dish-add"), optional=True
            )
        if lacking:
            news = f"No recipe yet for {some_of(lacking)}."
            return ChecklistStep(
                title, False, news, "Import recipes", _import("recipes"), "", reverse("menu"), optional=True
            )
        done = self.state.knows_demand
        news = "Every dish has a recipe." if done else "The forecast needs past sales from your till."
        return ChecklistStep(title, done, news, "Import sales", _import("sales"), optional=True)

    def _approve(self) -> ChecklistStep:
        done = self.state.has_sent or bool(self.state.unsent)
        news = "Approved." if done else "ReStock works out what to buy. Approving sends nothing yet."
        return ChecklistStep("Approve the plan", done, news, "Look at the plan", reverse("plan"))

    def _send(self) -> ChecklistStep:
        order = self.state.unsent
        news = f"{order} is waiting." if order else "By e-mail, as a message or over the phone."
        url = reverse("order", args=[order.number]) if order else reverse("orders")
        return ChecklistStep(
            "Send the order", self.state.has_sent, "Sent." if self.state.has_sent else news, "Open the order", url
        )


def _import(kind: str) -> str:
    return f"{reverse('imports')}?kind={kind}"


@require_safe
def checklist(request: BranchRequest) -> HttpResponse:
    return render(request, "menu/checklist.html", {"checklist": Checklist(request.branch)})
