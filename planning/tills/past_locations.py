"""The sales of locations that a branch no longer reads, and taking them back."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Max, Min, Q, QuerySet

from planning.branches.access import Right, require
from planning.branches.errors import NotAllowedError
from planning.branches.models import Branch
from planning.branches.revisions import locked
from planning.imports.models import TillTicket
from planning.imports.services.live import TICKETS_AT_ONCE, record_live_tickets
from planning.imports.till.live_tickets import LiveTicket
from planning.tills.models import PastLocation


@dataclass(frozen=True)
class PastSales:
    location: PastLocation
    tickets: int
    first: date
    last: date
    shared_days: int
    """On which another location has sales too, so that the two are added together."""


def past_sales(branch: Branch) -> list[PastSales]:
    found = []
    for location in PastLocation.objects.filter(branch=branch).order_by("-pk"):
        others = sold(branch).exclude(source=location.source).values("day")
        figures = (
            sold(branch)
            .filter(source=location.source)
            .aggregate(
                tickets=Count("pk"),
                first=Min("day"),
                last=Max("day"),
                shared_days=Count("day", distinct=True, filter=Q(day__in=others)),
            )
        )
        if figures["tickets"]:
            found.append(PastSales(location, **figures))
    return found


def sold(branch: Branch) -> QuerySet[TillTicket]:
    return branch.till_tickets.exclude(lines=[])


def being_taken_back() -> QuerySet[PastLocation]:
    return PastLocation.objects.exclude(taken_back_by=None)


def take_back_a_page(location_id: int) -> None:
    """Each void bears the ticket's own time of change, so reading the till again restores it. It drops the ticket's
    number, which would hide the right location's ticket of that number in a file.

    The page is chosen and voided under one lock, so a location that is connected again meanwhile loses nothing.
    """
    wanted = being_taken_back().filter(pk=location_id).select_related("branch", "taken_back_by")
    if not (location := wanted.first()):
        return
    branch, source = location.branch, location.source
    try:
        with locked(branch):
            if not (location := wanted.first()) or not location.taken_back_by:
                return
            require(location.taken_back_by, branch, Right.OWN)
            held = sold(branch).filter(source=source).order_by("day", "pk")[:TICKETS_AT_ONCE]
            voids = [LiveTicket(row.ticket_id, row.until, row.updated_at, ()) for row in held]
            record_live_tickets(actor=location.taken_back_by, branch=branch, source=source, tickets=voids)
            if len(voids) < TICKETS_AT_ONCE:
                location.delete()
    except NotAllowedError:
        # The Till page offers the rest to any owner.
        wanted.update(taken_back_by=None)
