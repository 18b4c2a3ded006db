"""What differs between an invoice and what was ordered and received, in a chef's words and the largest sum first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from planning.branches.wording import amount, money, plain, short_day
from planning.catalogue.amounts import unit_price
from planning.catalogue.units import container
from planning.invoices.charges import Charge
from planning.invoices.comparison import ADD_TO_STOCK, STOCK, Comparison
from planning.invoices.offers import offer_to_update
from planning.invoices.rows import Answer, Row
from planning.orders.selectors import returnable


@dataclass(frozen=True)
class Difference:
    question: str
    """The key of its answer."""
    title: str
    detail: str
    money: Decimal | None
    """Positive where the invoice asks for more."""
    choices: dict[Answer, str] = field(default_factory=dict)
    answer: Answer | None = None
    outcome: str = ""
    is_about_money: bool = True
    """Then only a manager answers it."""

    @property
    def is_open(self) -> bool:
        return bool(self.choices) and not self.answer


def differences_of(comparison: Comparison) -> list[Difference]:
    if comparison.is_repeat:
        return []
    found = [each for row in comparison.rows for each in _of_row(row, comparison)]
    found += filter(None, (_of_charge(charge, comparison.branch.currency) for charge in comparison.charges))
    return sorted(found, key=lambda each: -(each.money or 0) if (each.money or 0) > 0 else 0)


def _of_row(row: Row, comparison: Comparison) -> Iterator[Difference]:
    currency, came = comparison.branch.currency, row.came
    name = str(row.item)
    if came and len(comparison.place.receipts) > 1:
        name += f" of {short_day(came.receipt.fact.day)}"
    if row.is_at_the_door:
        # A line that is still to be identified may be this one.
        if row.parts or comparison.is_understood:
            yield from _at_the_door(row, name, currency)
    elif row.parts and not row.is_unchecked and row.gap_as_entered:
        yield _miscounted(row, name, currency)
    if row.rise or (row.is_new_pack and row.paid_for):
        yield _repriced(row, name, currency)


def so_much(row: Row, quantity: Decimal, *, as_ordered: bool = False) -> str:
    """In packs, unless it is billed by weight."""
    size = row.ordered.pack_size if as_ordered and row.ordered else row.pack_size
    packs = round(quantity / size, 3)
    if row.is_weighed or packs % 1:
        return amount(round(quantity, 3), row.item.unit)
    # At the door a case is known by what is printed on it, and not by the 7.92 L that its cans hold.
    words = row.goods.pack_words if size == row.goods.pack_size else ""
    return f"{plain(packs)} × {words or amount(size, row.item.unit)}"


def _at_the_door(row: Row, name: str, currency: str) -> Iterator[Difference]:
    ordered, short = row.ordered, row.shortfall
    if not ordered and row.packs and row.answers.get(STOCK) != ADD_TO_STOCK:
        yield Difference(
            "", f"{name}: not ordered", "If you sent it back, count it down to 0.", row.worth(row.paid_for)
        )
    elif ordered and row.paid_for > ordered.quantity_to_come and not row.is_weighed and not row.is_new_pack:
        extra = row.worth(row.paid_for - ordered.quantity_to_come)
        yield Difference(
            "", f"{name}: more than ordered", f"You ordered {so_much(row, ordered.quantity_to_come)}.", extra
        )
    if not short and not row.missing_packs:
        return
    answer = Answer.COMING if row.is_rest_coming else Answer.NOT_COMING
    choices = {Answer.NOT_COMING: "Claim it" if short else "Not coming", Answer.COMING: "Coming tomorrow"}
    if short:
        title = f"{name}: billed, not delivered"
        detail = f"Billed {so_much(row, row.billed)}, and {_came(row, row.kept)}."
        outcome = f"{money(short, currency)} will be claimed back."
    else:
        assert ordered
        title = f"{name}: {'short' if row.packs else 'not on the invoice'}"
        detail = f"You ordered {plain(ordered.packs_to_come)} × {ordered.pack}, and {_came(row, row.kept)}."
        outcome = "The rest is not billed. The next plan allows for the gap."
    if row.is_rest_coming:
        outcome = "The rest stays on order." + " The invoice waits for it." * bool(short)
    choices = choices if row.missing_packs else {}
    yield Difference(row.rest_question, title, detail, short or None, choices, answer, outcome, is_about_money=False)


def _came(row: Row, kept: Decimal) -> str:
    count = so_much(row, kept).partition(" × ")[0] if kept else "none"
    return f"you kept {count}" if row.refused_packs else f"{count} came"


def _miscounted(row: Row, name: str, currency: str) -> Difference:
    gap, said = row.gap_as_entered, row.answers.get(row.count_question)
    detail = f"Billed {so_much(row, row.billed)}, and {_came(row, row.kept_as_entered)}."
    recounted = f"The delivery will be corrected to {so_much(row, row.kept)}."
    if gap < 0:
        detail = f"Billed {so_much(row, row.billed)}, and {so_much(row, row.kept_as_entered)} went into stock."
        if row.came and returnable(row.came) < row.came.accepted:
            detail += " Some went back. If the invoice already leaves that out, take back the return first."
        choices = {Answer.AS_BILLED: f"Only {so_much(row, row.billed)} came", Answer.AS_RECEIVED: "It all came"}
        answer = Answer(said) if said in choices else None
        outcome = recounted if row.is_recounted else "Stock stays as it is, and you pay what is billed." * bool(answer)
        title = f"{name}: less billed than received"
        return Difference(
            row.count_question, title, detail, row.worth(gap), choices, answer, outcome, is_about_money=False
        )
    title, short = f"{name}: billed, not delivered", row.cost - row.worth(row.kept_as_entered)
    if row.is_billed_ahead and row.ordered:
        due = short_day(row.ordered.due)
        return Difference("", title, detail, short, outcome=f"The rest is due on {due}. The invoice waits for it.")
    if row.refused_packs and row.packs_as_entered >= row.billed_packs:
        return Difference("", f"{name}: billed, and refused", detail, short, outcome=_claim(short, currency))
    choices = {Answer.CLAIM: "Claim it", Answer.AS_BILLED: "It did come"}
    # What is on no line of the delivery was never counted, so nobody has yet said that it is missing.
    answer = Answer(said) if said in choices else Answer.CLAIM if row.expected else None
    outcome = recounted if row.is_recounted else _claim(short, currency) * bool(answer)
    return Difference(row.count_question, title, detail, short, choices, answer, outcome, is_about_money=False)


def _claim(value: Decimal, currency: str) -> str:
    return f"{money(value, currency)} will be claimed back."


def _repriced(row: Row, name: str, currency: str) -> Difference:
    agreed, unit, answer = row.agreed, row.item.unit, row.price_answer
    assert agreed
    now, before = money(row.pack_price, currency), money(agreed.pack_price, currency)
    if not row.is_weighed and not row.is_new_pack:
        now += f" a {container(agreed.pack_name) or 'pack'}"
    elif row.is_weighed:
        now = unit_price(row.cost / row.billed, unit, currency)
        before = unit_price(agreed.pack_price / agreed.pack_size, unit, currency)
    title = f"{name}: price {'up' if row.rise > 0 else 'down'}"
    if row.is_new_pack:
        title = f"{name}: new pack"
        now, before = f"{amount(row.pack_size, unit)} for {now}", f"{amount(agreed.pack_size, unit)} for {before}"
    after = " after the discount" * any(part.known.cost.is_discounted for part in row.parts)
    detail = f"Billed {now}{after}. You agreed {before}."
    if row.is_new_pack and row.came and row.kept_as_entered != row.came.accepted:
        detail += f" So {amount(row.kept_as_entered, unit)} came, not {amount(row.came.accepted, unit)}."
    what, updates = "pack" if row.is_new_pack else "price", offer_to_update(row)
    answer = Answer.ONCE if answer == Answer.ACCEPT and not updates else answer
    choices = {Answer.ACCEPT: f"Accept {what}"} if updates else {}
    if row.rise > 0 and not row.is_unchecked:
        choices[Answer.CLAIM] = "Claim it"
    choices[Answer.ONCE] = "Pay once" if updates else "Pay it"
    outcomes = {
        Answer.ACCEPT: f"Plans will buy at {now} from now on.",
        Answer.CLAIM: _claim(row.rise, currency),
        Answer.ONCE: f"You pay what is billed. The {what} in your list stays as it is.",
    }
    choices = choices if len(choices) > 1 or not answer else {}
    return Difference(
        row.price_question, title, detail, row.rise or None, choices, answer, outcomes[answer] if answer else ""
    )


def _of_charge(charge: Charge, currency: str) -> Difference | None:
    if not charge.excess:
        return None
    if not charge.is_fee:
        title, detail = f"{charge.name}: not stock", "It is not part of the delivery."
    elif charge.agreed:
        title = f"{charge.name}: higher than agreed"
        detail = f"Billed {money(charge.cost, currency)}. You agreed {money(charge.agreed, currency)}."
    else:
        title, detail = charge.name, "No fee was agreed."
    outcome = {Answer.CLAIM: _claim(charge.excess, currency), Answer.ACCEPT: "You pay it.", None: ""}[charge.answer]
    choices = {Answer.ACCEPT: "Pay it", Answer.CLAIM: "Claim it"}
    return Difference(charge.question, title, detail, charge.excess, choices, charge.answer, outcome)
