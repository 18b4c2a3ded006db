"""Have prices, packs, fees or what is on offer changed?"""

from collections.abc import Iterator
from decimal import Decimal

from engine.materiality.basis import Basis
from engine.materiality.contract import Finding
from engine.snapshot import Offer, Supplier
from engine.wording import amount, listed, weekday


def supply_findings(then: Basis, now: Basis, threshold: Decimal) -> Iterator[Finding]:
    yield from _fees(then, now)
    for offer in now.snapshot.offers:
        was = then.offers.get(offer.id)
        bought = any(line.id == offer.id for _, line, _ in now.lines[offer.ingredient])
        if bought and (was is None or _terms(then, was) != _terms(now, offer)):
            before = f"The plan assumed {_pack(then, was)}." if was else "The plan did not know of it."
            yield _about(now, offer, f"is now {_pack(now, offer)}. {before}", material=True)
        elif opening := _opening(then, now, offer, threshold):
            yield _about(now, offer, f"is on offer at {_pack(now, offer)}, {opening}.", material=True)
        elif was and (lost := sorted(set(offer.closed) - set(was.closed))):
            if not any(line.offer == offer.id and line.arrives in lost for line in now.plan):
                days = listed(map(weekday, lost))
                yield _about(now, offer, f"cannot come on {days}, which does not touch the plan.", material=False)
        elif not bought and (was is None or offer != was.model_copy(update={"closed": offer.closed})):
            terms = "unavailable" if offer.max_packs == 0 else _pack(now, offer)
            yield _about(now, offer, f"is now {terms}, which does not touch the plan.", material=False)


def _about(now: Basis, offer: Offer, news: str, *, material: bool) -> Finding:
    message = f"{now.ingredients[offer.ingredient].label} from {now.suppliers[offer.supplier].label} {news}"
    return Finding(
        kind="supply", material=material, ingredient=offer.ingredient, supplier=offer.supplier, message=message
    )


def _terms(basis: Basis, offer: Offer) -> tuple[Decimal, Decimal, str]:
    return offer.pack_price, offer.pack_size, basis.ingredients[offer.ingredient].unit


def _pack(basis: Basis, offer: Offer) -> str:
    item = basis.ingredients[offer.ingredient]
    return f"{basis.money(offer.pack_price)} for {amount(offer.pack_size, item.unit)}"


def _fees(then: Basis, now: Basis) -> Iterator[Finding]:
    """The card's total must be the true total, so any change counts."""
    assumed = {(slot.supplier, slot.arrives): slot.fee for slot in then.deliveries}
    for slot in now.deliveries:
        fee = assumed.get((slot.supplier, slot.arrives), Decimal(0))
        if fee != slot.fee:
            message = (
                f"{now.suppliers[slot.supplier].label} now charges {now.money(slot.fee)} to deliver on "
                f"{weekday(slot.arrives)}. The plan assumed {now.money(fee)}."
            )
            yield Finding(kind="supply", material=True, supplier=slot.supplier, message=message)


def _opening(then: Basis, now: Basis, offer: Offer, threshold: Decimal) -> str | None:
    """Why a new plan might use this offer where the standing one did not, if there is a reason."""
    if offer not in now.problem.offers.get(offer.ingredient, ()) or not now.problem.slots_of(offer):
        return None
    was = next((old for old in then.problem.offers.get(offer.ingredient, ()) if old.id == offer.id), None)
    better = (
        was is None
        or offer.unit_price < was.unit_price * (1 - threshold)
        or _offer_eased(was, offer)
        or any(slot.arrives in was.closed for slot in now.problem.slots_of(offer))
        or _supplier_eased(then.suppliers[was.supplier], now.suppliers[offer.supplier], now)
    )
    if better and now.short[offer.ingredient]:
        return "and the plan runs short of it"
    for _, bought, _ in now.lines[offer.ingredient]:
        bar = bought.unit_price * (1 - threshold)
        if offer.unit_price < bar and (better or (was and was.unit_price >= bar)):
            return f"which undercuts the plan's {_pack(now, bought)}"
    return None


def _offer_eased(was: Offer, offer: Offer) -> bool:
    more_available = was.max_packs is not None and (offer.max_packs is None or offer.max_packs > was.max_packs)
    return more_available or offer.min_packs < was.min_packs or offer.pack_size != was.pack_size


def _supplier_eased(was: Supplier, supplier: Supplier, now: Basis) -> bool:
    return was != supplier and (
        supplier.delivery_fee < was.delivery_fee
        or supplier.emergency_fee < was.emergency_fee
        or supplier.minimum_order < was.minimum_order
        or supplier.lead_days < was.lead_days
        or supplier.cutoff > was.cutoff
        or supplier.add_ons > was.add_ons
        or not set(supplier.delivery_days) <= set(was.delivery_days)
        or any(slot.arrives in was.closed for slot in now.problem.slots[supplier.id])
    )
