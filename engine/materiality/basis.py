"""A snapshot with its plan played out: one side of the comparison."""

from collections import defaultdict

from engine.procurement.calendar import Slot
from engine.procurement.costing import baskets, merged
from engine.procurement.problem import Problem
from engine.projection import Stock, shortage
from engine.snapshot import Offer, Order, Snapshot
from engine.wording import Money


class Basis:
    def __init__(self, snapshot: Snapshot, money: Money) -> None:
        self.snapshot, self.problem, self.money = snapshot, Problem.of(snapshot), money
        self.ingredients = {item.id: item for item in snapshot.ingredients}
        self.suppliers = {supplier.id: supplier for supplier in snapshot.suppliers}
        self.offers = {offer.id: offer for offer in snapshot.offers}
        self.need = self.problem.requirements.need
        self.plan = merged(snapshot.current_plan)
        self.deliveries = baskets(snapshot, self.plan)
        self.supplies = Stock(snapshot).supplies(self.plan)
        self.lines: dict[str, list[tuple[Slot, Offer, Order]]] = defaultdict(list)
        for slot, basket in self.deliveries.items():
            for offer, order in basket:
                self.lines[offer.ingredient].append((slot, offer, order))
        window = snapshot.window
        self.short = {
            name: {day: lack for day, lack in zip(window, shortage(self.supplies[name], need), strict=True) if lack}
            for name, need in self.need.items()
        }
