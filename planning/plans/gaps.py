"""What runs short even with the plan, and its cause in kitchen words."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from engine.answer import Cause, Obstacle
from engine.snapshot import Dish, Ingredient

TOO_DEAR = "Covering it would cost more than it earns"
# The words for each obstacle, and for each cause where the engine names no obstacle.
REASONS: dict[Obstacle | Cause, str] = {
    "no_offer": "No approved supplier has it: add an offer, or buy it elsewhere.",
    "too_late": "No delivery can come in time: buy it elsewhere, or take the dish off.",
    "outage": "{supplier} could have brought it, but has an outage. Lift that on the plan, or buy it elsewhere.",
    "shelf_life": "What {supplier} can bring would not keep until then. Add more and freeze it, or buy it elsewhere.",
    "pin": "It is pinned to {supplier}, and another supplier could bring it. Undo the pin on the plan.",
    "edit": "Its delivery was set by hand. Undo that on the plan, or record what you bought elsewhere.",
    "budget": "The budget does not stretch to it. An owner can raise that in the policy.",
    "storage": "There is no room to store more. Make room and raise the store's capacity, or buy it on the day.",
    "most_packs": "{supplier} brings no more in one delivery. Add another supplier's offer, or buy it elsewhere.",
    "limit": "The budget, the storage or a supplier's limit holds it back.",
    "fee": f"{TOO_DEAR}, because it would take another delivery from {{supplier}}.",
    "minimum": f"{TOO_DEAR}, because of {{supplier}}'s minimum order.",
    "pack": f"{TOO_DEAR}, because most of {{supplier}}'s pack would go to waste.",
    "price": f"{TOO_DEAR}, at {{supplier}}'s price.",
    "not_worth_it": f"{TOO_DEAR}.",
}


@dataclass(frozen=True)
class Gap:
    """One ingredient's shortfalls with one cause."""

    ingredient: Ingredient
    cause: Cause
    obstacle: Obstacle | None
    supplier: str
    """The name of the one whose terms the obstacle is in, if any."""
    days: list[date]
    quantity: Decimal
    dishes: list[Dish]

    @property
    def reason(self) -> str:
        """Why it runs short, and what can be done about it."""
        return REASONS[self.obstacle or self.cause].format(supplier=self.supplier)
