"""Opening the sample restaurant, or bringing it up to date."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from planning.branches.access import role_of
from planning.branches.models import DAY, Branch, Role, User
from planning.branches.services import grant_role, open_branch
from planning.demo import guests, sample
from planning.demo.habit import Habit
from planning.demo.trading import A_LITTLE, Trader, as_counted
from planning.ledger.services.sales import record_sales
from planning.ledger.services.stock import record_count
from planning.plans.services.steering import request_plan

# Sales alone go back half a year. Only the last days have orders, deliveries, waste and counts as well.
SALES_DAYS, LIVED_DAYS = 182, 14
LOGINS = {"manager": Role.MANAGER, "staff": Role.STAFF, "owner": Role.OWNER}


@dataclass(frozen=True)
class Demo:
    branch: Branch
    logins: dict[str, Role]
    """Username to role. All share one password."""


@transaction.atomic
def open_demo(*, password: str) -> Demo:
    """A later call resets the logins and trades the days that were missed. Either way a plan is asked for."""
    hashed = make_password(password)
    manager, staff, owner = (
        User.objects.update_or_create(username=name, defaults={"password": hashed, "is_active": True})[0]
        for name in LOGINS
    )
    branch = Branch.objects.filter(is_demo=True).order_by("pk").first()
    is_new, branch = branch is None, branch or Branch(**sample.BRANCH, is_demo=True)
    offset, first_day = branch.clock_offset, branch.today() - LIVED_DAYS * DAY
    if is_new:
        branch.clock_offset = branch.service(first_day - DAY)[1] + A_LITTLE - timezone.now()
        open_branch(owner=owner, branch=branch)
    _restore_roles(branch, [owner, manager, staff])
    if is_new:
        sample.write_catalogue(manager, branch)
        _write_history(branch, staff, first_day)
    Trader(branch, manager=manager, staff=staff, routine=True).trade_until(timezone.now() + offset)
    # Exactly, and not less the seconds that trading took.
    branch.clock_offset = offset
    branch.save(update_fields=["clock_offset"])
    request_plan(actor=manager, branch=branch)
    return Demo(branch, dict(LOGINS))


def _restore_roles(branch: Branch, people: list[User]) -> None:
    for user in people:
        if role_of(user, branch) != (role := LOGINS[user.username]):
            granting = branch.memberships.filter(role=Role.OWNER).earliest("pk").user
            grant_role(actor=granting, branch=branch, user=user, role=role)


def _write_history(branch: Branch, staff: User, first_day: date) -> None:
    """The sales before `first_day`, and the count with which it opens."""
    habit = Habit(branch)
    days = (first_day - k * DAY for k in range(1, SALES_DAYS - LIVED_DAYS + 1))
    sales = {day: {dish: Decimal(count) for dish, count in guests.walk_ins(habit.menu, day).items()} for day in days}
    record_sales(actor=staff, branch=branch, days=sales, key="demo/history", note="Fictional sales.")
    opening = [as_counted(item, habit.par(item, first_day, 1)) for item in habit.usual]
    record_count(actor=staff, branch=branch, items=opening, key="demo/opening")
