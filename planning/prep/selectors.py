"""What the kitchen is to make now. Pages, the API and the tools only display it."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

from django.db.models import Max

from engine.prep.contract import Lack, PrepLine
from engine.prep.listing import prep_list
from engine.snapshot import Snapshot
from planning.branches.cache import cached
from planning.branches.local import in_english
from planning.branches.models import Branch
from planning.catalogue.models import Ingredient, PrepRoutine, Recipe
from planning.catalogue.recipes import RecipeBook
from planning.ledger.services.batches import batch_outputs
from planning.ledger.stock import Stock, stock_and_trade
from planning.plans.recent_snapshot import cached_between_tickets, recent_snapshot
from planning.prep.after_service import AfterService, is_service_over
from planning.prep.made import recorded_today
from planning.prep.rows import Lacking, Portion, PrepRow
from planning.prep.stations import by_station
from planning.prep.top_ups import is_top_up

# A line that is done keeps its place on Today for this long, in reach of its label and of Undo.
DONE_STAYS = timedelta(minutes=30)
MOST_ON_TODAY = 6


@dataclass(frozen=True)
class DayList:
    today: date
    day: date
    """Tomorrow, once today's service is over."""
    drawn_up: datetime
    is_closed: bool
    is_in_service: bool
    awaits_sales: bool
    """Service is over, and the forecast stands in for its sales."""
    stations: dict[str, list[PrepRow]]

    @property
    def rows(self) -> list[PrepRow]:
        return [row for rows in self.stations.values() for row in rows]

    def row_of(self, prep: Ingredient) -> PrepRow | None:
        return next((row for row in self.rows if row.prep == prep), None)

    @property
    def open_now(self) -> list[PrepRow]:
        return [row for row in self.rows if row.is_open and not row.is_for_later and not row.is_unknown]

    @property
    def pressing(self) -> list[PrepRow]:
        rows = self.rows
        return [row for row in self.open_now if not (self.is_in_service and is_top_up(row, rows))]

    @property
    def uncounted(self) -> list[PrepRow]:
        return [row for row in self.rows if row.is_unknown]

    @property
    def for_tomorrow(self) -> list[PrepRow]:
        return [row for row in self.rows if row.is_open and row.is_for_later and not row.is_unknown]

    @property
    def in_short(self) -> list[PrepRow]:
        """For Today: the first few that are pressing, among those that were just made."""
        first, lately = {row.prep.pk for row in self.pressing[:MOST_ON_TODAY]}, self.drawn_up - DONE_STAYS
        return [row for row in self.rows if row.prep.pk in first or any(made.at > lately for made in row.made)]

    @property
    def left_out(self) -> int:
        return len(self.pressing[MOST_ON_TODAY:])


def prep_list_of(branch: Branch) -> DayList | None:
    """None if nothing is made in batches."""
    if not cached(branch, "has_batches", _has_stocked_preps):
        return None
    # It holds no words, so every language shares one.
    with in_english():
        return cached_between_tickets(branch, "prep_list", lambda: _draw_up(branch))


def _has_stocked_preps() -> bool:
    ever = Recipe.objects.filter(stocked=True, prep__active=True).values("prep")
    book = RecipeBook.load(prep__in=ever) if ever.exists() else RecipeBook({})
    return any(book.version(subject).stocked and book.version(subject).lines for subject in book.versions)


def _draw_up(branch: Branch) -> DayList:
    today, (stock, trade) = branch.today(), stock_and_trade(branch)
    if is_over := is_service_over(trade):
        snapshot, listed = _after_service(branch)
    else:
        listed = _from(snapshot := recent_snapshot(branch))
    items = {str(pk): held.ingredient for pk, held in stock.items()}
    routines = {routine.prep_id: routine for routine in PrepRoutine.objects.defer("method")}
    newest = dict(batch_outputs(branch).values_list("ingredient").annotate(Max("fact")).order_by())
    made, awaits_sales = recorded_today(branch), is_over and trade.on(today).lacks_sales
    rows = []
    for day, line in listed.values():
        prep, held = items[line.prep], stock[int(line.prep)]
        routine = routines.get(prep.pk) or PrepRoutine()
        feeding = (other for _, other in listed.values() if other.batches and line.prep in other.for_preps)
        rows.append(
            PrepRow(
                prep=prep,
                station=routine.station,
                step=routine.step,
                line=line,
                day=day,
                is_for_later=day > today,
                books=held.quantity,
                lacks_sales=bool(held.missing_days),
                is_estimated=held.estimated or awaits_sales,
                is_assumed_made=routine.assumed_made,
                assumed=held.assumed_batch,
                # Under `cash`, the engine takes all that is expected as booked.
                booked=Decimal(0) if snapshot.policy.objective == "cash" else line.booked,
                lacking=[_lacking(lack, stock[int(lack.ingredient)]) for lack in line.lacking],
                used_in=_used_in(snapshot, line.prep),
                goes_into=[Portion(items[name], taken) for name, taken in line.for_preps.items()],
                waits_for=[items[other.prep] for other in feeding],
                made=[batch for batch in made if batch.prep == prep],
                last_batch=newest.get(prep.pk, 0),
            )
        )
    is_closed = snapshot.start in snapshot.closed
    is_in_service = not is_over and snapshot.part_day is not None
    return DayList(today, snapshot.start, branch.now(), is_closed, is_in_service, awaits_sales, by_station(rows))


def _lacking(lack: Lack, stock: Stock) -> Lacking:
    return Lacking(stock.ingredient, lack.short, lack.due_today, stock.frozen)


def _used_in(snapshot: Snapshot, prep: str) -> set[int]:
    return {int(item.id) for item in snapshot.ingredients if item.batch and prep in item.batch.recipe}


def _from(snapshot: Snapshot) -> dict[str, tuple[date, PrepLine]]:
    return {line.prep: (snapshot.start, line) for line in prep_list(snapshot).lines}


def _after_service(branch: Branch) -> tuple[Snapshot, dict[str, tuple[date, PrepLine]]]:
    """Tomorrow's list, but for what must be started tonight to be ready in time."""
    evening = AfterService(branch)
    snapshot = evening.tomorrow()
    listed = _from(snapshot)
    if any(item.batch and item.batch.lead_days for item in snapshot.ingredients):
        listed |= {prep: (day, line) for prep, (day, line) in _from(evening.tonight()).items() if line.batches}
    return snapshot, listed
