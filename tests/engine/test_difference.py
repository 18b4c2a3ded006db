from engine.difference import compare
from tests.engine.kitchens import MON, THU, TUE, WED, at, line


def test_lines_are_added_removed_changed_and_moved():
    before = [line(1, MON, "salt"), line(2, MON, "veg"), line(3, TUE, "fish"), line(4, WED, "rice")]
    after = [line(1, MON, "salt"), line(5, MON, "veg"), line(3, WED, "fish"), line(1, THU, "oil")]
    difference = compare(before, after)
    assert [(change.kind, change.before, change.after) for change in difference.changes] == [
        ("changed", before[1], after[1]),
        ("moved", before[2], after[2]),
        ("removed", before[3], None),
        ("added", None, after[3]),
    ]
    assert difference.unchanged == (before[0],)


def test_a_line_pairs_with_its_own_day_before_another():
    changes = compare([line(2, MON), line(3, TUE)], [line(2, TUE)]).changes
    assert [change.kind for change in changes] == ["removed", "changed"]


def test_the_cut_off_is_not_part_of_a_line():
    assert not compare([line(2)], [line(2).model_copy(update={"order_by": at(MON, 15)})]).changes
