"""The arithmetic of one line: need − usable − coming − other lines − short + spare = quantity."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal

from engine.explanation.contract import Line
from engine.par import Level
from engine.procurement.problem import Problem
from engine.projection import ZERO, Source, Stock, Supply, shortage
from engine.snapshot import Offer, Order
from engine.stand_ins import stand_ins
from engine.wording import rounded


class Reasons:
    def __init__(self, problem: Problem, orders: Sequence[Order]) -> None:
        self._problem, self._stock = problem, Stock(problem.snapshot)
        self._secured = self._stock.supplies()
        self._by_usage = {dish.ingredient for dish in stand_ins(problem.snapshot, "usage")}
        ingredients = {offer.id: offer.ingredient for offer in problem.snapshot.offers}
        self._lines: dict[str, dict[Order, Supply]] = defaultdict(dict)
        for order in orders:
            if order.offer in ingredients and order.arrives >= problem.snapshot.start:
                self._lines[ingredients[order.offer]][order] = self._stock.proposed(order)

    def line(self, offer: Offer, order: Order) -> Line:
        """A line is for the days until the plan next brings a day's need, or until it or the window ends.

        Each source is credited with what it takes off the shortage left by those before it, so stock that expires
        unused and a commitment that comes too late count for nothing.
        """
        snapshot, own = self._problem.snapshot, self._stock.proposed(order)
        lines, secured = self._lines[offer.ingredient], self._secured[offer.ingredient]
        if level := self._problem.levels.get(offer.ingredient):
            return self._par_line(offer, order, level)
        need = self._problem.requirements.need.get(offer.ingredient, ())
        later = (lot for lot in lines.values() if lot.first > own.first)
        relieved = (lot.first - 1 for lot in later if lot.quantity >= sum(need[lot.first : lot.first + 1]))
        last = min(own.last, snapshot.days - 1, *relieved)
        need = need[: max(last + 1, 0)]
        listed = lines.get(order)
        others = [lot for lot in lines.values() if lot is not listed and lot.first <= last]

        def lacking(supplies: list[Supply]) -> Decimal:
            # Rounded before subtracting, so that the figures shown add up exactly.
            return rounded(sum(shortage(supplies, need), ZERO))

        total = lacking([])
        after_stock = lacking([lot for lot in secured if lot.source is Source.ON_HAND])
        after_commitments = lacking(secured)
        gap = lacking(secured + others)
        short = max(lacking([*secured, *others, own]), gap - own.quantity) if listed else gap
        return Line(
            offer=offer.id,
            ingredient=offer.ingredient,
            packs=order.packs,
            quantity=own.quantity,
            cost=offer.pack_price * order.packs,
            until=snapshot.start + timedelta(days=last),
            need=total,
            usable=total - after_stock,
            coming=after_stock - after_commitments,
            other_lines=after_commitments - gap,
            short=short,
            spare=own.quantity - (gap - short),
            fixed=(offer.ingredient, order.arrives) in self._problem.fixed,
            basis="usage" if offer.ingredient in self._by_usage else "recipes",
        )

    def _par_line(self, offer: Offer, order: Order, level: Level) -> Line:
        quantity, target = offer.pack_size * order.packs, level.par.maximum or level.par.minimum
        others = sum((lot.quantity for line, lot in self._lines[offer.ingredient].items() if line != order), ZERO)
        reached = level.position + others + quantity
        return Line(
            offer=offer.id,
            ingredient=offer.ingredient,
            packs=order.packs,
            quantity=quantity,
            cost=offer.pack_price * order.packs,
            until=order.arrives,
            need=target,
            usable=level.usable,
            coming=level.coming,
            other_lines=others,
            short=max(ZERO, target - reached),
            spare=max(ZERO, reached - target),
            fixed=(offer.ingredient, order.arrives) in self._problem.fixed,
            basis="par",
            over_maximum=reached if level.par.maximum and reached > level.par.maximum else None,
        )
