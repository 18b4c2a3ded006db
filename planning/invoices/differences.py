"""What differs between an invoice and what was ordered and received, in a chef's words and the largest sum first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from django.utils.translation import gettext as _

from planning.branches import local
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
        name = _("%(item)s of %(day)s") % {"item": name, "day": local.short_day(came.receipt.fact.day)}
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
        return local.amount(round(quantity, 3), row.item.unit)
    # At the door a case is known by what is printed on it, and not by the 7.92 L that its cans hold.
    words = row.goods.pack_words if size == row.goods.pack_size else ""
    return f"{local.figure(packs)} × {words or local.amount(size, row.item.unit)}"


def _at_the_door(row: Row, name: str, currency: str) -> Iterator[Difference]:
    ordered, short = row.ordered, row.shortfall
    if not ordered and row.packs and row.answers.get(STOCK) != ADD_TO_STOCK:
        yield Difference(
            "",
            _("%(name)s: not ordered") % {"name": name},
            _("If you sent it back, count it down to 0."),
            row.worth(row.paid_for),
        )
    elif ordered and row.paid_for > ordered.quantity_to_come and not row.is_weighed and not row.is_new_pack:
        extra = row.worth(row.paid_for - ordered.quantity_to_come)
        yield Difference(
            "",
            _("%(name)s: more than ordered") % {"name": name},
            _("You ordered %(quantity)s.") % {"quantity": so_much(row, ordered.quantity_to_come)},
            extra,
        )
    if not short and not row.missing_packs:
        return
    answer = Answer.COMING if row.is_rest_coming else Answer.NOT_COMING
    choices = {Answer.NOT_COMING: _("Claim it") if short else _("Not coming"), Answer.COMING: _("Coming tomorrow")}
    if short:
        title = _("%(name)s: billed, not delivered") % {"name": name}
        detail, outcome = _billed(row, row.kept), _claim(short, currency)
    else:
        assert ordered
        title = (
            _("%(name)s: short") % {"name": name} if row.packs else _("%(name)s: not on the invoice") % {"name": name}
        )
        terms = {"packs": local.figure(ordered.packs_to_come), "pack": ordered.shown_pack, "came": _came(row, row.kept)}
        detail = _("You ordered %(packs)s × %(pack)s, and %(came)s.") % terms
        outcome = _("The rest is not billed. The next plan allows for the gap.")
    if row.is_rest_coming:
        outcome = _("The rest stays on order. The invoice waits for it.") if short else _("The rest stays on order.")
    choices = choices if row.missing_packs else {}
    yield Difference(row.rest_question, title, detail, short or None, choices, answer, outcome, is_about_money=False)


def _came(row: Row, kept: Decimal) -> str:
    """A clause, for the end of a sentence."""
    if not kept:
        return _("you kept none") if row.refused_packs else _("none came")
    count = so_much(row, kept).partition(" × ")[0]
    return _("you kept %(count)s") % {"count": count} if row.refused_packs else _("%(count)s came") % {"count": count}


def _billed(row: Row, kept: Decimal) -> str:
    return _("Billed %(quantity)s, and %(came)s.") % {"quantity": so_much(row, row.billed), "came": _came(row, kept)}


def _miscounted(row: Row, name: str, currency: str) -> Difference:
    gap, said = row.gap_as_entered, row.answers.get(row.count_question)
    detail = _billed(row, row.kept_as_entered)
    recounted = _("The delivery will be corrected to %(quantity)s.") % {"quantity": so_much(row, row.kept)}
    if gap < 0:
        terms = {"billed": so_much(row, row.billed), "kept": so_much(row, row.kept_as_entered)}
        detail = _("Billed %(billed)s, and %(kept)s went into stock.") % terms
        if row.came and returnable(row.came) < row.came.accepted:
            detail += " " + _("Some went back. If the invoice already leaves that out, take back the return first.")
        choices = {
            Answer.AS_BILLED: _("Only %(quantity)s came") % {"quantity": so_much(row, row.billed)},
            Answer.AS_RECEIVED: _("It all came"),
        }
        answer = Answer(said) if said in choices else None
        outcome = (
            recounted if row.is_recounted else _("Stock stays as it is, and you pay what is billed.") * bool(answer)
        )
        title = _("%(name)s: less billed than received") % {"name": name}
        return Difference(
            row.count_question, title, detail, row.worth(gap), choices, answer, outcome, is_about_money=False
        )
    title, short = _("%(name)s: billed, not delivered") % {"name": name}, row.cost - row.worth(row.kept_as_entered)
    if row.is_billed_ahead and row.ordered:
        due = local.short_day(row.ordered.due)
        return Difference(
            "", title, detail, short, outcome=_("The rest is due on %(due)s. The invoice waits for it.") % {"due": due}
        )
    if row.refused_packs and row.packs_as_entered >= row.billed_packs:
        return Difference(
            "", _("%(name)s: billed, and refused") % {"name": name}, detail, short, outcome=_claim(short, currency)
        )
    choices = {Answer.CLAIM: _("Claim it"), Answer.AS_BILLED: _("It did come")}
    # What is on no line of the delivery was never counted, so nobody has yet said that it is missing.
    answer = Answer(said) if said in choices else Answer.CLAIM if row.expected else None
    outcome = recounted if row.is_recounted else _claim(short, currency) * bool(answer)
    return Difference(row.count_question, title, detail, short, choices, answer, outcome, is_about_money=False)


def _claim(value: Decimal, currency: str) -> str:
    return _("%(amount)s will be claimed back.") % {"amount": local.money(value, currency)}


def _repriced(row: Row, name: str, currency: str) -> Difference:
    agreed, unit, answer = row.agreed, row.item.unit, row.price_answer
    assert agreed
    now, before = local.money(row.pack_price, currency), local.money(agreed.pack_price, currency)
    if not row.is_weighed and not row.is_new_pack:
        now = _("%(price)s a %(pack)s") % {"price": now, "pack": local.unit_word(container(agreed.pack_name) or "pack")}
    elif row.is_weighed:
        now = unit_price(row.cost / row.billed, unit, currency)
        before = unit_price(agreed.pack_price / agreed.pack_size, unit, currency)
    title = _("%(name)s: price up") % {"name": name} if row.rise > 0 else _("%(name)s: price down") % {"name": name}
    if row.is_new_pack:
        title = _("%(name)s: new pack") % {"name": name}
        pack = _("%(quantity)s for %(amount)s")
        now = pack % {"quantity": local.amount(row.pack_size, unit), "amount": now}
        before = pack % {"quantity": local.amount(agreed.pack_size, unit), "amount": before}
    if any(part.known.cost.is_discounted for part in row.parts):
        detail = _("Billed %(now)s after the discount. You agreed %(before)s.") % {"now": now, "before": before}
    else:
        detail = _("Billed %(now)s. You agreed %(before)s.") % {"now": now, "before": before}
    if row.is_new_pack and row.came and row.kept_as_entered != row.came.accepted:
        detail += " " + _("So %(quantity)s came, not %(accepted)s.") % {
            "quantity": local.amount(row.kept_as_entered, unit),
            "accepted": local.amount(row.came.accepted, unit),
        }
    if row.is_new_pack:
        accept, once = _("Accept pack"), _("You pay what is billed. The pack in your list stays as it is.")
    else:
        accept, once = _("Accept price"), _("You pay what is billed. The price in your list stays as it is.")
    updates = offer_to_update(row)
    answer = Answer.ONCE if answer == Answer.ACCEPT and not updates else answer
    choices = {Answer.ACCEPT: accept} if updates else {}
    if row.rise > 0 and not row.is_unchecked:
        choices[Answer.CLAIM] = _("Claim it")
    choices[Answer.ONCE] = _("Pay once") if updates else _("Pay it")
    outcomes = {
        Answer.ACCEPT: _("Plans will buy at %(now)s from now on.") % {"now": now},
        Answer.CLAIM: _claim(row.rise, currency),
        Answer.ONCE: once,
    }
    choices = choices if len(choices) > 1 or not answer else {}
    return Difference(
        row.price_question, title, detail, row.rise or None, choices, answer, outcomes[answer] if answer else ""
    )


def _of_charge(charge: Charge, currency: str) -> Difference | None:
    if not charge.excess:
        return None
    if not charge.is_fee:
        title, detail = _("%(name)s: not stock") % {"name": charge.name}, _("It is not part of the delivery.")
    elif charge.agreed:
        title = _("%(name)s: higher than agreed") % {"name": charge.name}
        terms = {"now": local.money(charge.cost, currency), "before": local.money(charge.agreed, currency)}
        detail = _("Billed %(now)s. You agreed %(before)s.") % terms
    else:
        title, detail = charge.name, _("No fee was agreed.")
    outcome = {Answer.CLAIM: _claim(charge.excess, currency), Answer.ACCEPT: _("You pay it."), None: ""}[charge.answer]
    choices = {Answer.ACCEPT: _("Pay it"), Answer.CLAIM: _("Claim it")}
    return Difference(charge.question, title, detail, charge.excess, choices, charge.answer, outcome)
