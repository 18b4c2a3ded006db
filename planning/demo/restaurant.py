"""Opening the sample restaurant, or bringing it up to date."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import zip_longest

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from planning.branches.access import role_of
from planning.branches.models import DAY, Branch, Role, User
from planning.branches.services import choose_language, grant_role, open_branch
from planning.catalogue.models import Dish
from planning.demo import full_sample, full_scene, guests, sample, tickets_and_rota
from planning.demo.habit import Habit
from planning.demo.trading import A_LITTLE, Trader, as_counted
from planning.ledger.services.sales import record_sales
from planning.ledger.services.stock import record_count
from planning.plans.services.steering import request_plan

# Sales alone go back half a year. Only the last days have orders, deliveries, waste and counts as well.
SALES_DAYS, LIVED_DAYS = 182, 14
# Living a day is what takes time, so three branches live fewer each.
CHAIN_LIVED_DAYS = 5
LOGINS = {"manager": Role.MANAGER, "staff": Role.STAFF, "owner": Role.OWNER}
# The fuller kitchen's cook, who reads Spanish.
COOK = "cocinera"


@dataclass(frozen=True)
class Demo:
    branches: list[Branch]
    logins: dict[str, Role]
    """Username to role. All share one password."""

    @property
    def branch(self) -> Branch:
        return self.branches[0]


@transaction.atomic
def open_demo(*, password: str, chain: bool = False, full: bool = False) -> Demo:
    """A later call resets the logins and trades the days that were missed. Either way each branch asks for a plan."""
    hashed = make_password(password)
    logins = LOGINS | ({COOK: Role.STAFF} if full else {})
    people = {
        name: User.objects.update_or_create(username=name, defaults={"password": hashed, "is_active": True})[0]
        for name in logins
    }
    if full:
        choose_language(people[COOK], "es")
    lived_days = CHAIN_LIVED_DAYS if chain else LIVED_DAYS
    opened = Branch.objects.filter(is_demo=True).order_by("pk")
    sites = sample.SITES if chain else sample.SITES[:1]
    branches = [
        _bring_up_to_date(branch or site.branch(), people, lived_days=lived_days, full=full)
        for site, branch in zip_longest(sites, opened[: len(sites)])
    ]
    for branch, crew in zip(branches, tickets_and_rota.CREWS, strict=True) if chain else ():
        tickets_and_rota.write_tickets(people["staff"], branch)
        tickets_and_rota.write_rota(people["manager"], branch, crew)
    return Demo(branches, logins)


def _bring_up_to_date(branch: Branch, people: dict[str, User], *, lived_days: int, full: bool) -> Branch:
    manager, staff, owner = people["manager"], people["staff"], people["owner"]
    is_new, offset, first_day = branch.pk is None, branch.clock_offset, branch.today() - lived_days * DAY
    if is_new:
        branch.clock_offset = branch.service(first_day - DAY)[1] + A_LITTLE - timezone.now()
        open_branch(owner=owner, branch=branch)
    _restore_roles(branch, [owner, *(user for user in people.values() if user != owner)])
    if is_new:
        if not Dish.objects.exists():
            sample.write_catalogue(manager, branch)
        if full:
            full_sample.write_catalogue(manager, branch)
        sample.write_storage(manager, branch, {**sample.STORAGE, **full_sample.STORAGE} if full else sample.STORAGE)
        _write_history(branch, staff, first_day, days=SALES_DAYS - lived_days)
        if full:
            full_scene.stock_the_freezer(staff, branch, first_day)
    Trader(branch, manager=manager, staff=staff, routine=True).trade_until(timezone.now() + offset)
    # Exactly, and not less the seconds that trading took.
    branch.clock_offset = offset
    branch.save(update_fields=["clock_offset"])
    if is_new and full:
        full_scene.leave_work_to_do(staff, branch)
    request_plan(actor=manager, branch=branch)
    return branch


def _restore_roles(branch: Branch, people: list[User]) -> None:
    for user in people:
        if role_of(user, branch) != (role := LOGINS.get(user.username, Role.STAFF)):
            granting = branch.memberships.filter(role=Role.OWNER).earliest("pk").user
            grant_role(actor=granting, branch=branch, user=user, role=role)


def _write_history(branch: Branch, staff: User, first_day: date, *, days: int) -> None:
    """The sales before `first_day`, and the count with which it opens."""
    habit = Habit(branch)
    past = (first_day - k * DAY for k in range(1, days + 1))
    sales = {day: {dish: Decimal(n) for dish, n in guests.walk_ins(branch, habit.menu, day).items()} for day in past}
    record_sales(actor=staff, branch=branch, days=sales, key="demo/history", note="Fictional sales.")
    opening = [as_counted(item, habit.par(item, first_day, 1)) for item in (*habit.usual, *habit.preps)]
    record_count(actor=staff, branch=branch, items=opening, key="demo/opening")
