"""What other branches can spare of the things that a plan is about to pay extra for, or run out of."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from engine.projection import ZERO, shortage
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Basis, Ingredient
from planning.ledger.models import Transfer
from planning.plans.models import PlanVersion
from planning.plans.selectors import confirmation_of, unsent_deliveries
from planning.plans.status import BranchStatus
from planning.plans.supply import Runway

NEAR = 2 * DAY
# The most branches to look at. Each means reading its stock and its plan, which is too slow for all of a large chain.
MOST_ASKED = 3


@dataclass(frozen=True)
class SpareStock:
    """An ingredient that is needed. Of other branches, it reveals only their names and what they can spare."""

    ingredient: Ingredient
    wanted: Decimal
    by: date
    pays_emergency_fee: bool
    spare: list[tuple[str, Decimal]]
    """Branch names and quantities, the most first."""


def spare_elsewhere(version: PlanVersion) -> list[SpareStock]:
    """For unsent lines that pay an emergency fee, and shortfalls up to the day after tomorrow. Soonest first."""
    if not Branch.objects.exclude(pk=version.branch_id).exists():
        return []
    today = version.branch.today()
    rushed = [
        (line.ingredient_id, due.arrives, line.quantity)
        for due in unsent_deliveries(version)
        if due.emergency_fee
        for line in due.lines.all()
    ]
    short = [(int(gap.ingredient), gap.day, gap.quantity) for gap in confirmation_of(version).candidate.shortfalls]
    wants = sorted((day, pk, quantity) for pk, day, quantity in [*rushed, *short] if today <= day <= today + NEAR)
    if not wants:
        return []
    first_days = {pk: day for day, pk, _ in reversed(wants)}
    spare = {other.name: dict(_spare_at(other, first_days)) for other in neighbours(version.branch)}
    found = [
        SpareStock(
            ingredient,
            sum((quantity for _, wanted, quantity in wants if wanted == pk), ZERO),
            first_days[pk],
            any(wanted == pk for wanted, _, _ in rushed),
            sorted(((name, held[pk]) for name, held in spare.items() if pk in held), key=lambda offer: -offer[1]),
        )
        for pk, ingredient in Ingredient.objects.in_bulk(first_days).items()
    ]
    return sorted((item for item in found if item.spare), key=lambda item: (item.by, item.ingredient.name))


def neighbours(branch: Branch) -> list[Branch]:
    """The branches to ask: those that it has exchanged stock with most often, and then those with the nearest ids."""
    sent = Transfer.objects.in_force().filter(sent__branch=branch).values_list("destination", flat=True)
    exchanges = Counter([*sent, *branch.incoming_transfers.values_list("sent__branch", flat=True)])
    others = Branch.objects.exclude(pk=branch.pk)
    return sorted(others, key=lambda other: (-exchanges[other.pk], abs(other.pk - branch.pk)))[:MOST_ASKED]


def _spare_at(branch: Branch, wanted_on: dict[int, date]) -> Iterator[tuple[int, Decimal]]:
    """Stock that is in date when it is wanted, and that the branch's own plan could lose without going shorter.

    A branch whose stock or need is unknown spares nothing, and none goes below its par level.
    """
    supplies = BranchStatus(branch).supplies
    pars = dict(branch.buying_rules.filter(basis=Basis.PAR).values_list("ingredient", "minimum"))
    for pk, day in wanted_on.items():
        stock = supplies.stock[pk]
        if pk in pars and stock.quantity is not None:
            spare = sum((lot.quantity for lot in stock.lots if lot.use_by >= day and lot.is_ready(day)), ZERO)
            spare -= pars[pk] or ZERO
        else:
            spare = _not_relied_on(supplies.runways[pk], day) if pk in supplies.runways else ZERO
        if spare > 0:
            yield pk, spare


def _not_relied_on(runway: Runway, day: date) -> Decimal:
    ahead = max((day - runway.start).days, 0)
    movable = [lot for lot in runway.on_hand if lot.first <= ahead <= lot.last]
    staying = [lot for lot in runway.on_hand if lot not in movable] + runway.committed
    relied_on = sum(shortage(staying, runway.need), ZERO) - sum(shortage(staying + movable, runway.need), ZERO)
    return sum((lot.quantity for lot in movable), ZERO) - relied_on
