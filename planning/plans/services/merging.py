"""Merging a duplicate item into the one that is kept, at every branch at once. No fact or past order changes."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction

from engine.triggers import Trigger
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import to_money
from planning.branches.models import Branch, User
from planning.branches.wording import some_of
from planning.catalogue.cooked import Cooked
from planning.catalogue.models import BuyingRule, Ingredient, Offer
from planning.catalogue.recipes import RecipeBook
from planning.catalogue.services import absorbing
from planning.catalogue.services.absorbing import Pair
from planning.catalogue.services.editing import editing
from planning.ledger.journal import Draft, Item, append
from planning.ledger.models import FactKind, Transfer
from planning.ledger.services.prep_routines import inherit_routine
from planning.ledger.services.stock import record_count
from planning.ledger.stock import stock_of
from planning.orders.models import COMMITTED, OrderLine, PurchaseOrder, StandingLine
from planning.plans.models import Pin

Counts = Mapping[Branch, Decimal]
"""How much of the duplicate each branch holds now, in the duplicate's unit."""


class UnknownStockError(RefusedError):
    """Adding an unknown quantity to a counted one would pass it off as zero."""

    def __init__(self, duplicate: Ingredient, branches: list[Branch]) -> None:
        self.branches = branches
        super().__init__(f"Nobody knows how much {duplicate} there is at {some_of(branches)}. Count it first.")


@dataclass(frozen=True)
class AtBranch:
    """What a branch has of the kept item after the merge."""

    branch: Branch
    stock: Decimal | None
    rule: BuyingRule | None
    pin: Pin | None
    orders: list[PurchaseOrder]
    """Those that still bring the duplicate, which now arrives as the kept item."""
    edits_dropped: int


@dataclass(frozen=True)
class Merge:
    rate: Decimal
    recipes: list[Cooked]
    offers: list[Offer]
    standing_lines: int
    branches: list[AtBranch]


def preview_merge(
    *, actor: User, branch: Branch, duplicate: Ingredient, kept: Ingredient, counts: Counts | None = None
) -> Merge:
    """The merge itself, rolled back, so that it cannot differ from what follows."""
    with transaction.atomic():
        merge = merge_items(actor=actor, branch=branch, duplicate=duplicate, kept=kept, counts=counts)
        transaction.set_rollback(True)
    return merge


def merge_items(
    *, actor: User, branch: Branch, duplicate: Ingredient, kept: Ingredient, counts: Counts | None = None
) -> Merge:
    """Raises `MissingConversionError` or `UnknownStockError` for what must be asked first."""
    with editing(actor, branch) as announce:
        duplicate, kept = (Ingredient.objects.get(pk=item.pk) for item in (duplicate, kept))
        _check(duplicate, kept)
        pair = Pair.pooling_units(duplicate, kept)
        for place, quantity in (counts or {}).items():
            record_count(
                actor=actor, branch=place, items=[Item(duplicate, quantity)], key=f"merge/{duplicate.pk}/count"
            )
        if unknown := [place for place in Branch.objects.order_by("pk") if _would_hide_unknown_stock(pair, place)]:
            raise UnknownStockError(duplicate, unknown)

        absorbing.retire(pair)
        # Before stock moves: today's sales go by the new recipes, so they must not come off the duplicate as well.
        recipes = absorbing.rewrite_recipes(pair, branch.now())
        offers = absorbing.succeed_offers(pair)
        absorbing.move_shelves(pair)
        inherit_routine(duplicate, kept, branch.today())
        standing = StandingLine.objects.filter(standing_order__active=True)
        standing_lines = sum(standing.filter(offer=old).update(offer=new) for old, new in offers.items())
        # This trigger blocks approving and sending until there is a new plan, which will have one item instead of two.
        summary, detail = f"Merged {duplicate} into {kept}", {"id": duplicate.pk, "into": kept.pk, "rate": pair.rate}
        announce(Trigger.MANAGER_EDIT, "ingredient.merge", summary, detail)
        branches = [_merge_at(place, pair, offers, actor, summary) for place in Branch.objects.order_by("pk")]
        return Merge(pair.rate, recipes, list(offers.values()), standing_lines, branches)


