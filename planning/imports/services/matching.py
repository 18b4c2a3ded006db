"""Saying what a till's name means. The sales made under it, past and future, follow."""

from decimal import Decimal

from django.db import transaction

from planning.branches.access import Right
from planning.branches.errors import RefusedError
from planning.branches.models import User
from planning.branches.revisions import acting, audit
from planning.catalogue.models import Dish, Modifier
from planning.catalogue.services import save_dish
from planning.imports.models import TillName
from planning.imports.till.names import Names
from planning.imports.till.settling import settle


def match_name(*, actor: User, name: TillName, to: Dish | Modifier | None) -> None:
    """With None it is ignored for good: it uses no stock, and waits no more."""
    if to and isinstance(to, Modifier) != name.is_modifier:
        raise RefusedError(f"Match {name} to a {'modifier' if name.is_modifier else 'dish'}.")
    with acting(actor, name.branch, Right.MANAGE):
        name.dish = to if isinstance(to, Dish) else None
        name.modifier = to if isinstance(to, Modifier) else None
        name.ignored = to is None
        name.save()
        summary = f"The till's “{name}” is {to or 'ignored'}"
        audit(name.branch, actor=actor, action="till_name.match", summary=summary)
        settle(actor, Names(name.branch), note=summary, renamed=[name.pk])


@transaction.atomic
def add_as_dish(*, actor: User, name: TillName, price: Decimal) -> Dish:
    """It uses stock once it has a recipe, and that first recipe covers its past sales too."""
    dish = save_dish(actor=actor, branch=name.branch, dish=Dish(name=name.label, price=price))
    match_name(actor=actor, name=name, to=dish)
    return dish
