"""A new price for a dish, and a dish going off the menu or coming back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from engine.consequences.card import Card, Concern, Figure, Risk
from engine.consequences.phrases import UNKNOWN, counted, money_figure, percent, portions_figure
from engine.consequences.replanning import Costing
from engine.consequences.week import Week
from engine.projection import ZERO
from engine.snapshot import Dish, Snapshot
from engine.wording import Money, figure, listed, weekday

# An elasticity holds only for small changes of price. A change above this share is too large for it.
BIG_MOVE = Decimal("0.2")
# In a currency with two places. `_slack` makes it as many of the smallest unit in any other.
MARGIN_SLACK, PORTION_SLACK = Decimal(5), Decimal("0.05")


@dataclass(frozen=True)
class MenuItem:
    dish: Dish
    cost: Decimal | None
    """Of one portion's ingredients."""
    branches: int = 1
    """How many share the menu."""
    without_tax: Callable[[Decimal], Decimal] = Decimal
    """What is left of a menu price. `dish` has the price that guests pay, and a snapshot has what is left."""

    @property
    def price(self) -> Decimal:
        return self.dish.price or ZERO


def price_change(
    snapshot: Snapshot, week: Week, item: MenuItem, price: Decimal, elasticity: Decimal, money: Money
) -> Costing:
    dish, was, sold = item.dish, item.price, week.portions(item.dish.id)
    move = (price - was) / was if was else None
    ratio = _share_still_sold(item, price, elasticity)
    gained = None if sold is None or ratio is None else sold * (ratio - 1)
    margin, stake = _margin_gained(item, sold, price, elasticity), price_stake(item, sold, price, elasticity)
    assumed = f"if 1% on the price loses {figure(elasticity)}% of portions"
    card = Card(
        title=f"{'Raise' if price > was else 'Cut'} {dish.label} from {money(was)} to {money(price)}",
        terms=(f"It assumes a price elasticity of {figure(elasticity)}.",),
        stake=stake,
        figures=(
            money_figure("weekly_margin", "Margin a week", margin, money, assumed, _slack(snapshot, MARGIN_SLACK)),
            portions_figure(gained, "a week" if sold is None else f"a week, on {counted(sold, 'portion')} sold"),
            _portion_margin(snapshot, item, price, money),
            *week.reach([dish.id], "this dish"),
        ),
        warnings=(
            *_below_cost(item, price, money),
            *_big_move(move),
            *_shared(item),
            *week.size_concerns(stake, money),
        ),
    )
    if ratio is None or dish.id not in {other.id for other in snapshot.dishes}:
        return Costing(card)
    return Costing(card, snapshot, _scaled(snapshot, dish.id, item.without_tax(price), ratio))


def price_stake(item: MenuItem, sold: Decimal | None, price: Decimal, elasticity: Decimal) -> Decimal | None:
    """The money at stake. The approver can edit the elasticity, so it is never less than with sales unchanged."""
    margin = _margin_gained(item, sold, price, elasticity)
    return None if margin is None or sold is None else max(abs(margin), sold * abs(price - item.price))


def availability_stake(item: MenuItem, sold: Decimal | None) -> Decimal | None:
    return None if sold is None or item.cost is None else abs(sold * (item.without_tax(item.price) - item.cost))


def _share_still_sold(item: MenuItem, price: Decimal, elasticity: Decimal) -> Decimal | None:
    """Portions move in a straight line: new = old × (1 − elasticity × the price's relative change), down to zero."""
    return max(ZERO, 1 - elasticity * ((price - item.price) / item.price)) if item.price else None


def _margin_gained(item: MenuItem, sold: Decimal | None, price: Decimal, elasticity: Decimal) -> Decimal | None:
    ratio = _share_still_sold(item, price, elasticity)
    if sold is None or ratio is None or item.cost is None:
        return None
    return sold * ratio * (item.without_tax(price) - item.cost) - sold * (item.without_tax(item.price) - item.cost)


def taking_off(snapshot: Snapshot, week: Week, item: MenuItem, money: Money) -> Costing:
    sold = week.portions(item.dish.id)
    lost = None if sold is None else -sold
    concerns = (*_booked(snapshot, item.dish), *_stranded(snapshot, item.dish))
    note = "if guests choose nothing else"
    card = _availability(snapshot, f"Take {item.dish.label} off the menu", week, item, lost, note, concerns, money)
    return Costing(card, snapshot, _scaled(snapshot, item.dish.id, item.price, ZERO))


def putting_back(snapshot: Snapshot, week: Week, item: MenuItem, sold: Decimal | None, money: Money) -> Costing:
    """`sold` is its portions in the last week that it sold."""
    concerns = (*_below_cost(item, item.price, money), *_lacking(snapshot, item.dish))
    note = "if it sells as it last did"
    card = _availability(snapshot, f"Put {item.dish.label} back on the menu", week, item, sold, note, concerns, money)
    daily = None if sold is None else round(sold / (len(week.days) or 7), 6)
    back = item.dish.model_copy(update={"expected_daily": daily, "price": item.without_tax(item.price)})
    dishes = (*snapshot.dishes, back)
    return Costing(card, snapshot, snapshot.model_copy(update={"dishes": dishes}))


