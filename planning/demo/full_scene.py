"""What the fuller demo is given to show: a stocked freezer, a lot that will spoil, and an invoice to check."""

from datetime import date
from decimal import Decimal

from planning.branches.models import DAY, Branch, User
from planning.catalogue.models import Ingredient, Offer, Supplier
from planning.demo.full_sample import BUTCHER, PORK, SQUID
from planning.demo.habit import Habit
from planning.demo.sample import named
from planning.demo.trading import next_key
from planning.invoices.models import Kind
from planning.invoices.services.drafts import edit_draft, place_draft, save_line, say_what_it_is
from planning.invoices.services.intake import start_typing
from planning.ledger.services.freezer import freeze_stock
from planning.orders.arrivals import Arrival
from planning.orders.goods import Goods
from planning.orders.services.receiving import receive_delivery

FROZEN_FOR_DAYS = 24
SPARE_SLABS = 8
PRICE_RISE = Decimal("1.50")


def stock_the_freezer(staff: User, branch: Branch, first_day: date) -> None:
    squid = named(Ingredient, SQUID)
    kilos = round(Habit(branch).use(squid, first_day, FROZEN_FOR_DAYS), 0)
    _take_in(staff, branch, squid, kilos, note="A boat's whole catch, for the freezer.")
    freeze_stock(actor=staff, branch=branch, ingredient=squid, quantity=kilos, key=next_key(branch))


def leave_work_to_do(staff: User, branch: Branch) -> None:
    _type_an_invoice(staff, branch)
    use_by, note = branch.today() + 2 * DAY, "Bought for a banquet that was called off."
    _take_in(staff, branch, named(Ingredient, PORK), Decimal(SPARE_SLABS), note=note, use_by=use_by)


def _take_in(
    staff: User, branch: Branch, item: Ingredient, packs: Decimal, *, note: str, use_by: date | None = None
) -> None:
    offer = Offer.objects.get(ingredient=item)
    arrivals = [Arrival(goods=Goods.of_offer(offer, packs), use_by=use_by)]
    receive_delivery(
        actor=staff, branch=branch, supplier=offer.supplier, arrivals=arrivals, key=next_key(branch), note=note
    )


def _type_an_invoice(staff: User, branch: Branch) -> None:
    """For the butcher's last delivery, with one price above what was agreed."""
    receipt = branch.receipts.filter(supplier=named(Supplier, BUTCHER)).latest("pk")
    draft = start_typing(actor=staff, branch=branch, key="demo/invoice")
    edit_draft(actor=staff, draft=draft, supplier=receipt.supplier, number="FICTIONAL-1042", date=receipt.fact.day)
    total = receipt.fees
    for index, line in enumerate(receipt.lines.select_related("ingredient", "offer")):
        price = line.pack_price + (0 if index else PRICE_RISE)
        figures = {"quantity": line.packs, "unit_price": price, "amount": round(line.packs * price, 2)}
        save_line(actor=staff, draft=draft, description=line.ingredient.name, code=line.code, **figures)
        total += figures["amount"]
    fee = save_line(actor=staff, draft=draft, description="Delivery", amount=receipt.fees)
    say_what_it_is(actor=staff, draft=draft, line=fee, meaning=Kind.FEE)
    edit_draft(actor=staff, draft=draft, total=total)
    place_draft(actor=staff, draft=draft, receipts=[receipt])
