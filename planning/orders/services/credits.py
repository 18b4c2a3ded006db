"""Money that suppliers owe back: goods billed and not kept, prices above the agreed one, and charges."""

from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import LARGEST, to_money, to_quantity
from planning.branches.idempotency import find_repeat, has_values
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit
from planning.branches.wording import money
from planning.catalogue.units import after_merges
from planning.ledger.corrections import in_place_of, require_in_force
from planning.ledger.journal import Draft, Item, append
from planning.ledger.models import Fact, FactKind
from planning.orders import claim_causes
from planning.orders.models import ClaimCancellation, Credit, OrderLine, Receipt, ReceiptLine, Settlement
from planning.orders.selectors import quantity_returned, returnable

CLAIM_IS_GONE = gettext_lazy("This claim has been corrected or taken back since. What is still owed is under Credits.")


def billed_ahead(deliveries: Sequence[ReceiptLine]) -> Decimal:
    """What these lines billed beyond the goods accepted, and no credit claims yet."""
    return max(Decimal(0), sum((line.billed - line.payable for line in deliveries), Decimal(0)) - _claimed(deliveries))


def _claimed(deliveries: Sequence[ReceiptLine]) -> Decimal:
    return sum((credit.amount for credit in Credit.objects.for_overbilling().filter(line__in=deliveries)), Decimal(0))


def claim_overbilling(branch: Branch, line: OrderLine | ReceiptLine) -> None:
    """Under the lock: claim what was billed beyond the goods accepted and those still promised."""
    deliveries = _deliveries(line)
    promised = _worth_of_the_rest(line, deliveries) if isinstance(line, OrderLine) else Decimal(0)
    # No later delivery makes up for a price that was too high.
    overcharged = sum(came.overcharged for came in deliveries)
    overcharged = overcharged and max(0, overcharged - _claimed(deliveries))
    if (due := max(billed_ahead(deliveries) - promised, overcharged)) > 0:
        cause = claim_causes.NOT_DELIVERED
        if overcharged:
            cause = claim_causes.NOT_DELIVERED_AND_OVERPRICED if due > overcharged else claim_causes.OVERPRICED
        reason = f"{line.ingredient}: {cause}"
        Credit.objects.create(line=deliveries[-1], amount=due, reason=reason, at=branch.now())


def claim_charge(branch: Branch, receipt: Receipt, value: Decimal, reason: str) -> Credit:
    """Under the lock: claim what was billed beside the delivery's goods."""
    line = receipt.lines.earliest("id")
    return Credit.objects.create(line=line, is_for_a_charge=True, amount=value, reason=reason, at=branch.now())


def charges_claimed(receipt: Receipt) -> QuerySet[Credit]:
    return Credit.objects.in_force().filter(line__receipt=receipt, is_for_a_charge=True).order_by("id")


def cancel_charge(branch: Branch, claim: Credit, *, moving_to: Receipt | None = None) -> None:
    """Under the lock. `moving_to` is the correction of its delivery, where it is claimed afresh."""
    ClaimCancellation.objects.create(credit=claim, at=branch.now())
    successor = claim_charge(branch, moving_to, claim.amount, claim.reason) if moving_to else None
    carry_settlements(branch, claim.settlements_in_force, successor)


def cancel_claims(branch: Branch, line: OrderLine | ReceiptLine) -> list[Settlement]:
    """Under the lock: drop the line's claims for overbilling. Gives what was settled on them, for `claim_afresh`."""
    claims = list(_claims(line))
    ClaimCancellation.objects.bulk_create(ClaimCancellation(credit=claim, at=branch.now()) for claim in claims)
    return [settlement for claim in claims for settlement in claim.settlements_in_force]


def claim_afresh(branch: Branch, line: OrderLine | ReceiptLine, settlements: Sequence[Settlement]) -> None:
    line.refresh_from_db()
    claim_overbilling(branch, line)
    carry_settlements(branch, settlements, _claims(line).last())


def carry_settlements(branch: Branch, settlements: Sequence[Settlement], credit: Credit | None) -> None:
    """To the claim that takes the place of theirs. A credit note is money, and must fit. A write-off shrinks to fit."""
    left = credit.amount if credit else Decimal(0)
    if (credited := sum((part.amount for part in settlements if not part.written_off), Decimal(0))) > left:
        terms = {
            "amount": local.money(credited, branch.currency),
            "credit": settlements[0].credit,
            "left": local.money(left, branch.currency),
        }
        raise RefusedError(
            _(
                "The supplier has credited %(amount)s for “%(credit)s”, and %(left)s would be claimed. "
                "Correct that credit note, or take it back, first."
            )
            % terms
        )
    for part in sorted(settlements, key=lambda part: part.written_off):
        if credit and (value := min(part.amount, left)):
            terms = {"written_off": part.written_off, "reference": part.reference, "at": part.at}
            credit.settlements.create(key=f"settlement/{part.pk}", amount=value, **terms)
            left -= value


