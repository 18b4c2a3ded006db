"""The prep list. Quantities are in the prep's own unit."""

from datetime import date
from decimal import Decimal
from typing import Literal

from engine.values import Frozen


class Lack(Frozen):
    """An ingredient that there is too little of for the batches on the list, after the lines above."""

    ingredient: str
    short: Decimal
    due_today: Decimal
    """What is on order for the list's day."""


class PrepLine(Frozen):
    prep: str
    unknown: Literal["stock", "demand"] | None
    """With unknown stock, the figures suppose that there is none. With unknown demand, they hold what is booked."""
    on_hand: Decimal
    """By the books, and fit to use on the list's day."""
    likely_on_hand: Decimal
    """The same, after what counts show to go unrecorded. The decision rests on this."""
    coming: Decimal
    """Started, thawing, frozen or on its way, and usable by `until`."""
    until: date
    """The last day before a later batch could be ready, or the last of this batch's life if that is sooner."""
    needed: Decimal
    """Expected use from the list's day to `until`."""
    needed_if_busy: Decimal
    """What nine such spells in ten stay within, or 49 in 50 if the batch is only for those busier still."""
    booked: Decimal
    """The part of `needed` that is certain."""
    for_preps: dict[str, Decimal]
    """What the list's batches of other preps take of it."""
    expiring: Decimal
    """What is expected to pass its date unused before `until`, and so does not help."""
    is_making_day: bool
    batches: Decimal
    quantity: Decimal
    ready: date
    use_by: date
    risk_without: float
    """The chance of running out between `ready` and `until` if none is made."""
    risk: float
    """The same with `batches`. If it is not a making day, both are the chance of running out by `until`."""
    waste: Decimal
    """What is expected to be thrown away of `quantity`."""
    short_before_ready: Decimal
    """Expected use that nothing can cover, because no batch can be ready in time."""
    lacking: tuple[Lack, ...]
    possible_batches: Decimal
    """How many of `batches` there are ingredients for."""
    next_making: date | None
    """The next later day on which a batch is expected to be started."""
    daily_use: tuple[Decimal, ...]
    """Expected use on each day, from the list's on."""
    daily_batches: tuple[Decimal, ...] = ()
    """What is expected to be started on each of those days."""


class PrepList(Frozen):
    day: date
    lines: tuple[PrepLine, ...]
    """Every stocked prep, each after the preps that go into it."""