def _availability(
    snapshot: Snapshot,
    title: str,
    week: Week,
    item: MenuItem,
    gained: Decimal | None,
    note: str,
    concerns: tuple[Concern, ...],
    money: Money,
) -> Card:
    margin = None if gained is None or item.cost is None else gained * (item.without_tax(item.price) - item.cost)
    stake = availability_stake(item, gained)
    return Card(
        title=title,
        terms=(f"It sells at {money(item.price)}.",),
        stake=stake,
        figures=(
            money_figure("weekly_margin", "Margin a week", margin, money, note, _slack(snapshot, MARGIN_SLACK)),
            portions_figure(gained, "a week"),
            _portion_margin(snapshot, item, item.price, money),
            *week.reach([item.dish.id], "this dish"),
        ),
        warnings=(*concerns, *_shared(item), *week.size_concerns(stake, money)),
    )


def _slack(snapshot: Snapshot, usual: Decimal) -> Decimal:
    return usual * Decimal(10) ** (2 - snapshot.money_places)


def _portion_margin(snapshot: Snapshot, item: MenuItem, price: Decimal, money: Money) -> Figure:
    """The cost is rounded first, so that it and the margin add up to the price."""
    step = Decimal(10) ** -snapshot.money_places
    net = item.without_tax(price)
    tax = "" if net == price else f"{money(price - net)} of tax and "
    margin = None if item.cost is None else net - item.cost.quantize(step, ROUND_HALF_UP)
    return Figure(
        key="portion_margin",
        label="Margin a portion",
        value=margin,
        text=UNKNOWN if margin is None else money(margin),
        note="It lacks a recipe, or an ingredient lacks a price."
        if item.cost is None
        else f"after {tax}{money(item.cost)} of ingredients",
        slack=_slack(snapshot, PORTION_SLACK),
    )


def _scaled(snapshot: Snapshot, dish_id: str, price: Decimal, ratio: Decimal) -> Snapshot:
    """The snapshot with the dish selling `ratio` times as many.

    Its price and recipe are scaled instead of its sales. That uses and earns the same, and the forecast stays as it is.
    """
    dishes = tuple(
        dish.model_copy(
            update={
                "price": price * ratio,
                "recipe": {name: round(quantity * ratio, 9) for name, quantity in dish.recipe.items() if ratio},
            }
        )
        if dish.id == dish_id
        else dish
        for dish in snapshot.dishes
    )
    return snapshot.model_copy(update={"dishes": dishes})


def _below_cost(item: MenuItem, price: Decimal, money: Money) -> Iterator[Concern]:
    if item.cost is not None and (net := item.without_tax(price)) < item.cost:
        sells_for = money(net) if net == price else f"{money(net)} without tax"
        message = f"The price is below cost: it sells for {sells_for}, and its ingredients cost {money(item.cost)}."
        yield Concern(key="below_cost", risk=Risk.HIGH, message=message)


def _big_move(move: Decimal | None) -> Iterator[Concern]:
    if move is not None and abs(move) > BIG_MOVE:
        message = f"The price moves by {percent(abs(move))}. Guests may not react as they do to a small change."
        yield Concern(key="big_move", risk=Risk.MEDIUM, message=message)


def _shared(item: MenuItem) -> Iterator[Concern]:
    if item.branches > 1:
        everyone = "Both" if item.branches == 2 else f"All {item.branches}"
        message = f"{everyone} branches share the menu, so it changes at each. The figures are for this one."
        yield Concern(key="shared", risk=Risk.MEDIUM, message=message)


def _booked(snapshot: Snapshot, dish: Dish) -> Iterator[Concern]:
    ahead = [
        booking for booking in snapshot.bookings if booking.day >= snapshot.start and booking.portions.get(dish.id)
    ]
    if ahead:
        portions = counted(sum(booking.portions[dish.id] for booking in ahead), "portion")
        message = f"Bookings hold {portions} of it, the first on {weekday(min(booking.day for booking in ahead))}."
        yield Concern(key="booked", risk=Risk.HIGH, message=message)


def _stranded(snapshot: Snapshot, dish: Dish) -> Iterator[Concern]:
    recipes = [other.recipe for other in snapshot.dishes if other.id != dish.id]
    recipes += [item.batch.recipe for item in snapshot.ingredients if item.batch]
    stranded = (dish.recipe.keys() - set().union(*recipes)) & {lot.ingredient for lot in snapshot.lots if lot.quantity}
    if stranded:
        names = listed(item.label for item in snapshot.ingredients if item.id in stranded)
        yield Concern(key="stranded", risk=Risk.MEDIUM, message=f"No other dish uses the {names} in stock.")


def _lacking(snapshot: Snapshot, dish: Dish) -> Iterator[Concern]:
    if lacking := dish.recipe.keys() - {lot.ingredient for lot in snapshot.lots if lot.quantity}:
        names = listed(item.label for item in snapshot.ingredients if item.id in lacking)
        yield Concern(key="lacking", risk=Risk.MEDIUM, message=f"It takes {names}, and none is known to be in stock.")
