"""The prep list beside the best prep par by weekday, on daily sales with made-up preps.

    python -m benchmarks.prep_replay [SALES.csv ...] [--seeds 1] [--weeks 24]

A file has the columns date, item and quantity, and a day that it lacks is closed. With none, each seed makes up its
own sales. Each dish takes one prep. Both cooks have true stock and every ingredient. ReStock sees only past sales, and
of a day that ran out only what was served. The loss is waste plus lost margin.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import product
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from benchmarks.messy_replay.catalogue import Sales, made_up_sales, read_sales
from engine.arrays import Floats
from engine.prep.listing import prep_list
from engine.snapshot import WEEKDAYS, Snapshot

DAY = timedelta(days=1)
HISTORY, WARM_UP, BLOCK = 28, 7, 56
PRICE, FOOD_COST, PORTION = 12, 0.3, 0.125
# Shelf life, lead days, making days, the least share of a batch, and the days of trade in a batch.
KINDS = {
    "rice": (1, 0, WEEKDAYS, 0.25, 0.5),
    "cut vegetables": (2, 0, WEEKDAYS, 0.25, 0.7),
    "braise": (3, 1, WEEKDAYS, 1, 1),
    "sauce": (3, 0, WEEKDAYS, 0.5, 1.5),
    "dough": (2, 1, WEEKDAYS, 0.5, 0.7),
    "stock": (5, 0, ("mon", "thu"), 1, 1.5),
}
PREPS = 12


@dataclass(frozen=True)
class Prep:
    name: str
    life: int
    lead: int
    days: tuple[str, ...]
    share: float
    makes: float
    cost: float
    """Of a unit."""
    dishes: tuple[str, ...]

    @property
    def margin(self) -> float:
        return PRICE / PORTION - self.cost

    def wanted(self, sold: dict[str, float]) -> float:
        return PORTION * sum(sold.get(dish, 0) for dish in self.dishes)


class Fridge:
    """One prep's stock under many rules at once, as (rules, days until its last day)."""

    def __init__(self, prep: Prep, rules: int = 1) -> None:
        self.prep, self.stock = prep, np.zeros((rules, prep.life + prep.lead))

    def trade(self, made: Floats | float, wanted: float) -> tuple[Floats, Floats]:
        """Gives the day's loss and what was lacking."""
        self.stock[:, -1] += made
        ready = self.stock[:, : self.prep.life].cumsum(axis=1)
        self.stock[:, : self.prep.life] = np.diff(np.maximum(ready - wanted, 0), prepend=0)
        lacking, wasted = np.maximum(wanted - ready[:, -1], 0), self.stock[:, 0]
        self.stock = np.hstack([self.stock[:, 1:], np.zeros((len(ready), 1))])
        return wasted * self.prep.cost + lacking * self.prep.margin, lacking


def made_up_preps(sales: Sales, rng: np.random.Generator) -> list[Prep]:
    dishes = rng.permutation(sorted({dish for sold in sales.values() for dish in sold})).tolist()
    preps, kinds = [], rng.permutation(list(KINDS)).tolist()
    for number in range(min(PREPS, len(dishes))):
        kind, users = kinds[number % len(kinds)], tuple(dishes[number::PREPS])
        life, lead, days, share, days_of_trade = KINDS[kind]
        daily = PORTION * sum(sold.get(dish, 0) for sold in sales.values() for dish in users) / len(sales)
        makes = max(float(f"{daily * days_of_trade * rng.uniform(0.7, 1.3):.2g}"), 4 * PORTION)
        cost = round(PRICE * FOOD_COST / PORTION * rng.uniform(0.7, 1.3), 2)
        preps.append(Prep(f"{kind} {number}", life, lead, days, share, makes, cost, users))
    return preps


def catalogue(preps: list[Prep]) -> dict[str, object]:
    """Each prep is made from its own goods, which can be had at once."""
    goods = [{"id": f"for {prep.name}", "unit": "kg", "shelf_life_days": 99} for prep in preps]
    return {
        "ingredients": goods
        + [
            {
                "id": prep.name,
                "unit": "kg",
                "shelf_life_days": prep.life,
                "batch": {"makes": prep.makes, "recipe": {f"for {prep.name}": prep.makes}}
                | {"step": prep.share, "lead_days": prep.lead, "days": () if prep.days == WEEKDAYS else prep.days},
            }
            for prep in preps
        ],
        "dishes": [{"id": dish, "price": PRICE, "recipe": {p.name: PORTION}} for p in preps for dish in p.dishes],
        "suppliers": [{"id": "market", "delivery_days": WEEKDAYS, "lead_days": 0, "cutoff": "23:00"}],
        "offers": [
            {"id": p.name, "supplier": "market", "ingredient": f"for {p.name}", "pack_size": 1, "pack_price": p.cost}
            for p in preps
        ],
    }


