"""The two rule sets. They are data: one simulator reads either."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Rules:
    name: str
    events_open_the_day: bool
    """Events come before the day's observation, with their alerts. Otherwise they come unseen at the end of the turn,
    and those of day 1 happen twice."""
    guests_see_the_stock: bool
    """They choose only among dishes in stock, so nothing is ever reported as having run out."""
    plates_per_staff_hour: float | None
    """None is a kitchen with no limit."""
    reputation_pull: float
    """The share of guests gained for each star above the opening reputation."""
    outage_loses_delivery: float
    """The chance that nothing at all comes from a supplier in an outage."""
    wide_menu: float
    """The share of all dishes below which a menu loses guests."""
    only_stocked_dishes_count: bool
    """Toward the menu's width and its price level."""
    discount_pull: float
    overstock_ages_faster: bool
    opening_stock_age: int
    """In days. Where nothing ages faster, fresh opening stock would carry an idle player for days longer."""
    waste_is_paid_twice: bool
    notes_persist: bool
    history_is_in_days: bool
    """Otherwise it is the last so many records."""
    price_tolerance: float


ORIGINAL = Rules(
    name="original",
    events_open_the_day=False,
    guests_see_the_stock=True,
    plates_per_staff_hour=None,
    reputation_pull=0.0,
    outage_loses_delivery=0.0,
    wide_menu=0.6,
    only_stocked_dishes_count=False,
    discount_pull=0.0,
    overstock_ages_faster=True,
    opening_stock_age=0,
    waste_is_paid_twice=True,
    notes_persist=False,
    history_is_in_days=False,
    price_tolerance=0.0,
)

DOCUMENTED = Rules(
    name="documented",
    events_open_the_day=True,
    guests_see_the_stock=False,
    plates_per_staff_hour=7.0,
    reputation_pull=0.2,
    outage_loses_delivery=0.4,
    wide_menu=1.0,
    only_stocked_dishes_count=True,
    discount_pull=0.5,
    overstock_ages_faster=False,
    opening_stock_age=2,
    waste_is_paid_twice=False,
    notes_persist=True,
    history_is_in_days=True,
    price_tolerance=1e-9,
)

RULES = {rules.name: rules for rules in (DOCUMENTED, ORIGINAL)}
