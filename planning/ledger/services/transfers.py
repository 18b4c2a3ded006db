"""Moving stock between branches. It is sent, then received, and keeps its cost and its date."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import to_money, to_quantity
from planning.branches.idempotency import find_repeat
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.branches.wording import some_of
from planning.catalogue.costing import Costs
from planning.catalogue.models import Ingredient
from planning.catalogue.plausibility import overdrawing_doubt
from planning.ledger.corrections import require_in_force
from planning.ledger.journal import Draft, Item, append
from planning.ledger.lots import ZERO, Part
from planning.ledger.models import Fact, FactKind, StockLine, Transfer, TransferArrival
from planning.ledger.stock import stock_of


def send_transfer(
    *,
    actor: User,
    branch: Branch,
    destination: Branch,
    quantities: Mapping[Ingredient, Decimal],
    key: str,
    note: str = "",
    beyond_the_books: bool = False,
) -> Transfer:
    """The lots in date that expire first go first. More than the books hold leaves only if `beyond_the_books`."""
    with acting(actor, branch, Right.RECORD):
        wanted = wanted_of(quantities)
        sent, asked = Transfer.objects.filter(sent__branch=branch), (destination, wanted, note)
        if repeated := find_repeat(
            sent,
            key,
            lambda row: (row.destination, quantities_in(row.sent), row.sent.note) == asked,
            column="sent__key",
        ):
            require_in_force(repeated.sent)
            return repeated
        if destination == branch:
            raise RefusedError(_("Choose another branch to send it to."))
        items = list(_pick(branch, wanted, beyond_the_books=beyond_the_books))
        draft = Draft(kind=FactKind.TRANSFER_OUT, key=key, items=items, note=note)
        summary = f"Sent to {destination}: {some_of(items)}"
        [fact] = append(branch, [draft], actor=actor, trigger=Trigger.CORRECTION, summary=summary)
        return Transfer.objects.create(sent=fact, destination=destination)


def receive_transfer(
    *, actor: User, transfer: Transfer, arrived: Mapping[int, Decimal] | None = None
) -> TransferArrival:
    """`arrived` is by the sent line's id, and a line left out came whole. What is missing is a transfer loss."""
    with acting(actor, branch := transfer.destination, Right.RECORD):
        require_in_force(transfer.sent)
        draft = arrival_draft(transfer, arrived or {}, f"transfer/{transfer.pk}/{transfer.arrivals.count()}")
        if earlier := transfer.arrivals.in_force().first():
            if not draft.is_saved_as(earlier.received):
                raise ConflictError(
                    _("%(person)s has already received this transfer.") % {"person": earlier.received.author}
                )
            return earlier
        return save_arrival(branch, transfer, draft, actor)


def transfer_doubts(branch: Branch, quantities: Mapping[Ingredient, Decimal]) -> list[str]:
    """`quantities` are what would leave the books now."""
    stock = stock_of(branch)
    doubts = (overdrawing_doubt(item, leaving, stock[item.pk].inventory.total) for item, leaving in quantities.items())
    return list(filter(None, doubts))


def wanted_of(quantities: Mapping[Ingredient, Decimal]) -> dict[Ingredient, Decimal]:
    given = [Item(ingredient, quantity) for ingredient, quantity in quantities.items()]
    wanted = {item.ingredient: rounded for item in given if (rounded := to_quantity(item.quantity))}
    if not wanted or min(wanted.values()) < 0:
        raise RefusedError(_("Enter a quantity above zero for each ingredient that goes, and for at least one."))
    return wanted


def quantities_in(fact: Fact) -> dict[Ingredient, Decimal]:
    totals: dict[Ingredient, Decimal] = defaultdict(Decimal)
    for line in fact.stock_lines.select_related("ingredient").order_by("id"):
        totals[line.ingredient] += line.quantity
    return dict(totals)


def arrival_draft(transfer: Transfer, arrived: Mapping[int, Decimal], key: str) -> Draft:
    lines = list(transfer.sent.stock_lines.select_related("ingredient").order_by("id"))
    if set(arrived) - {line.pk for line in lines}:
        raise RefusedError(_("One of those lines is not part of this transfer."))
    items = [_arrived(line, arrived.get(line.pk, line.quantity)) for line in lines]
    return Draft(kind=FactKind.TRANSFER_IN, key=key, items=[item for item in items if item.quantity])


def save_arrival(branch: Branch, transfer: Transfer, draft: Draft, actor: User) -> TransferArrival:
    """Under the destination's lock."""
    summary = f"Received from {transfer.sent.branch}: {some_of(draft.items) or 'nothing'}"
    [fact] = append(branch, [draft], actor=actor, trigger=Trigger.DELIVERY, summary=summary)
    sent = sum((line.cost or ZERO for line in transfer.sent.stock_lines.all()), ZERO)
    loss = sent - sum((item.cost or ZERO for item in draft.items), ZERO)
    return TransferArrival.objects.create(transfer=transfer, received=fact, loss=loss)


def part_of(line: StockLine, quantity: Decimal) -> Item:
    """With the line's date, and at its cost a unit."""
    cost = None if line.cost is None else to_money(line.cost * quantity / line.quantity)
    return Item.of_lot(line.ingredient, line, quantity, cost)


def _pick(branch: Branch, wanted: Mapping[Ingredient, Decimal], *, beyond_the_books: bool) -> Iterator[Item]:
    stock, costs = stock_of(branch), Costs.load()
    for ingredient, quantity in wanted.items():
        inventory = stock[ingredient.pk].inventory
        if (held := max(ZERO, inventory.total)) < quantity:
            if not beyond_the_books:
                books = local.recorded_amount(held, ingredient.unit)
                terms = {"books": books, "item": ingredient}
                raise RefusedError(
                    _("Only %(books)s of %(item)s is on the books. If there is more, count it first.") % terms
                )
            inventory.find(Part(quantity - inventory.total), branch.today())
        for lot in inventory.pick(quantity, branch.today()):
            unit_cost = costs.of_unit(ingredient.pk) if lot.unit_cost is None else lot.unit_cost
            cost = None if unit_cost is None else to_money(unit_cost * lot.quantity)
            yield Item.of_lot(ingredient, lot, lot.quantity, cost)


def _arrived(line: StockLine, quantity: Decimal) -> Item:
    if not quantity.is_finite() or not 0 <= quantity <= line.quantity:
        raise RefusedError(_("%(line)s was sent, so from nothing up to that much can arrive.") % {"line": line})
    return part_of(line, quantity)
