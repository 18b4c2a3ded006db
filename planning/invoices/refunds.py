"""Which claims are settled by what a supplier gives back: a credit note, or a negative line on an invoice."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from planning.invoices.identifying import Known, kept_item
from planning.invoices.models import Draft, Kind
from planning.invoices.selectors import invoices_for
from planning.orders.models import Credit, Settlement, number_key
from planning.orders.selectors import open_credits

CLAIMS = "claims"
ZERO = Decimal(0)


@dataclass(frozen=True)
class Settling:
    known: Known
    claim: Credit
    amount: Decimal
    entered: Settlement | None = None
    """Someone has already entered this credit note on the claim by hand."""


@dataclass(frozen=True)
class Refunds:
    lines: Sequence[Known]
    claims: Sequence[Credit]
    """All that the supplier owes."""
    settlings: Sequence[Settling]

    @property
    def given(self) -> Decimal:
        return sum((abs(each.cost.net) for each in self.lines), ZERO)

    @property
    def unclaimed(self) -> Decimal:
        return self.given - sum(settling.amount for settling in self.settlings)

    def on(self, claim: Credit) -> Decimal:
        return sum((each.amount for each in self.settlings if each.claim == claim and not each.entered), ZERO)


def refunds_of(draft: Draft, known: Sequence[Known]) -> Refunds:
    lines = [each for each in known if (each.cost.net > 0 if draft.is_credit else each.cost.net < 0)]
    if not lines:
        return Refunds([], [], [])
    claims = [claim for claim in open_credits(draft.branch) if claim.line.receipt.supplier_id == draft.supplier_id]
    left = {each.line.pk: abs(each.cost.net) for each in lines}
    settlings: list[Settling] = []

    def settle(claim: Credit, most: Decimal, only: Sequence[Known], entered: Settlement | None = None) -> Decimal:
        for each in only:
            if amount := min(most, left[each.line.pk]):
                settlings.append(Settling(each, claim, amount, entered))
                left[each.line.pk] -= amount
                most -= amount
        return most

    for entered in _entered_by_hand(draft):
        settle(entered.credit, entered.amount, sorted(lines, key=lambda e: not _is_about(e, entered.credit)), entered)
    unsettled = [each for each in lines if left[each.line.pk]]
    if CLAIMS in draft.answers:
        chosen = [claim for claim in claims if claim.pk in draft.answers[CLAIMS]]
    else:
        chosen = _likeliest(draft, unsettled, claims)
    owed = {c: settle(c, c.owed, [each for each in lines if _is_about(each, c)]) for c in chosen}
    for claim in chosen:
        is_said = CLAIMS in draft.answers
        settle(claim, owed[claim], [each for each in lines if is_said or each.is_open or not each.item])
    return Refunds(lines, claims, settlings)


def _entered_by_hand(draft: Draft) -> list[Settlement]:
    theirs = Settlement.objects.filter(
        credit__in=Credit.objects.in_force().filter(
            line__receipt__branch=draft.branch, line__receipt__supplier=draft.supplier
        ),
        reversal=None,
        written_off=False,
    )
    rows = theirs.exclude(reference="").select_related("credit__line__ingredient").order_by("id")
    return [row for row in rows if draft.invoice_key and number_key(row.reference) == draft.invoice_key]


def _is_about(known: Known, claim: Credit) -> bool:
    if claim.is_for_a_charge:
        return known.kind in (Kind.FEE, Kind.OTHER)
    return known.item == kept_item(claim.line.ingredient)


def _likeliest(draft: Draft, lines: Sequence[Known], claims: Sequence[Credit]) -> list[Credit]:
    """By the invoice that it names, then by item and amount. A line of no known item needs the amount to agree."""
    keys = set(map(number_key, draft.references)) - {""}
    named = [claim for claim in claims if keys and keys & _invoice_keys(claim)]
    given = sum(abs(each.cost.net) for each in lines)
    for group in (named, claims):
        is_unnamed = all(not each.item or any(_is_about(each, claim) for claim in group) for each in lines)
        if group and is_unnamed and draft.is_credit and given == sum(claim.owed for claim in group):
            return list(group)
    chosen: list[Credit] = []
    for each in lines:
        amount, free = abs(each.cost.net), [claim for claim in named or claims if claim not in chosen]
        fitting = [claim for claim in free if _is_about(each, claim) and (draft.is_credit or each.item)]
        if not each.item:
            fitting = [claim for claim in free if claim.owed == amount] or fitting or (free if named else [])
        for claim in sorted(fitting, key=lambda claim: claim.owed != amount):
            if amount > 0:
                chosen.append(claim)
                amount -= claim.owed
    return chosen


def _invoice_keys(claim: Credit) -> set[str]:
    receipt = claim.line.receipt
    return {receipt.invoice_key, *invoices_for(receipt).values_list("invoice_key", flat=True)}