def _check(duplicate: Ingredient, kept: Ingredient) -> None:
    if duplicate == kept:
        raise RefusedError("Choose two different items.")
    for item in (duplicate, kept):
        if item.merged_into:
            raise ConflictError(f"{item} has already been merged into {item.merged_into}.")
    if not kept.active:
        raise RefusedError(f"{kept} is no longer in use. Keep the other one.")
    book = RecipeBook.load(prep__isnull=False)
    if (old := _nature(book, duplicate)) != (new := _nature(book, kept)):
        raise RefusedError(f"{duplicate} is {old} and {kept} is {new}. Make them alike before merging them.")
    if travelling := Transfer.objects.on_the_way().filter(sent__stock_lines__ingredient=duplicate).first():
        raise RefusedError(f"Some {duplicate} is on its way to {travelling.destination}. Receive it there first.")
    if figure := duplicate.figures.filter(on_sheet=True).first():
        raise RefusedError(f"{duplicate} is on the count sheet at {figure.branch}. Finish that count first.")


def _nature(book: RecipeBook, item: Ingredient) -> str:
    if not book.is_prep(item.pk):
        return "bought"
    return "made as it is needed" if book.passes_through(item.pk) else "made in batches"


def _would_hide_unknown_stock(pair: Pair, branch: Branch) -> bool:
    """Where the kept item was never counted, the total is unknown anyway."""
    if RecipeBook.load(prep=pair.duplicate).passes_through(pair.duplicate.pk):
        return False
    stock = stock_of(branch)
    return stock[pair.duplicate.pk].quantity is None and bool(stock[pair.kept.pk].counts)


def _merge_at(branch: Branch, pair: Pair, offers: Mapping[int, Offer], actor: User, note: str) -> AtBranch:
    if items := _stock_to_move(branch, pair):
        draft = Draft(kind=FactKind.CORRECTION, key=f"merge/{pair.duplicate.pk}", items=items, note=note)
        append(branch, [draft], actor=actor, trigger=Trigger.CORRECTION, summary=f"Stock moved to {pair.kept}")
    rule, orders = absorbing.inherit_rule(pair, branch), _redirect_orders(branch, pair, offers)
    # The duplicate's edits are dropped. If they were kept, they would be bought on top of the kept item's own lines.
    edits = branch.line_edits.filter(offer__ingredient=pair.duplicate)
    dropped = edits.unplaced().filter(arrives__gte=branch.today()).count()
    edits.delete()
    return AtBranch(branch, stock_of(branch)[pair.kept.pk].quantity, rule, _inherit_pin(branch, pair), orders, dropped)


def _stock_to_move(branch: Branch, pair: Pair) -> list[Item]:
    """Lot by lot, with dates and costs. What was used beyond the books came from the kept item's shelf."""
    stock, items = stock_of(branch)[pair.duplicate.pk], []
    for lot in stock.lots:
        cost = None if lot.unit_cost is None else to_money(lot.unit_cost * lot.quantity)
        for item, quantity in ((pair.duplicate, -lot.quantity), (pair.kept, lot.quantity * pair.rate)):
            items.append(Item.of_lot(item, lot, quantity, cost))
    if deficit := stock.inventory.deficit:
        items = [Item(pair.duplicate, deficit), *items, Item(pair.kept, -deficit * pair.rate)]
    return items


def _redirect_orders(branch: Branch, pair: Pair, offers: Mapping[int, Offer]) -> list[PurchaseOrder]:
    """The same packs come at the same price, and the plan counts on them for the kept item."""
    lines = OrderLine.objects.filter(order__branch=branch, order__status__in=COMMITTED, ingredient=pair.duplicate)
    still_open = [
        line for line in lines.select_related("order__supplier") if line.packs_not_received or line.packs_to_come
    ]
    for line in still_open:
        line.ingredient, line.offer = pair.kept, offers[line.offer_id] if line.offer_id else None
        line.pack_name, line.pack_size = pair.pack_name(line.pack_name, line.pack_size), pair.converted(line.pack_size)
        validate(line)
        line.save()
    return list(dict.fromkeys(line.order for line in still_open))


def _inherit_pin(branch: Branch, pair: Pair) -> Pin | None:
    """The kept item's own pin comes first, and so does a line of it that a manager fixed with another supplier."""
    own = branch.pins.filter(ingredient=pair.kept).first()
    if not (old := branch.pins.filter(ingredient=pair.duplicate).first()):
        return own
    fixed = branch.line_edits.filter(offer__ingredient=pair.kept, packs__gt=0, arrives__gte=branch.today())
    if own or fixed.exclude(offer__supplier=old.supplier_id).exists():
        old.delete()
        return own
    old.ingredient = pair.kept
    old.save()
    return old
