from engine.planner import plan
from tests.engine.kitchens import MON, bought, changed, kitchen, lot, supplier


def test_a_large_kitchens_tolerance_does_not_hide_one_dish_running_out():
    """The fee of 4,000 makes the tolerance 80. The four portions that would be lost are worth 40."""
    needs = {f"item {n}": (10,) for n in range(100)}
    stocked = kitchen(needs, suppliers=[supplier(delivery_fee=4000)], lots=[lot(4, "item 0")], policy={})
    first = plan(stocked)
    second = plan(changed(stocked, lots=[], current_plan=first.orders))
    assert set(bought(first)) ^ set(bought(second)) == {("market/item 0", 6, MON), ("market/item 0", 10, MON)}
