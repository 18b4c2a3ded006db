"""Snapshots for the hours after closing, when a braise can still be started and tomorrow's list is wanted."""

from decimal import Decimal

from engine.forecast import forecast_demand
from engine.snapshot import PartDay, Snapshot
from planning.branches.models import DAY, Branch
from planning.ledger.demand import HISTORY, demand_snapshot, expected_portions
from planning.ledger.trade import Trade
from planning.plans.freezing import freeze_from


def is_service_over(trade: Trade) -> bool:
    today = trade.branch.today()
    return trade.next_day() > today or (trade.on(today).lacks_sales and trade.branch.now() >= trade.on(today).closes)


class AfterService:
    """If today's sales are not in, the forecast stands in for them. Nothing is stored."""

    def __init__(self, branch: Branch) -> None:
        self._today = branch.today()
        self._trade = Trade.load(branch, since=self._today - HISTORY)
        if (trading := self._trade.on(self._today)).lacks_sales:
            forecast = forecast_demand(demand_snapshot(branch, self._trade, start=self._today, days=1))
            trading.estimate = expected_portions(forecast, trading.sold_so_far)

    def tomorrow(self) -> Snapshot:
        return freeze_from(self._trade, self._today + DAY)

    def tonight(self) -> Snapshot:
        """It starts today, with nothing more to be sold."""
        snapshot, sold = freeze_from(self._trade, self._today), self._trade.on(self._today).closing or {}
        portions = {dish.id: sold.get(int(dish.id), Decimal(0)) for dish in snapshot.dishes}
        return snapshot.model_copy(update={"part_day": PartDay(share=Decimal(1), portions=portions)})
