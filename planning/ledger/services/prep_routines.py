"""Editing how a prep is made. It is here, above the catalogue, because assuming batches changes the replay."""

from datetime import date
from decimal import Decimal

from django.db.models import Max

from engine.triggers import Trigger
from planning.branches.edits import validate
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.catalogue.models import AssumedMaking, Ingredient, PrepRoutine
from planning.catalogue.services.editing import editing, save_row
from planning.ledger.models import FactKind

ROUTINE_FIELDS = ("station", "days", "lead_days", "step", "method", "assumed_made")


def set_routine(*, actor: User, branch: Branch, prep: Ingredient, **values: object) -> PrepRoutine:
    """Whatever `values` leave out stays as it is."""
    with editing(actor, branch) as announce:
        routine = PrepRoutine.of(prep)
        was = routine_values(routine)
        if unknown := values.keys() - ROUTINE_FIELDS:
            raise RefusedError(f"A prep has no setting called {min(unknown)}.")
        for name, value in values.items():
            setattr(routine, name, value)
        validate(routine)
        routine.station = _as_spelled_elsewhere(routine)
        if routine_values(routine) == was:
            return routine
        if not routine.pk:
            # So that the audit entry says what changed from the usual.
            routine.pk, routine._state.adding = PrepRoutine.objects.create(prep=prep).pk, False
        save_row(routine, Trigger.CATALOGUE, announce)
        _switch(prep, routine.step if routine.assumed_made else None, branch.today())
    return routine


def routine_values(routine: PrepRoutine) -> dict[str, object]:
    return {name: getattr(routine, name) for name in ROUTINE_FIELDS}


def inherit_routine(duplicate: Ingredient, kept: Ingredient, today: date) -> None:
    """In a merge. The duplicate holds on to its own, which the replay of its past stock reads."""
    if PrepRoutine.of(kept).pk or not (old := PrepRoutine.of(duplicate)).pk:
        return
    PrepRoutine.objects.create(prep=kept, **routine_values(old))
    if old.assumed_made:
        AssumedMaking.objects.create(prep=kept, since=today, step=old.step, set_on=today)


def _as_spelled_elsewhere(routine: PrepRoutine) -> str:
    """Two spellings of a station would split its list."""
    station = " ".join(routine.station.split())
    others = PrepRoutine.objects.exclude(prep=routine.prep).values_list("station", flat=True)
    return next((name for name in others if name.casefold() == station.casefold()), station)


def _switch(prep: Ingredient, step: Decimal | None, today: date) -> None:
    """Turning it on reaches back to the prep's last batch or count, but never into a month that could be closed.

    A change on the day of the last one replaces it, so a slip leaves no trace in stock. Any other counts from today.
    """
    last = prep.assumed_making.order_by("pk").last()
    if step == (last.step if last else None):
        return
    if last and last.set_on == today:
        since = last.since
    elif last and last.step:
        since = today
    else:
        lines = prep.stock_lines.filter(fact__retraction=None, quantity__gte=0)
        known = lines.filter(fact__kind__in=(FactKind.BATCH, FactKind.COUNT)).aggregate(day=Max("fact__day"))["day"]
        since = min(today, max(today.replace(day=1), known or date.min, last.since if last else date.min))
    AssumedMaking.objects.create(prep=prep, since=since, step=step, set_on=today)
