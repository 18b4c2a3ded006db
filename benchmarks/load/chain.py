"""A made-up chain of small branches, each with four weeks of sales, a count and a plan."""

from datetime import time, timedelta
from decimal import Decimal

from django.db import transaction

from engine.snapshot import WEEKDAYS
from planning.branches.models import Branch, Purpose, User
from planning.branches.services import open_branch
from planning.branches.tokens import create_token
from planning.catalogue import services
from planning.catalogue.models import Dish, Ingredient, Offer, Supplier
from planning.ledger.journal import Item
from planning.ledger.services.sales import record_sales
from planning.ledger.services.stock import record_count

INGREDIENTS, DISHES, DAYS_OF_SALES = 8, 4, 28


def open_chain(branches: int, password: str) -> str:
    """Gives a till's token. `owner` signs in with the password. The plans are still to be made."""
    owner = User.objects.create_user("owner", password=password)
    with transaction.atomic():
        first = _open(owner, 0)
        items, dishes = _write_catalogue(first, owner)
        chain = [first, *(_open(owner, number) for number in range(1, branches))]
        for branch in chain:
            days = [branch.today() - timedelta(back) for back in range(1, DAYS_OF_SALES + 1)]
            sales = {day: {dish: Decimal(18 + (day.day + dish.pk) % 5) for dish in dishes} for day in days}
            record_sales(actor=owner, branch=branch, days=sales, key="opening")
            record_count(actor=owner, branch=branch, items=[Item(item, Decimal(3)) for item in items], key="opening")
    return create_token(actor=owner, name="Tills", purpose=Purpose.TILL, branches=chain)[1]


def _open(owner: User, number: int) -> Branch:
    return open_branch(owner=owner, branch=Branch(name=f"Stall {number} (fictional)", time_zone="UTC", currency="EUR"))


def _write_catalogue(branch: Branch, owner: User) -> tuple[list[Ingredient], list[Dish]]:
    items = [Ingredient(name=f"Item {n}", unit="kg", shelf_life_days=4 + n) for n in range(INGREDIENTS)]
    dishes = [Dish(name=f"Dish {n}", price=Decimal(12)) for n in range(DISHES)]
    sellers = [
        Supplier(name=f"Supplier {n}", delivery_days=list(WEEKDAYS), cutoff=time(23, 59), delivery_fee=Decimal(5))
        for n in range(2)
    ]
    for seller in sellers:
        services.save_supplier(actor=owner, branch=branch, supplier=seller)
    for n, item in enumerate(items):
        services.save_ingredient(actor=owner, branch=branch, ingredient=item)
        offer = Offer(supplier=sellers[n % 2], ingredient=item, pack_size=Decimal(1), pack_price=Decimal(6))
        services.save_offer(actor=owner, branch=branch, offer=offer)
    for n, dish in enumerate(dishes):
        services.save_dish(actor=owner, branch=branch, dish=dish)
        recipe = dict.fromkeys(items[n::DISHES], Decimal("0.1"))
        services.set_recipe(actor=owner, branch=branch, dish=dish, quantities=recipe)
    return items, dishes
