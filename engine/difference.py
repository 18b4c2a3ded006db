"""What changed between two plans, line by line."""

from collections.abc import Sequence
from itertools import product
from typing import Literal

from engine.procurement.costing import merged
from engine.snapshot import Order
from engine.values import Frozen, Id


class Change(Frozen):
    kind: Literal["added", "removed", "changed", "moved"]
    """`changed` is other packs on the same day. `moved` is another day, with the same packs or not."""
    offer: Id
    before: Order | None = None
    after: Order | None = None


class Difference(Frozen):
    changes: tuple[Change, ...]
    """Earliest delivery first."""
    unchanged: tuple[Order, ...]


def compare(before: Sequence[Order], after: Sequence[Order]) -> Difference:
    """Lines are compared by offer, day and packs, and come back without `order_by`."""
    old, new = merged(before), merged(after)
    same = set(old) & set(new)
    changes = []
    for offer in sorted({line.offer for line in (*old, *new) if line not in same}):
        gone = [line for line in old if line.offer == offer and line not in same]
        come = [line for line in new if line.offer == offer and line not in same]
        for was, now in sorted(product(gone, come), key=_distance):
            if was in gone and now in come:
                gone.remove(was)
                come.remove(now)
                kind: Literal["changed", "moved"] = "changed" if was.arrives == now.arrives else "moved"
                changes.append(Change(kind=kind, offer=offer, before=was, after=now))
        changes += [Change(kind="removed", offer=offer, before=line) for line in gone]
        changes += [Change(kind="added", offer=offer, after=line) for line in come]
    changes.sort(key=lambda change: min(line.arrives for line in (change.before, change.after) if line))
    return Difference(changes=tuple(changes), unchanged=tuple(line for line in new if line in same))


def _distance(pair: tuple[Order, Order]) -> tuple[bool, bool, int]:
    """Lines pair up on the same day first, then with the same packs, then with the nearest day."""
    was, now = pair
    return was.arrives != now.arrives, was.packs != now.packs, abs((was.arrives - now.arrives).days)
