"""Which month a page is about, and what every such page shows of it."""

from datetime import datetime

from django.http import Http404, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse

from planning.books.models import Closing
from planning.books.month_end import closings_of
from planning.books.months import Month
from planning.books.services.closing import why_not_close
from restock.web.forms import YEARS
from restock.web.request import BranchRequest

TABS = {
    "books": "Cost of goods",
    "books-stock": "Stock",
    "books-register": "Register",
    "books-unmatched": "Unmatched",
    "books-exports": "Export",
}


class ChosenMonth:
    """Unless the address names one, it is the next to be closed."""

    def __init__(self, request: BranchRequest) -> None:
        self._branch, self.closings = request.branch, closings_of(request.branch)
        self._current = Month.of(self._branch.today())
        self.month = self._named(request.GET["month"]) if "month" in request.GET else self._usual()
        self.tabs = TABS

    def _named(self, text: str) -> Month:
        try:
            month = Month(datetime.fromisoformat(f"{text}-01").date().replace(day=1))
        except ValueError as error:
            raise Http404 from error
        if month.first.year not in YEARS or month > self._current:
            raise Http404
        return month

    def _usual(self) -> Month:
        if self.closings:
            return min(self._current, self.closings[-1].month.after)
        last = self._current.before
        bought = self._branch.receipts.filter(fact__day__range=(last.first, last.last))
        return last if bought.exists() else self._current

    @property
    def closing(self) -> Closing | None:
        return next((closing for closing in self.closings if closing.month == self.month), None)

    @property
    def is_last_closed(self) -> bool:
        return bool(self.closings) and self.closings[-1].month == self.month

    @property
    def is_current(self) -> bool:
        return self.month == self._current

    @property
    def obstacle(self) -> str:
        return why_not_close(self._branch, self.month, self.closings)

    def back_to(self, name: str) -> HttpResponseRedirect:
        return redirect(reverse(name, query={"month": self.month.slug}))
