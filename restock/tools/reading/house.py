"""Customer orders, staff and shifts."""

from datetime import date, datetime, time
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from engine.values import Date, Frozen, Whole
from planning.branches.models import DAY
from planning.house.models import CustomerOrder, Shift, StaffMember
from planning.house.selectors import customer_orders_of, shifts_between
from restock.tools.contract import AtBranch, Caller, Search
from restock.tools.replies import Page, Paged, local

Day = Annotated[Date, Field(ge=date(2000, 1, 1), lt=date(2100, 1, 1))]


class OrderQuery(AtBranch, Paged):
    day: Day | None = Field(None, description="Only this business day's.")
    ticket: Search = Field("", description="Only those with this ticket number.")


class Order(Frozen):
    order_id: int
    ticket: str
    placed_at: datetime
    lines: list[str]
    paid: Decimal
    refunded: Decimal


def list_customer_orders(caller: Caller, asked: OrderQuery) -> Page[Order]:
    """The till's tickets, newest first, with what was paid and refunded."""
    branch = caller.branch(asked)
    chosen = {field: value for field, value in (("day", asked.day), ("number", asked.ticket)) if value}

    def read(order: CustomerOrder) -> Order:
        return Order(
            order_id=order.pk,
            ticket=order.number,
            placed_at=local(branch, order.placed_at),
            lines=[str(line) for line in order.lines.all()],
            paid=order.paid,
            refunded=order.refunded,
        )

    return Page[Order].of(customer_orders_of(branch).filter(**chosen), asked, read)


class ShiftQuery(AtBranch, Paged):
    first_day: Day | None = Field(None, description="Leave out for today.")
    days: Whole = Field(7, ge=1, le=62)


class Worked(Frozen):
    shift_id: int
    staff_id: int
    staff: str
    job: str
    starts: datetime
    ends: datetime


def list_shifts(caller: Caller, asked: ShiftQuery) -> Page[Worked]:
    """The rota, earliest first, in the branch's local time."""
    branch = caller.branch(asked)
    began = branch.moment(datetime.combine(asked.first_day or branch.today(), time()))

    def read(shift: Shift) -> Worked:
        return Worked(
            shift_id=shift.pk,
            staff_id=shift.staff_id,
            staff=shift.staff.name,
            job=shift.staff.job,
            starts=branch.local(shift.starts),
            ends=branch.local(shift.ends),
        )

    return Page[Worked].of(shifts_between(branch, began, began + asked.days * DAY), asked, read)


class StaffQuery(AtBranch, Paged):
    search: Search = ""


class Person(Frozen):
    staff_id: int
    staff: str
    job: str


def list_staff(caller: Caller, asked: StaffQuery) -> Page[Person]:
    """The people who can be given a shift."""

    def read(member: StaffMember) -> Person:
        return Person(staff_id=member.pk, staff=member.name, job=member.job)

    return Page[Person].of(
        caller.branch(asked).staff_members.filter(active=True, name__icontains=asked.search), asked, read
    )
