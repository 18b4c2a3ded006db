"""Checkpoints, so that stock is not replayed from the first fact each time. One that is out of date is passed over."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date

from django.db.models import Exists, Max, Q, QuerySet
from pydantic import TypeAdapter

from planning.branches.models import DAY, Branch
from planning.branches.revisions import locked
from planning.catalogue.models import AssumedMaking, Basis, Ingredient, Recipe
from planning.catalogue.recipes import RecipeBook
from planning.ledger.assumed_batches import Assuming, Switch, further_batches, switches
from planning.ledger.books import MOST_LEARNED_FROM, Books
from planning.ledger.lots import Lots
from planning.ledger.models import Checkpoint, Fact, FactKind
from planning.ledger.movements import in_order, recorded_movements, sales_movements
from planning.ledger.trade import SUMMARY_KEY, TILL_KEY, Trade

# A late entry puts the checkpoints after it out of date. Most are about the last day or two, so a second is kept here.
BEHIND = 2 * DAY
COUNTS_KEPT = 8
# Raise it when the replay or `Position` changes, and every stored checkpoint is passed over.
REPLAY_VERSION = 5


@dataclass
class Position:
    """The books before any movement of `day`."""

    day: date
    by_usage: set[int]
    books: dict[int, Books]
    first_counted: date = date.max
    missing_days: list[date] = field(default_factory=list)
    switches: list[Switch] = field(default_factory=list)
    """Of assumed batches, as they are now."""


_ADAPTER = TypeAdapter(Position)


def latest_position(branch: Branch, by: date = date.max, *, pinned: bool = True) -> Position:
    """From the latest checkpoint up to that day that still holds, or else from before the first fact.

    During a backfill a `pinned` one serves too, though it lacks the sales that have arrived since.
    """
    terms, tried = _Terms(branch), set[tuple[object, ...]]()
    stored = branch.checkpoints.filter(day__lte=min(by, branch.today())).defer("position").order_by("-day")
    # A worker may pin or replace them while they are tried, and a replay from the first fact is slow.
    while untried := [checkpoint for checkpoint in stored.all() if _stamp(checkpoint) not in tried]:
        for checkpoint in untried:
            serves = terms.allow(checkpoint) or (pinned and terms.allow_pinned(checkpoint))
            if serves and (text := _position_of(checkpoint)):
                return replace(_ADAPTER.validate_json(text), switches=terms.switches)
        tried.update(map(_stamp, untried))
    empty = {pk: Books(Lots(life)) for pk, life in terms.lives}
    return Position(date.min, terms.by_usage, empty, switches=terms.switches)


def advance(
    branch: Branch, position: Position, book: RecipeBook, *, to: date = date.max, trade: Trade | None = None
) -> Trade:
    """Play the days before `to`, and give the trade that was read. `trade` serves if it reaches back far enough."""
    recorded = [movement for movement in recorded_movements(branch, position.day) if movement.day < to]
    counts = [movement for movement in recorded if movement.kind == FactKind.COUNT]
    position.first_counted = min([position.first_counted, *(count.day for count in counts)])
    since = max(position.day, position.first_counted)
    learned_from = (position.books[pk].recent_counts() for pk in position.by_usage)
    needed = min([since, branch.today(), *(branch.business_day(own[0].at) for own in learned_from if own)])
    if not trade or trade.since > needed:
        trade = _reaching_back(Trade.load(branch, since=needed), trade)
    further = further_batches(branch, recorded, position.switches)
    moved = [*recorded, *sales_movements(trade, book, [*counts, *further], since, before=to)]
    if position.switches:
        moved += Assuming(branch, book, position.switches, further).movements(position.books, moved, position.day, to)
    movements = defaultdict(list)
    for movement in in_order(moved):
        movements[movement.ingredient_id].append(movement)
    for pk in movements.keys() & position.books.keys():
        position.books[pk].play(movements[pk], by_usage=pk in position.by_usage)
    position.missing_days += [day for day in trade.missing_days(since) if day < to]
    position.day = to
    return trade


def keep_checkpoints(branch: Branch, *, ending_backfill: bool = False) -> None:
    """Make those that are missing or out of date. Mondays' are kept too, for late entries and for reports."""
    today = branch.today()
    for day in (today - BEHIND, today):
        if ending_backfill or not branch.is_backfilling:
            _keep(branch, day, among=(today - BEHIND, today), ending_backfill=ending_backfill)


def pin_checkpoints(branch: Branch) -> None:
    """Under the lock. Those that hold now go on serving through a backfill, whatever the till's sales become."""
    terms = _Terms(branch)
    for checkpoint in branch.checkpoints.defer("position").filter(day__gte=branch.today() - BEHIND):
        if terms.allow(checkpoint):
            checkpoint.terms = terms.digest(checkpoint.day, pinned=True)
            checkpoint.save(update_fields=["terms"])


