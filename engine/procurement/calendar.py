"""The deliveries that can still be ordered, and what each one costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Self

from engine.snapshot import Snapshot, Supplier

FREE = Decimal(0)


@dataclass(frozen=True, slots=True)
class Slot:
    """One supplier's delivery on one day. An add-on joins a committed delivery, so it has no fee or minimum."""

    supplier: str
    arrives: date
    order_by: datetime
    firm: bool
    add_on: bool
    delivery_fee: Decimal
    emergency_fee: Decimal
    minimum: Decimal
    work: Decimal = FREE
    """What ordering and receiving it costs the kitchen. It is not cash."""
    forced: bool = False
    """It comes whatever the search decides, for goods that the search does not see."""

    @property
    def fee(self) -> Decimal:
        return self.delivery_fee + self.emergency_fee

    def paid_for(self, still_to_reach: Decimal) -> Self:
        """Its terms when goods that the search does not see already pay for the delivery."""
        free = replace(self, delivery_fee=FREE, emergency_fee=FREE, work=FREE)
        return replace(free, minimum=still_to_reach, forced=still_to_reach > 0)


class Calendar:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._committed = {(due.supplier, due.arrives) for due in snapshot.commitments if due.quantity}

    def terms(self, supplier: Supplier, arrives: date) -> Slot:
        """The terms of a delivery on that day, whether or not it can still be ordered."""
        order_by = supplier.order_by(arrives)
        add_on = supplier.add_ons and (supplier.id, arrives) in self._committed
        same_day = arrives == self._snapshot.now.date()
        return Slot(
            supplier=supplier.id,
            arrives=arrives,
            order_by=order_by,
            firm=order_by < self._snapshot.firm_before,
            add_on=add_on,
            delivery_fee=FREE if add_on else supplier.delivery_fee,
            emergency_fee=supplier.emergency_fee if same_day and not add_on else FREE,
            minimum=FREE if add_on else supplier.minimum_order,
            work=FREE if add_on else self._snapshot.policy.delivery_work,
        )

    def slots(self, supplier: Supplier) -> tuple[Slot, ...]:
        return tuple(self.upcoming(supplier))

    def upcoming(self, supplier: Supplier) -> Iterator[Slot]:
        """The supplier's deliveries in the window whose cut-off has not passed, earliest first."""
        days = filter(supplier.delivers_on, self._snapshot.window)
        return (slot for day in days if (slot := self.terms(supplier, day)).order_by >= self._snapshot.now)
