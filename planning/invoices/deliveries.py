"""Writing an invoice's figures to its deliveries, and taking them off again.

What is billed, claimed and to pay has one answer, in `orders.bills`. So booking corrects a delivery whose figures
differ from the invoice's, and its claims and the cost of its stock follow as after any correction. Every line keeps its
place, by which the invoice finds it again after another booking.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from planning.branches.models import User
from planning.orders.arrivals import Arrival, ToCome
from planning.orders.models import Receipt, ReceiptLine, number_key
from planning.orders.services.delivery_corrections import correct_delivery

ZERO = Decimal(0)
Figures = dict[str, Decimal]


def figures_of(arrival: Arrival) -> Figures:
    """All that a booking may change in a line."""
    goods = arrival.goods
    packs = goods.packs if arrival.billed_packs is None else arrival.billed_packs
    return {
        "packs": goods.packs,
        "pack_size": goods.pack_size,
        "pack_price": goods.pack_price,
        "refused_packs": arrival.refused_packs,
        "accepted": arrival.accepted,
        "payable": arrival.payable,
        "billed": max(ZERO, arrival.billed_for(packs)) if arrival.billed is None else arrival.billed,
        "overcharged": arrival.overcharged,
    }


def as_stored(line: ReceiptLine) -> Arrival:
    return replace(Arrival.as_recorded(line), billed=line.billed, overcharged=line.overcharged)


def with_figures(line: ReceiptLine, stored: Mapping[str, Any]) -> Arrival:
    """`stored` is `Figures` that have been through JSON, or nothing for a line that a booking added."""
    figures = {name: Decimal(value) for name, value in stored.items()}
    arrival = as_stored(line)
    terms: dict[str, Any] = {name: figures[name] for name in ("pack_size", "pack_price") if name in figures}
    ordered = line.order_line
    if ordered and terms.get("pack_size") == ordered.pack_size != line.pack_size:
        terms["pack_words"] = ordered.pack_words
    return replace(
        arrival,
        goods=replace(arrival.goods, packs=figures.get("packs", ZERO), **terms),
        refused_packs=figures.get("refused_packs", ZERO),
        weight=figures.get("accepted") or None,
        total=figures.get("payable", ZERO),
        billed=figures.get("billed", ZERO),
        overcharged=figures.get("overcharged", ZERO),
    )


def restate(
    receipt: Receipt,
    *,
    actor: User,
    changed: Mapping[int, Arrival],
    added: Sequence[Arrival] = (),
    fees: Decimal,
    number: str,
    key: str,
    reason: str,
) -> Receipt:
    """Under every branch's lock. `changed` is by place. A delivery that already has these figures is left alone."""
    before = [as_stored(line) for line in receipt.lines.select_related("ingredient", "offer", "order_line")]
    after = [*(changed.get(place, arrival) for place, arrival in enumerate(before)), *added]
    if fees == receipt.fees and list(map(figures_of, before)) == list(map(figures_of, after)):
        return receipt
    while len(after) > 1 and not (after[-1].line or after[-1].goods.packs or after[-1].billed):
        after.pop()
    return correct_delivery(
        actor=actor,
        receipt=receipt,
        arrivals=[replace(a, rest=ToCome(a.line.packs_to_come, a.line.due)) if a.line else a for a in after],
        fees=fees,
        invoice=receipt.invoice or free_number(receipt, number),
        key=key,
        reason=reason,
        for_an_invoice=True,
    )


def free_number(receipt: Receipt, number: str) -> str:
    """Only one delivery can carry an invoice's number."""
    theirs = receipt.branch.receipts.in_force().filter(supplier=receipt.supplier)
    return "" if theirs.filter(invoice_key=number_key(number)).exists() else number