def carried_on(settlement: Settlement) -> Settlement:
    """As it is now, after any corrections of its claim's delivery."""
    ours = Settlement.objects.filter(credit__line__receipt__branch=settlement.credit.line.receipt.branch_id)
    while later := ours.filter(key=f"settlement/{settlement.pk}").first():
        settlement = later
    return settlement


def _deliveries(line: OrderLine | ReceiptLine) -> list[ReceiptLine]:
    """Those in force, in the order in which they came."""
    lines = line.receipt_lines.all() if isinstance(line, OrderLine) else ReceiptLine.objects.filter(pk=line.pk)
    return list(lines.in_force().order_by("receipt__fact__happened_at", "id"))


def _claims(line: OrderLine | ReceiptLine) -> QuerySet[Credit]:
    return Credit.objects.for_overbilling().filter(line__in=_deliveries(line)).order_by("id")


def _worth_of_the_rest(line: OrderLine, deliveries: Sequence[ReceiptLine]) -> Decimal:
    """At the price on the invoice, which may not be the order's."""
    terms = next((came for came in reversed(deliveries) if came.ingredient_id == line.ingredient_id), line)
    return to_money(line.quantity_to_come * terms.pack_price / terms.pack_size)


def return_goods(
    *, actor: User, line: ReceiptLine, quantity: Decimal, reason: str, key: str, at: datetime | None = None
) -> Credit:
    """Send accepted goods back. They leave stock, are not waste, and the order stays as it is."""
    with acting(actor, branch := line.receipt.branch, Right.RECORD):
        returns = Credit.objects.filter(returned__branch=branch)
        if repeated := find_repeat(returns, key, is_return_of(line, quantity, reason), column="returned__key"):
            if not repeated.is_in_force:
                raise ConflictError(str(CLAIM_IS_GONE))
            return repeated
        return save_return(branch, line, quantity, actor=actor, reason=reason, key=key, at=at)


def save_return(
    branch: Branch,
    line: ReceiptLine,
    quantity: Decimal,
    *,
    actor: User,
    reason: str,
    key: str,
    at: datetime | None = None,
    corrects: Fact | None = None,
) -> Credit:
    """Under the lock."""
    require_in_force(line.receipt.fact)
    left, unit = returnable(line), line.ingredient.unit
    if not quantity.is_finite() or not 0 < quantity <= left:
        terms = {"quantity": local.amount(left, unit), "item": line.ingredient}
        raise RefusedError(_("%(quantity)s of this delivery of %(item)s can still go back.") % terms)
    # The difference of two rounded values, so that returns in parts add up to what was paid.
    before, after = (to_money(line.payable * kept / line.accepted) for kept in (left, left - quantity))
    value = before - after
    item = Item(line.ingredient, quantity, line.use_by, value)
    summary = f"Returned {item} to {line.receipt.supplier}"
    draft = Draft(kind=FactKind.RETURN, key=key, at=at, items=[item, *_held_as(item)], note=reason)
    draft = in_place_of(corrects, draft) if corrects else draft
    [fact] = append(branch, [draft], actor=actor, trigger=Trigger.DELIVERY, summary=summary)
    described = f"{item} returned: {reason}" if reason else f"{item} returned"
    return Credit.objects.create(line=line, returned=fact, amount=value, reason=described, at=branch.now())


def is_return_of(line: ReceiptLine, quantity: Decimal, reason: str) -> Callable[[Credit], bool]:
    asked = line, reason, to_quantity(quantity) if quantity.is_finite() and abs(quantity) <= LARGEST else None
    return lambda credit: (credit.line, credit.returned and credit.returned.note, quantity_returned(credit)) == asked


def _held_as(item: Item) -> list[Item]:
    """After a merge the goods are in the kept item's stock. The line under the old name is what `returnable` reads."""
    kept, quantity = after_merges(item.ingredient, item.quantity)
    return [] if kept == item.ingredient else [Item(kept, quantity, item.use_by)]


def settle_credit(
    *, actor: User, credit: Credit, value: Decimal, key: str, reference: str = "", written_off: bool = False
) -> Settlement:
    """Record a credit note for some or all of a claim, or give that much of it up."""
    branch = credit.line.receipt.branch
    with acting(actor, branch, Right.MANAGE):
        credit.refresh_from_db()
        same = has_values(amount=value, written_off=written_off, reference=reference)
        if repeated := find_repeat(credit.settlements.all(), key, same):
            return repeated
        if not Credit.objects.in_force().filter(pk=credit.pk).exists():
            raise ConflictError(str(CLAIM_IS_GONE))
        if not value.is_finite() or not 0 < value <= credit.owed:
            raise RefusedError(
                _("%(amount)s is still owed on this claim. Enter up to that.")
                % {"amount": local.money(credit.owed, branch.currency)}
            )
        settlement = Settlement(
            credit=credit, key=key, amount=value, written_off=written_off, reference=reference, at=branch.now()
        )
        validate(settlement)
        settlement.save()
        summary = f"{money(value, branch.currency)} {'written off' if written_off else 'credited'}: {credit}"
        audit(branch, actor=actor, action="credit.settle", summary=summary, detail={"credit": credit.pk})
        return settlement
