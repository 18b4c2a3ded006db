"""A lunch rush must not send the cooks back to the stove."""

import pytest

from tests.kitchen import MON, Kitchen
from tests.noodle_bar import NoodleBar


class SoupKitchen(Kitchen):
    """Twenty bowls sell on a day, and the morning's 8 L of broth has been made for them from all of the stock."""

    batched, routine, make, prep_list = NoodleBar.batched, NoodleBar.routine, NoodleBar.make, NoodleBar.prep_list

    def __init__(self):
        super().__init__(days=4, objective="economic")
        bones = self.ingredient("Bones")
        self.offer(self.supplier("Butcher"), bones, 4, 2)
        self.bone_stock = self.batched("Stock", "L", 3, {bones: 4}, makes=8)
        self.broth = self.batched("Broth", "L", 2, {self.bone_stock: 4}, makes=4)
        self.soup = self.dish("Soup", {self.broth: 0.4})
        self.history({self.soup: 20})
        self.count({bones: 20, self.bone_stock: 0, self.broth: 0})
        self.make(self.bone_stock)
        self.make(self.broth, 2)


@pytest.mark.parametrize(("bowls", "on_today"), [(8, []), (15, ["Stock", "Broth"])])
def test_after_lunch_today_asks_for_more_only_if_it_is_well_short(db, bowls, on_today):
    k = SoupKitchen()
    k.set_clock(MON, "14:00")
    k.sell_so_far({k.soup: bowls})
    assert [row.prep.name for row in k.prep_list.open_now] == ["Stock", "Broth"]
    assert [row.prep.name for row in k.prep_list.in_short] == on_today
