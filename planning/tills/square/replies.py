"""The parts of Square's replies that ReStock reads, and what they mean in its terms."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from babel.numbers import get_currency_precision
from pydantic import AwareDatetime

from planning.imports.till.live_tickets import LiveTicket, MenuEntry, SoldLine, SoldModifier
from planning.tills.calls import Reply

# An open order has gone to the kitchen, though it may not be paid for or collected yet.
SOLD_STATES = ("OPEN", "COMPLETED")


class Money(Reply):
    amount: int = 0
    currency: str

    @property
    def value(self) -> Decimal:
        return Decimal(self.amount).scaleb(-get_currency_precision(self.currency))


class Place(Reply):
    id: str
    name: str = ""
    status: str = "ACTIVE"
    timezone: str = ""
    currency: str = ""


class Places(Reply):
    locations: list[Place] = []


class LineModifier(Reply):
    catalog_object_id: str = ""
    name: str = "Unnamed modifier"
    quantity: Decimal = Decimal(1)

    def sold(self) -> SoldModifier:
        if self.quantity:
            return SoldModifier(self.catalog_object_id, self.name, self.quantity)
        # Zero is how a guest leaves something out, which takes a recipe of its own.
        return SoldModifier(self.catalog_object_id and f"{self.catalog_object_id}/without", f"No {self.name}")


class Line(Reply):
    item_type: str = "ITEM"
    catalog_object_id: str = ""
    name: str = "Unnamed item"
    variation_name: str = ""
    quantity: Decimal
    gross_sales_money: Money | None = None
    modifiers: list[LineModifier] = []

    def sold(self) -> SoldLine:
        return SoldLine(
            item_id=self.catalog_object_id,
            name=self.name,
            variation=self.variation_name,
            quantity=self.quantity,
            price=self.gross_sales_money.value if self.gross_sales_money else None,
            modifiers=tuple(modifier.sold() for modifier in self.modifiers),
        )


class Handover(Reply):
    """A collection or a delivery. Square takes one with no `schedule_type` to be scheduled."""

    schedule_type: str = "SCHEDULED"
    pickup_at: AwareDatetime | None = None
    deliver_at: AwareDatetime | None = None


class Fulfillment(Reply):
    state: str = ""
    pickup_details: Handover | None = None
    delivery_details: Handover | None = None

    @property
    def booked_for(self) -> datetime | None:
        handover = self.pickup_details or self.delivery_details
        if not handover or handover.schedule_type != "SCHEDULED" or self.state in ("CANCELED", "FAILED"):
            return None
        return handover.pickup_at or handover.deliver_at


class Order(Reply):
    """Its `returns` are not read, because a refund puts no food back."""

    id: str
    state: str
    created_at: AwareDatetime
    updated_at: AwareDatetime
    closed_at: AwareDatetime | None = None
    line_items: list[Line] = []
    fulfillments: list[Fulfillment] = []

    @property
    def made_at(self) -> datetime:
        """An order for later is cooked for its time, unless it was completed before then."""
        booked = min(filter(None, (each.booked_for for each in self.fulfillments)), default=self.created_at)
        return max(self.created_at, min(booked, self.closed_at or booked))

    def ticket(self) -> LiveTicket:
        lines = (line.sold() for line in self.line_items if line.item_type == "ITEM" and self.state in SOLD_STATES)
        return LiveTicket(self.id, self.made_at, self.updated_at, tuple(lines), number=self.id)


class Orders(Reply):
    orders: list[Order] = []
    cursor: str | None = None


class Override(Reply):
    location_id: str = ""
    price_money: Money | None = None


class Priced(Reply):
    name: str = ""
    price_money: Money | None = None
    location_overrides: list[Override] = []

    def price_at(self, location: str) -> Decimal | None:
        local = (each.price_money for each in self.location_overrides if each.location_id == location)
        money = next(local, None) or self.price_money
        return money.value if money else None


class Group(Reply):
    """An item with its variations, or a list of modifiers."""

    name: str = ""
    is_archived: bool = False
    variations: list["CatalogObject"] = []
    modifiers: list["CatalogObject"] = []


class CatalogObject(Reply):
    id: str
    is_deleted: bool = False
    present_at_all_locations: bool = True
    present_at_location_ids: list[str] = []
    absent_at_location_ids: list[str] = []
    item_data: Group | None = None
    modifier_list_data: Group | None = None
    item_variation_data: Priced | None = None
    modifier_data: Priced | None = None

    def entries(self, location: str, item: str = "") -> Iterator[MenuEntry]:
        if self.is_deleted or not self._is_at(location):
            return
        if variation := self.item_variation_data:
            yield MenuEntry(self.id, item, variation.name, variation.price_at(location))
        if modifier := self.modifier_data:
            yield MenuEntry(self.id, modifier.name, price=modifier.price_at(location), is_modifier=True)
        if (group := self.item_data or self.modifier_list_data) and not group.is_archived:
            for member in (*group.variations, *group.modifiers):
                yield from member.entries(location, group.name)

    def _is_at(self, location: str) -> bool:
        if self.present_at_all_locations:
            return location not in self.absent_at_location_ids
        return location in self.present_at_location_ids


class Catalog(Reply):
    objects: list[CatalogObject] = []
    cursor: str | None = None
    latest_time: str = ""
