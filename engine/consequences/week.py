"""A week's trade, which is the yardstick on every card."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from engine.consequences.card import Concern, Figure, Risk
from engine.consequences.phrases import UNKNOWN, percent
from engine.projection import ZERO
from engine.wording import Money

# Shares of a week's revenue.
LARGE, VERY_LARGE = Decimal("0.1"), Decimal("0.25")


@dataclass(frozen=True)
class Week:
    days: Sequence[Mapping[str, Decimal] | None]
    """Portions by dish, for each day that the kitchen was open. None where the sales are missing."""
    prices: Mapping[str, Decimal]
    tickets: Sequence[Collection[str]] = ()
    """The dishes on each customer order."""

    def portions(self, dish: str) -> Decimal | None:
        """A day whose sales are missing counts as an average one. With all of them missing, it is unknown."""
        known = [sold.get(dish, ZERO) for sold in self.days if sold is not None]
        return sum(known, ZERO) * len(self.days) / len(known) if known else None

    def revenue(self, dishes: Collection[str] | None = None) -> Decimal:
        """At today's prices."""
        return sum(
            ((self.portions(dish) or ZERO) * self.prices[dish] for dish in (self.prices if dishes is None else dishes)),
            ZERO,
        )

    def share(self, amount: Decimal) -> Decimal | None:
        revenue = self.revenue()
        return amount / revenue if revenue else None

    def share_figure(self, amount: Decimal, note: str) -> Figure:
        share = self.share(amount)
        return Figure(
            key="revenue_share",
            label="Share of revenue",
            value=share,
            text=percent(share),
            note=note if share is not None else "No sales are known for last week.",
            slack=Decimal("0.01"),
        )

    def reach(self, dishes: Collection[str], what: str) -> tuple[Figure, Figure]:
        """How much of last week's trade had any of the dishes in it."""
        touched = sum(1 for ticket in self.tickets if any(dish in ticket for dish in dishes))
        orders = Figure(
            key="orders_touched",
            label="Orders touched",
            value=Decimal(touched) if self.tickets else None,
            text=f"{touched:,}" if self.tickets else UNKNOWN,
            note=f"of {len(self.tickets):,} last week" if self.tickets else "No till tickets came in last week.",
            slack=Decimal(3),
        )
        return orders, self.share_figure(self.revenue(dishes), f"from {what} last week")

    def size_concerns(self, stake: Decimal | None, money: Money) -> Iterator[Concern]:
        if stake is None:
            yield Concern(key="size", risk=Risk.HIGH, message="What this puts at stake cannot be worked out.")
        elif (share := self.share(stake)) is None:
            yield Concern(key="size", risk=Risk.MEDIUM, message="There are no sales last week to weigh this against.")
        elif share > LARGE:
            message = f"It puts {money(stake)} at stake, which is {percent(share)} of a week's revenue."
            yield Concern(key="size", risk=Risk.HIGH if share > VERY_LARGE else Risk.MEDIUM, message=message)