def by_list(preps: list[Prep], sales: Sales, days: list[date]) -> Floats:
    """The loss on each day."""
    fridges, losses, kitchen = {prep.name: Fridge(prep) for prep in preps}, np.zeros(len(days)), catalogue(preps)
    seen = {day: sold for day, sold in sales.items() if days[0] - 364 * DAY <= day < days[0]}
    sold_out: dict[date, list[str]] = defaultdict(list)
    for place, day in enumerate(days):
        ahead = (day + k * DAY for k in range(14))
        lots = [
            {"ingredient": name, "quantity": round(left, 6), "use_by": day + k * DAY}
            | {"usable_from": day + (k - fridge.prep.life + 1) * DAY}
            for name, fridge in fridges.items()
            for k, left in enumerate(fridge.stock[0].tolist())
        ]
        morning = {"now": datetime.combine(day, time(7)), "start": day, "days": 14, "lots": lots, "sold_out": sold_out}
        closed = [later for later in ahead if later not in sales and later <= max(sales)]
        snapshot = Snapshot.model_validate(kitchen | morning | {"closed": closed}).model_copy(update={"sales": seen})
        made = {line.prep: float(line.quantity) for line in prep_list(snapshot).lines} if day in sales else {}
        served = dict(sales.get(day, {}))
        for prep in preps:
            loss, lacking = fridges[prep.name].trade(made.get(prep.name, 0), wanted := prep.wanted(sales.get(day, {})))
            losses[place] += loss[0]
            if lacking[0] > PORTION / 2:
                sold_out[day] += prep.dishes
                served |= {dish: round(served.get(dish, 0) * (1 - lacking[0] / wanted)) for dish in prep.dishes}
        seen = seen | {day: served} if day in sales else seen
    return losses


def by_par(prep: Prep, sales: Sales, days: list[date], pars: Floats) -> Floats:
    """The loss of each row of `pars`, which has a level for each weekday. The first days are not scored."""
    fridge, losses, step = Fridge(prep, len(pars)), np.zeros(len(pars)), prep.makes * prep.share
    for place, day in enumerate(days):
        lacking = pars[:, day.weekday()] - fridge.stock[:, prep.lead :].sum(axis=1)
        can_make = day in sales and WEEKDAYS[day.weekday()] in prep.days
        made = np.maximum(np.ceil(lacking / step - 1e-9), 0) * step * can_make
        losses += fridge.trade(made, prep.wanted(sales.get(day, {})))[0] * (place >= WARM_UP)
    return losses


def best_par(prep: Prep, sales: Sales, days: list[date]) -> Floats:
    """Changes one weekday's level at a time, to the best of 61, until none helps. It starts from five rules."""
    wanted = np.array([prep.wanted(sales.get(day, {})) for day in days])
    reach = prep.lead + (1 if prep.days == WEEKDAYS else 4)
    cover = np.convolve(wanted, np.ones(reach))[reach - 1 :]
    weekdays = np.array([day.weekday() for day in days])
    starts = np.array([np.quantile(cover[weekdays == k], [0.3, 0.5, 0.7, 0.85, 1]) for k in range(7)]).T
    levels, losses = np.linspace(0, cover.max() * 1.2, 61), by_par(prep, sales, days, starts)
    improved = True
    while improved:
        improved = False
        for weekday in map(WEEKDAYS.index, prep.days):
            trials = np.repeat(starts, len(levels), axis=0)
            trials[:, weekday] = np.tile(levels, len(starts))
            tried = by_par(prep, sales, days, trials).reshape(len(starts), -1)
            better = tried.min(axis=1) < losses - 1e-9
            starts[better, weekday], losses[better] = levels[tried.argmin(axis=1)][better], tried.min(axis=1)[better]
            improved |= bool(better.any())
    return np.asarray(starts[[losses.argmin()]])


def ratios(sales: Sales, seed: int, weeks: int) -> dict[str, float]:
    first, last = min(sales), max(sales)
    blocks = min(7 * weeks, (last - first).days + 1 - HISTORY - WARM_UP) // BLOCK
    if blocks < 1:
        raise SystemExit(f"It takes {HISTORY + WARM_UP + BLOCK} days of sales.")
    days = [last - k * DAY for k in reversed(range(blocks * BLOCK + WARM_UP))]
    preps = made_up_preps(sales, np.random.default_rng(seed))
    ours = float(by_list(preps, sales, days)[WARM_UP:].sum())
    spells = [days[k * BLOCK : (k + 1) * BLOCK + WARM_UP] for k in range(blocks)]

    def over_par(periods: list[list[date]], tuned_on: Callable[[list[date]], list[date]]) -> float:
        pairs = product(preps, periods)
        return ours / sum(by_par(p, sales, span, best_par(p, sales, tuned_on(span)))[0] for p, span in pairs)

    return {
        "in hindsight, on the whole replay": over_par([days], list),
        "in hindsight, on each eight weeks": over_par(spells, list),
        "on the eight weeks before each": over_par(spells, lambda span: [day - BLOCK * DAY for day in span]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sales", nargs="*", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--weeks", type=int, default=999, help="only the last so many, in blocks of eight")
    args, found = parser.parse_args(), defaultdict(list)
    for path, seed in product(args.sales or [None], args.seeds):
        sales = read_sales(path) if path else made_up_sales(np.random.default_rng(seed))
        for tuned, ratio in ratios(sales, seed, args.weeks).items():
            found[tuned].append(ratio)
        figures = ", ".join(f"{each[-1]:.3f}" for each in found.values())
        print(f"{path.stem if path else 'made-up sales'}, seed {seed}: {figures}", flush=True)
    for tuned, each in found.items():
        print(f"Loss over that of pars tuned {tuned}: {geometric_mean(each):.3f}, and {max(each):.3f} at worst")


if __name__ == "__main__":
    main()