def _keep(branch: Branch, day: date, among: Collection[date], *, ending_backfill: bool) -> None:
    terms = _Terms(branch)
    current = branch.checkpoints.filter(day=day).defer("position").first()
    if (current and terms.allow(current)) or not branch.facts.filter(kind=FactKind.COUNT, day__lt=day).exists():
        return
    # Read before the replay, and with no fact half written: whatever arrives later then shows as later.
    with locked(branch):
        terms = _Terms(branch)
        stamp = {"last_fact_id": branch.facts.aggregate(last=Max("id"))["last"], "terms": terms.digest(day)}
    position = latest_position(branch, by=day, pinned=False)
    advance(branch, position, RecipeBook.load(), to=day)
    for pk, books in position.books.items():
        recent = len(books.recent_counts())
        recent = recent if pk in position.by_usage else min(recent, MOST_LEARNED_FROM)
        books.counts = books.counts[-max(COUNTS_KEPT, recent) :]
    text = _ADAPTER.dump_json(position).decode()
    with locked(branch):
        if branch.is_backfilling and not ending_backfill:
            return
        branch.checkpoints.update_or_create(day=day, defaults={**stamp, "position": text})
        older = branch.checkpoints.exclude(day__in=among).defer("position")
        spent = [old.pk for old in older if old.day.weekday() or not terms.allow(old)]
        branch.checkpoints.filter(pk__in=spent).delete()


class _Terms:
    """All besides the facts that a replay reads."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        items = Ingredient.objects.order_by("pk").annotate(switched=Exists(AssumedMaking.objects.all()))
        lives = list(items.values_list("pk", "shelf_life_days", "switched"))
        self.lives = [row[:2] for row in lives]
        self.by_usage = set(branch.buying_rules.filter(basis=Basis.USAGE).values_list("ingredient", flat=True))
        rows = Recipe.objects.order_by("pk").values_list("pk", "effective_at", "dish", "prep", "modifier", "corrects")
        self._recipes = [row[:-1] for row in rows]
        self.switches = switches() if any(row[2] for row in lives) else []
        self._corrected = {row[2:-1] for row in rows if row[-1]}

    def digest(self, day: date, *, pinned: bool = False) -> str:
        branch, began = self._branch, self._branch.service(day)[0]
        # A first recipe reaches back over every earlier day.
        first = {recipe[2:]: recipe[0] for recipe in reversed(self._recipes)}
        # Once a recipe has been corrected, any of its rows may be the one that reaches back.
        reaching = (recipe[0] for recipe in self._recipes if recipe[1] < began or recipe[2:] in self._corrected)
        recipes = sorted({*first.values(), *reaching})
        hours = (branch.time_zone, branch.opens_at, branch.closes_at, branch.day_ends_at, branch.closed_weekdays)
        timed = "pinned" if pinned else branch.sale_times.filter(day__lt=day).aggregate(last=Max("revision"))["last"]
        read: tuple[object, ...] = (REPLAY_VERSION, hours, self.lives, sorted(self.by_usage), recipes, timed)
        read += tuple(switch for switch in self.switches if switch[1] < day)
        return hashlib.sha256(repr(read).encode()).hexdigest()

    def allow(self, checkpoint: Checkpoint) -> bool:
        return checkpoint.terms == self.digest(checkpoint.day) and not self._late_entries(checkpoint).exists()

    def allow_pinned(self, checkpoint: Checkpoint) -> bool:
        if checkpoint.terms != self.digest(checkpoint.day, pinned=True):
            return False
        others = self._late_entries(checkpoint)
        for key in (TILL_KEY, SUMMARY_KEY):
            others = others.exclude(key__startswith=key).exclude(retracts__key__startswith=key)
        # The caller's branch may have been read before the backfill began.
        return not others.exists() and Branch.objects.get(pk=self._branch.pk).is_backfilling

    def _late_entries(self, checkpoint: Checkpoint) -> QuerySet[Fact]:
        earlier = Q(day__lt=checkpoint.day) | Q(retracts__day__lt=checkpoint.day)
        return self._branch.facts.filter(earlier, id__gt=checkpoint.last_fact_id)


def _stamp(checkpoint: Checkpoint) -> tuple[object, ...]:
    return checkpoint.pk, checkpoint.last_fact_id, checkpoint.terms


def _position_of(checkpoint: Checkpoint) -> str | None:
    """None if it has just been replaced."""
    same = Checkpoint.objects.filter(pk=checkpoint.pk, last_fact_id=checkpoint.last_fact_id, terms=checkpoint.terms)
    return same.values_list("position", flat=True).first()


def _reaching_back(loaded: Trade, given: Trade | None) -> Trade:
    """The given days stay, since their owner may have added an estimate to one."""
    if given:
        loaded.days |= {day: trading for day, trading in given.days.items() if day >= given.since}
    return loaded
