"""The effect on the purchasing plan: the planner's answer with the change, less its answer without."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from engine.answer import Answer, Outcome
from engine.consequences.card import Card, PlanEffect
from engine.consequences.phrases import counted
from engine.planner import plan
from engine.reading import SnapshotError
from engine.snapshot import Snapshot
from engine.wording import Money, amount

# For each of the two searches. Someone is waiting for the card.
TIME_LIMIT_S = Decimal(3)
MOST_LINES = 6


@dataclass(frozen=True)
class Costing:
    """A card without its effect on the plan, which is the slow part."""

    card: Card
    before: Snapshot | None = None
    after: Snapshot | None = None
    """The kitchen once the change is made. None where the change touches nothing that plans read."""

    def whole_card(self, money: Money) -> Card:
        if self.before and self.after:
            effect = plan_effect(self.before, self.after, money)
        else:
            effect = PlanEffect(summary="It changes nothing that the plan buys.", cash=Decimal(0))
        return self.card.model_copy(update={"plan": effect})


def plan_effect(before: Snapshot, after: Snapshot, money: Money) -> PlanEffect:
    try:
        was, now = _afresh(before, money), _afresh(after, money)
    except SnapshotError:
        return PlanEffect(summary="Unknown: the catalogue does not hold enough to make a plan yet.")
    if now.outcome is Outcome.ESCALATE:
        return PlanEffect(summary=f"With this change, no plan could be made. {now.message}")
    if was.outcome is Outcome.ESCALATE:
        return PlanEffect(summary=f"No plan can be made now. With this change, one would spend {money(now.new_cash)}.")
    bought, buys = _quantities(before, was), _quantities(after, now)
    lines = [
        f"{item.label}: {amount(buys[item.id], item.unit)} instead of {amount(bought[item.id], item.unit)}"
        for item in after.ingredients
        if buys[item.id] != bought[item.id]
    ]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [f"and {len(lines) - MOST_LINES + 1} other ingredients"]
    cash = now.new_cash - was.new_cash
    change = f"{money(abs(cash))} {'more' if cash > 0 else 'less'}" if cash else "the same"
    summary = f"Over {counted(after.days, 'day')}, the plan would spend {change}."
    if now.unplanned:
        summary += f" That leaves out {counted(len(now.unplanned), 'ingredient')} with unknown stock or demand."
    return PlanEffect(summary=summary, cash=cash, lines=tuple(lines))


def _afresh(snapshot: Snapshot, money: Money) -> Answer:
    """Without the current plan, which would be kept on one side and not the other for a saving too small to act on."""
    limit = snapshot.policy.time_limit_s
    policy = snapshot.policy.model_copy(
        update={"time_limit_s": TIME_LIMIT_S if limit is None else min(limit, TIME_LIMIT_S)}
    )
    return plan(snapshot.model_copy(update={"current_plan": (), "policy": policy}), money=money)


def _quantities(snapshot: Snapshot, answer: Answer) -> dict[str, Decimal]:
    offers = {offer.id: offer for offer in snapshot.offers}
    quantities: dict[str, Decimal] = defaultdict(Decimal)
    for order in answer.orders:
        quantities[offers[order.offer].ingredient] += order.packs * offers[order.offer].pack_size
    return quantities
