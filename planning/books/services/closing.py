"""Closing a month, opening it again, and stating its sales."""

from collections.abc import Sequence
from decimal import Decimal

from planning.books.cost_of_goods import CostOfGoods
from planning.books.figures import Figures
from planning.books.models import Closing, Reopening, StatedSales
from planning.books.month_end import closings_of, figures_of
from planning.books.months import Month
from planning.books.sales import stated_sales
from planning.books.unmatched import warnings_of
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.idempotency import text_digest
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit
from planning.branches.wording import money


def why_not_close(branch: Branch, month: Month, closings: Sequence[Closing]) -> str:
    """For an open month. Empty if it can be closed now."""
    if month.last >= branch.today():
        return f"{month} can be closed once it has ended."
    if closings and month < closings[0].month:
        return f"Your closed months begin with {closings[0].month}, so {month} stays open and adjusts none of them."
    if closings and month != closings[-1].month.after:
        return f"Close {closings[-1].month.after} first."
    return ""


def stamp_of(figures: Figures, warnings: Sequence[str]) -> str:
    """For `close_month`, which then closes only what was looked at."""
    return text_digest(repr((CostOfGoods.of(figures), figures.registered, list(warnings))))


def close_month(*, actor: User, branch: Branch, month: Month, seen: str | None = None) -> Closing:
    """Closing it twice closes it once. Nothing is refused afterwards: what comes late adjusts the next month."""
    with acting(actor, branch, Right.MANAGE):
        closings = closings_of(branch)
        if earlier := next((closing for closing in closings if closing.month == month), None):
            return earlier
        if obstacle := why_not_close(branch, month, closings):
            raise RefusedError(obstacle)
        figures = figures_of(branch, month)
        warnings = warnings_of(branch, figures)
        if seen not in (None, stamp_of(figures, warnings)):
            raise ConflictError(
                f"Something has been entered for {month} since you looked. Check it, and close it again."
            )
        closing = branch.closings.create(
            first_day=month.first,
            figures_json=figures.model_dump(mode="json"),
            left_open=warnings,
            actor=actor,
            at=branch.now(),
        )
        cost = money(CostOfGoods.of(figures).whole.cost, branch.currency)
        summary = f"Closed {month}, with a cost of goods of {cost}"
        audit(branch, actor=actor, action="month.close", summary=summary, detail={"closing": closing.pk})
        return closing


def reopen_month(*, actor: User, closing: Closing, reason: str = "") -> None:
    """What has been entered for it since then moves into it, and out of the next month's adjustments."""
    with acting(actor, branch := closing.branch, Right.OWN):
        closings = closings_of(branch)
        if closing not in closings:
            return
        if closing != closings[-1]:
            raise RefusedError(f"{closings[-1].month} rests on {closing.month}. Reopen that one first.")
        Reopening.objects.create(closing=closing, reason=reason, actor=actor, at=branch.now())
        summary = f"Reopened {closing.month}" + f": {reason}" * bool(reason)
        audit(branch, actor=actor, action="month.reopen", summary=summary, detail={"closing": closing.pk})


def state_sales(*, actor: User, branch: Branch, month: Month, net: Decimal | None) -> None:
    """The till's own figure takes the place of the one that is worked out. None goes back to that."""
    with acting(actor, branch, Right.MANAGE):
        if month.last >= branch.today():
            raise RefusedError(f"The sales of {month} can be stated once it has ended.")
        stated = StatedSales(branch=branch, first_day=month.first, net=net, actor=actor, at=branch.now())
        validate(stated)
        if stated_sales(branch).get(month) != net:
            stated.save()
            figure = "as ReStock works them out" if net is None else money(net, branch.currency)
            audit(branch, actor=actor, action="month.sales", summary=f"{stated} are {figure}")
