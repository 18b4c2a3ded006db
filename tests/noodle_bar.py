"""A kitchen with preps within preps and an overnight braise."""

from planning.ledger.services.batches import record_batch
from planning.ledger.services.prep_routines import set_routine
from planning.prep.selectors import prep_list_of
from tests.kitchen import MON, THU, TUE, WED, Kitchen, dec, key


class NoodleBar(Kitchen):
    """Twenty bowls are booked each day to Thursday. A bowl takes 0.4 L of broth and 0.1 kg of braised pork.

    Broth is made from stock, and stock from bones. The pork braises overnight, and there is enough for Monday.
    """

    def __init__(self, days=4, **options):
        super().__init__(days=days, **options)
        self.bones, self.miso = self.ingredient("Bones"), self.ingredient("Miso", shelf_life_days=90)
        self.belly = self.ingredient("Pork belly")
        self.bone_stock = self.batched("Stock", "L", 3, {self.bones: 4}, makes=10, station="Stove")
        self.broth = self.batched("Broth", "L", 2, {self.bone_stock: 4, self.miso: 0.5}, makes=4, station="Noodles")
        self.braise = self.batched("Braised pork", "kg", 3, {self.belly: 3}, makes=2, station="Stove", lead_days=1)
        self.ramen = self.dish("Ramen", {self.broth: 0.4, self.braise: 0.1}, price=14)
        self.butcher = self.supplier("Butcher")
        self.bone_bag, self.belly_slab = (
            self.offer(self.butcher, self.bones, 4, 8),
            self.offer(self.butcher, self.belly, 3, 24),
        )
        self.offer(self.butcher, self.miso, 1, 6)
        self.expect({self.ramen: 20}, MON, TUE, WED, THU)
        self.count({self.bones: 20, self.miso: 5, self.belly: 12, self.bone_stock: 0, self.broth: 0, self.braise: 2})

    def batched(self, name, unit, keeps, recipe, *, makes, **routine):
        prep = self.prep(self.ingredient(name, unit, keeps), recipe, makes=makes, stocked=True)
        self.routine(prep, **routine)
        return prep

    def routine(self, prep, **values):
        return set_routine(**self.as_manager, prep=prep, **values)

    @property
    def prep_list(self):
        self.branch.refresh_from_db()
        return prep_list_of(self.branch)

    def to_make(self):
        return [(row.prep.name, row.line.batches) for row in self.prep_list.open_now if row.is_to_make]

    def holds(self, *items):
        return [self.stock(item).quantity for item in items]

    def make(self, prep, batches=1, **options):
        return record_batch(**self.as_staff, prep=prep, batches=dec(batches), **{"key": key(), **options})
