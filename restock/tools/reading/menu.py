"""Dishes: what each earns, and how each sells."""

from datetime import date
from decimal import Decimal

from pydantic import Field

from engine.values import Frozen, Whole
from planning.branches.currency import money_places
from planning.branches.models import DAY
from planning.catalogue.costing import Costs
from planning.catalogue.models import Dish
from planning.ledger.trade import Trade
from planning.reports.dish_sales import days_without_sales, portions_sold
from planning.reports.table import Period, percent, worth
from restock.tools.contract import AtBranch, Caller, Search
from restock.tools.replies import Page, Paged, rounded


class MenuQuery(AtBranch, Paged):
    search: Search = ""


class MenuItem(Frozen):
    dish_id: int
    dish: str
    on_menu: bool
    price: Decimal
    food_cost: Decimal | None
    margin: Decimal | None
    food_cost_percent: Decimal | None
    net_price: Decimal | None = Field(None, description="Without tax. Margin and food cost are worked out on this.")
    portion_cost: Decimal | None = Field(None, description="The food, with any drink and packaging.")


def list_menu(caller: Caller, asked: MenuQuery) -> Page[MenuItem]:
    """The dishes with price, food cost and margin a portion, at the cheapest offers. All branches share the menu."""
    branch, costs = caller.branch(asked), Costs.load()

    def read(dish: Dish) -> MenuItem:
        portion = costs.portion(dish, branch)
        return MenuItem(
            dish_id=dish.pk,
            dish=dish.name,
            on_menu=dish.active,
            price=dish.price,
            food_cost=rounded(portion.food, money_places()),
            margin=rounded(portion.margin, money_places()),
            food_cost_percent=rounded(portion.food_cost_percent, 1),
            net_price=portion.price,
            portion_cost=rounded(portion.cost, money_places()),
        )

    return Page[MenuItem].of(Dish.objects.filter(name__icontains=asked.search), asked, read)


class PerformanceQuery(AtBranch, Paged):
    days: Whole = Field(7, ge=1, le=366, description="Business days, ending yesterday.")


class DishPerformance(Frozen):
    dish_id: int
    dish: str
    portions: Decimal
    portions_in_period_before: Decimal
    takings: Decimal
    margin: Decimal | None
    percent_of_takings: Decimal | None
    days_sold_out: int


class Performance(Page[DishPerformance]):
    first_day: date
    last_day: date
    days_without_sales: int = Field(description="Open days whose sales are unknown. They are left out.")


def get_dish_performance(caller: Caller, asked: PerformanceQuery) -> Performance:
    """Portions, takings and margin of each dish over the last days, best first, at today's prices and costs."""
    branch, costs = caller.branch(asked), Costs.load()
    last = branch.today() - DAY
    period = Period(last - (asked.days - 1) * DAY, last)
    before = Period(period.first - asked.days * DAY, period.first - DAY)
    trade = Trade.load(branch, since=before.first)
    sold, earlier = portions_sold(trade, period), portions_sold(trade, before)
    dishes = [dish for dish in Dish.objects.all() if dish.active or sold[dish.pk]]
    takings = sum((sold[dish.pk] * dish.price for dish in dishes), Decimal(0))
    days = [trading for day, trading in trade.days.items() if day in period]

    def read(dish: Dish) -> DishPerformance:
        return DishPerformance(
            dish_id=dish.pk,
            dish=dish.name,
            portions=sold[dish.pk],
            portions_in_period_before=earlier[dish.pk],
            takings=round(sold[dish.pk] * dish.price, money_places()),
            margin=rounded(worth(sold[dish.pk], costs.portion(dish, branch).margin), money_places()),
            percent_of_takings=rounded(percent(sold[dish.pk] * dish.price, takings), 1),
            days_sold_out=sum(dish.pk in trading.sold_out for trading in days),
        )

    page = Page[DishPerformance].of(sorted(dishes, key=lambda dish: -sold[dish.pk] * dish.price), asked, read)
    unknown = days_without_sales(trade, period)
    return Performance(**dict(page), first_day=period.first, last_day=last, days_without_sales=unknown)
