"""Building a card from a payload. Nothing here writes."""

from engine.consequences.card import Card
from planning.branches.models import Branch
from planning.proposals import payloads, subjects
from planning.proposals.payloads import Payload


def pinned(branch: Branch, payload: Payload) -> Payload:
    if isinstance(payload, payloads.Purchase):
        return payload.model_copy(update={"arrives": subjects.basket_of(branch, payload).slot.arrives})
    return payload


def glance(branch: Branch, payload: Payload) -> Card:
    match payload:
        case payloads.PriceChange() | payloads.MenuAvailability():
            subject: object = subjects.dish_of(payload)
        case payloads.StockCorrection():
            subject = subjects.ingredient_of(payload)
        case payloads.Purchase():
            subject = subjects.basket_of(branch, payload).supplier
        case payloads.Refund():
            subject = subjects.customer_order_of(branch, payload)
        case payloads.ShiftChange():
            subject = subjects.shifts_of(branch, payload)[1]
    return Card(title=f"{payload.kind.replace('_', ' ').capitalize()}: {subject}", terms=(), stake=None, figures=())


def cost(branch: Branch, payload: Payload) -> Card:
    return glance(branch, payload)
