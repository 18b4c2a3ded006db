"""A kitchen with more pork than it can sell in time, and a freezer."""

from planning.freezer.pulls import pulls_tonight
from planning.freezer.spoiling import spoiling_soon
from planning.ledger.services.freezer import freeze_stock, thaw_stock
from planning.plans.status import BranchStatus
from tests.kitchen import FRI, MON, SAT, SUN, THU, TUE, WED, Kitchen, dec, key


class BaoHouse(Kitchen):
    """Twenty bao are booked each day, which take 2 kg of pork. It holds 10 kg at 12.00 a kilo, good until Wednesday.

    Pork keeps for 90 days frozen and thaws overnight. The butcher next comes on Saturday.
    """

    def __init__(self, **options):
        super().__init__(**{"days": 7, "objective": "economic"} | options)
        self.pork = self.edit(self.ingredient("Pork", shelf_life_days=4), frozen_life_days=90)
        self.bao = self.dish("Bao", {self.pork: 0.1}, price=8)
        self.kilo = self.offer(self.supplier("Butcher", delivery_days=["sat"], lead_days=1), self.pork, 1, 12)
        self.history({self.bao: 20}, days=14)
        self.expect({self.bao: 20}, MON, TUE, WED, THU, FRI, SAT, SUN)
        self.count({self.pork: 0})
        self.deliver(self.kilo, 10, use_by=WED)

    def freeze(self, quantity, item=None, **options):
        usual = {**self.as_staff, "ingredient": item or self.pork, "quantity": dec(quantity), "key": key()}
        return freeze_stock(**usual | options)

    def thaw(self, quantity, **options):
        return thaw_stock(
            **{**self.as_staff, "ingredient": self.pork, "quantity": dec(quantity), "key": key()} | options
        )

    def serve(self, day, portions=20):
        """Leaves the clock late that evening."""
        self.set_clock(day, "23:00")
        self.sell(day, {self.bao: portions})

    def lots(self):
        return [(lot.quantity, lot.state, lot.use_by) for lot in self.stock(self.pork).lots]

    def spoiling(self):
        self.plan()
        return spoiling_soon(BranchStatus(self.branch))

    def pulls(self):
        self.branch.refresh_from_db()
        return [(row.line.quantity, row.line.ready) for row in pulls_tonight(self.branch) if row.is_open]

    def next_door(self, portions):
        """Another branch, with no pork and this many bao booked each day to Wednesday."""
        other = Kitchen("Harbour", owner=self.owner, days=3, objective="economic")
        other.expect({self.bao: portions}, MON, TUE, WED)
        other.count({self.pork: 0})
        other.plan()
        return other
