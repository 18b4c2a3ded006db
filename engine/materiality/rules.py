"""Can the unsent lines still be ordered, and are the rules still those that the plan obeyed?"""

from collections.abc import Callable, Iterator
from decimal import Decimal

from engine.materiality.contract import Finding, FindingKind
from engine.materiality.projected_plan import ProjectedPlan
from engine.procurement.unit_costs import margin
from engine.snapshot import FixedLine, Snapshot
from engine.validation import Rule, validate
from engine.wording import moment, weekday

KINDS: dict[Rule, FindingKind] = {
    "cutoff": "time",
    "window": "time",
    "pin": "rules",
    "fixed": "rules",
    "budget": "rules",
    "storage": "rules",
}

RULES: dict[str, Callable[[Snapshot], object]] = {
    "The planning objective has changed.": lambda snapshot: snapshot.policy.objective,
    "What a delivery costs in work has changed.": lambda snapshot: snapshot.policy.delivery_work,
    "The pinned suppliers have changed.": lambda snapshot: snapshot.pins,
    "The storage limits have changed.": lambda snapshot: {
        limit.id: (limit.capacity, limit.space) for limit in snapshot.storage
    },
    "The dishes that must not run out have changed.": lambda snapshot: {
        dish.id: dish.service_level for dish in snapshot.dishes if dish.service_level
    },
}


def rule_findings(then: ProjectedPlan, now: ProjectedPlan, threshold: Decimal) -> Iterator[Finding]:
    snapshot = now.problem.snapshot
    for fault in validate(snapshot, snapshot.current_plan, cover={}, forecast=now.problem.forecast, money=now.money):
        kind = KINDS.get(fault.rule, "supply")
        yield Finding(
            kind=kind, material=True, ingredient=fault.ingredient, supplier=fault.supplier, message=fault.message
        )
    yield from _now_firm(then, now)
    yield from _newly_in_reach(then, now)
    for message in (*_changed_rules(then, now), *_changed_margins(then, now, threshold)):
        yield Finding(kind="rules", material=True, message=message)


def _now_firm(then: ProjectedPlan, now: ProjectedPlan) -> Iterator[Finding]:
    """Deliveries that were outlook and are now firm. Only a search can decide their lines."""
    outlook = {(slot.supplier, slot.arrives) for slot in then.deliveries if not slot.firm}
    for slot in now.deliveries:
        if slot.firm and (slot.supplier, slot.arrives) in outlook and slot.order_by >= now.snapshot.now:
            message = (
                f"The delivery from {now.suppliers[slot.supplier].label} on {weekday(slot.arrives)} was an outlook, "
                f"and must now be ordered by {moment(slot.order_by)}."
            )
            yield Finding(kind="time", material=True, supplier=slot.supplier, message=message)


def _newly_in_reach(then: ProjectedPlan, now: ProjectedPlan) -> Iterator[Finding]:
    """Deliveries after the window that must now be ordered. `_now_firm` misses them, since they had no outlook."""
    for supplier, slots in now.problem.slots.items():
        settled = {slot.arrives for slot in then.problem.slots.get(supplier, ()) if slot.firm}
        due = (slot for slot in slots if slot.firm and slot.arrives not in settled)
        if slot := next((slot for slot in due if slot.arrives > then.snapshot.window[-1]), None):
            sold = {offer.ingredient for offer in now.snapshot.offers if offer.supplier == supplier}
            if any(map(now.may_be_bought, sold)):
                label = now.suppliers[supplier].label
                message = (
                    f"Anything from {label} for {weekday(slot.arrives)} must be ordered by {moment(slot.order_by)}."
                )
                yield Finding(kind="time", material=True, supplier=supplier, message=message)


def _changed_margins(then: ProjectedPlan, now: ProjectedPlan, threshold: Decimal) -> Iterator[str]:
    """Changes of a dish's price that move its margin, and with it the safety stock that pays."""
    before = {dish.id: dish for dish in then.snapshot.dishes}
    for dish in now.snapshot.dishes if now.is_economic else ():
        was = before.get(dish.id, dish)
        if was.price is None or dish.price is None or was.price == dish.price:
            continue
        earned = margin(dish.model_copy(update={"price": was.price}), now.problem.prices)
        moved = abs(margin(dish, now.problem.prices) - earned) > float(threshold) * earned
        if moved and any(map(now.may_be_bought, dish.recipe)):
            yield f"{dish.label} now brings in {now.money(dish.price)}. The plan assumed {now.money(was.price)}."


def _changed_rules(then: ProjectedPlan, now: ProjectedPlan) -> Iterator[str]:
    yield from (message for message, rule in RULES.items() if rule(then.snapshot) != rule(now.snapshot))
    budgets = [side.snapshot.policy.budget for side in (now, then)]
    if budgets[0] != budgets[1]:
        yield "The budget is now {}. It was {}.".format(*("unlimited" if b is None else now.money(b) for b in budgets))
    for name, item in now.ingredients.items():
        was = then.ingredients.get(name, item)
        if was.garnish != item.garnish and now.may_be_bought(name):
            yield f"Dishes are {'now' if item.garnish else 'no longer'} served without {item.label}."
        if was.shelf_life_days != item.shelf_life_days and now.may_be_bought(name):
            life = "1 day" if item.shelf_life_days == 1 else f"{item.shelf_life_days} days"
            yield f"{item.label} now keeps {life}. The plan assumed {was.shelf_life_days}."
    added = set(now.snapshot.fixed) - set(then.snapshot.fixed)
    lifted = set(then.snapshot.fixed) - set(now.snapshot.fixed)
    if added or any(_would_still_bind(edit, now) for edit in lifted):
        yield "The manager's edits to the plan have changed."


def _would_still_bind(edit: FixedLine, now: ProjectedPlan) -> bool:
    """Whether a removed edit would still have applied. One lapses when its line is sent or can no longer be ordered."""
    if edit.packs:
        return any((line.offer, line.arrives) == (edit.offer, edit.arrives) for line in now.plan)
    offer = now.offers.get(edit.offer)
    return offer is not None and any(slot.arrives == edit.arrives for slot in now.problem.slots.get(offer.supplier, ()))
