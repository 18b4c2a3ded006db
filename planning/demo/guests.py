"""What the demo's guests want. It is seeded by the date, so a day sells the same whenever it is traded."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from random import Random

from planning.branches.models import Branch
from planning.catalogue.models import Dish
from planning.catalogue.recipes import Quantities, RecipeBook
from planning.demo import full_sample, sample
from planning.demo.sample import SITES
from planning.ledger.models import FactKind

MENU = sample.MENU | full_sample.MENU
WEEK = (0.82, 0.86, 0.92, 0.98, 1.16, 1.22, 1.04)
# Standard deviations, as shares: of the whole house from day to day, and of a dish at one portion a day.
HOUSE_NOISE, DISH_NOISE = 0.05, 0.55
# For a dish that a visitor has added without saying how it sells.
NEW_DISH_DAILY = 10


def usual_portions(branch: Branch, dish: Dish, day: date) -> float:
    busyness = next((site.busyness for site in SITES if site.name == branch.name), 1)
    daily = MENU[dish.name].daily if dish.name in MENU else float(dish.expected_daily or NEW_DISH_DAILY)
    return 0 if dish.first_day and day < dish.first_day else daily * busyness * WEEK[day.weekday()]


def walk_ins(branch: Branch, menu: Iterable[Dish], day: date) -> dict[Dish, int]:
    chance = Random(f"guests/{day}")
    house = chance.gauss(1, HOUSE_NOISE)
    means = {dish: usual_portions(branch, dish, day) * house for dish in menu}
    return {dish: max(0, round(chance.gauss(mean, DISH_NOISE * mean**0.5))) for dish, mean in means.items()}


def wanted(branch: Branch, menu: Iterable[Dish], day: date) -> dict[Dish, int]:
    """The walk-ins, after the day's promotions, events and bookings."""
    walking = {dish: float(count) for dish, count in walk_ins(branch, menu, day).items()}
    booked: Counter[int] = Counter()
    for fact in branch.facts.in_force().filter(day__lte=day, occasion__last_day__gte=day).select_related("occasion"):
        named = {line.dish_id: int(line.portions) for line in fact.dish_lines.all()}
        if fact.kind == FactKind.BOOKING:
            booked.update(named)
        for dish in walking:
            if fact.occasion.replaces_trade:
                walking[dish] = 0
            elif not named or dish.pk in named:
                walking[dish] *= 1 + fact.occasion.uplift_percent / 100
    return {dish: round(count) + booked[dish.pk] for dish, count in walking.items()}


def serve(orders: Mapping[Dish, int], on_hand: Quantities, book: RecipeBook, day: date) -> Counter[Dish]:
    """The portions that can be made, as the guests come in one by one."""
    queue = list(Counter(orders).elements())
    Random(f"queue/{day}").shuffle(queue)
    left, served = dict(on_hand), Counter[Dish]()
    for dish in queue:
        takes = book.draws(("dish", dish.pk))
        after = {item: left.get(item, Decimal(0)) - quantity for item, quantity in takes.items()}
        if all(quantity >= 0 for quantity in after.values()):
            left |= after
            served[dish] += 1
    return served
