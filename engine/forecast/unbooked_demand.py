"""Unbooked demand: the daily volume, times each dish's share of it, times the known uplifts."""

from dataclasses import replace

import numpy as np

from engine.arrays import TINY, Days, Flags, Floats
from engine.forecast import tuning
from engine.forecast.censored_demand import unconstrained_sales
from engine.forecast.daily_volume import VolumeForecast
from engine.forecast.day_totals import DayTotals, forecast_volume_with_totals
from engine.forecast.dish_variance import default_variance
from engine.forecast.distribution import Trade
from engine.forecast.fitting import fit_history, measure_volume
from engine.forecast.history import History
from engine.forecast.menu_mix import MenuMix
from engine.forecast.uplifts import Uplifts
from engine.snapshot import Dish


def forecast_trade(
    dishes: tuple[Dish, ...], history: History, uplifts: Uplifts, ahead: Days, totals: DayTotals | None = None
) -> tuple[Trade, Flags]:
    """The unbooked demand, and for each dish whether anything is known about it."""
    seen = (uplifts.past > 0).sum(axis=0)
    rows = uplifts.past.any(axis=1)
    days = history.days[rows]
    past_volume: Floats = np.zeros(0)
    if rows.any():
        past = days, unconstrained_sales(history, uplifts.past)[rows], uplifts.past[rows]
        volume, mix, dish_variance = fit_history(*past, ahead)
        past_volume, lead = measure_volume(*past), ahead - days[-1]
    else:
        volume = VolumeForecast(np.ones(len(ahead)), tuning.DEFAULT_SHOCK * (np.eye(len(ahead)) + 1), recent=1.0)
        mix = MenuMix(np.zeros(len(dishes)), np.ones((7, len(dishes))), np.ones(1), np.zeros(0))
        dish_variance, lead = default_variance(len(dishes)), ahead - ahead[0] + 1
    mix, guessed, known = _with_guesses(dishes, mix, seen, volume.recent * history.step, history.step)

    # A dish that has stopped selling fades gradually, in case it was only out of stock.
    level = mix.level * 0.5 ** (np.maximum(history.days_unsold - tuning.UNSOLD_GRACE, 0) / tuning.UNSOLD_HALF_LIFE)
    # The fit leaves a trace for a dish that never sold, which would show as a shortage of a fraction of a gram.
    level = level * ((history.sold > 0).any(axis=0) | history.sold_out.any(axis=0) | (guessed > 0))
    if totals:
        volume = (
            forecast_volume_with_totals(days, past_volume, totals, level * mix.pattern * history.step, ahead) or volume
        )
    mean = volume.ahead[:, None] * level * mix.pattern[ahead % 7] * mix.adjustment * uplifts.ahead
    variance = dish_variance.variance(mean)
    # A new dish has no record of errors yet. Its level gets the variance of a guess, or of a mean of few days.
    unproven = guessed * (tuning.GUESS_DEVIATION * mean) ** 2 + (1 - guessed) * variance / np.maximum(seen, 1)
    new_dish_variance = 0.5 ** (seen / tuning.NEW_DISH_HALF_LIFE) * unproven
    trade = Trade(
        mean=mean,
        volume_covariance=volume.covariance,
        uplift_error=uplifts.deviation * mean,
        level_error=np.sqrt(dish_variance.persistence * variance + new_dish_variance),
        level_growth=tuning.LEVEL_GROWTH_START
        + tuning.LEVEL_GROWTH_PER_DAY * np.minimum(lead, tuning.LEVEL_GROWTH_LONGEST),
        noise=(1 - dish_variance.persistence) * variance,
        residuals=dish_variance.residuals,
    )
    return trade, known


def _with_guesses(
    dishes: tuple[Dish, ...], mix: MenuMix, seen: Days, portions: Floats, step: Floats
) -> tuple[MenuMix, Floats, Flags]:
    """Blend `expected_daily` and `like` into the mix. `portions` is what a level of 1 sells on an average day.

    Also gives the share of each level that is still a guess, and whether the dish has a level at all.
    """
    level, pattern = mix.level * (seen > 0), mix.pattern.copy()
    guessed, known = np.zeros(len(dishes)), seen > 0
    column = {dish.id: j for j, dish in enumerate(dishes)}
    for j in _models_first(dishes, column):
        dish, model = dishes[j], column.get(dishes[j].like or "")
        if model is not None and known[model]:
            pattern[:, j] += 0.5 ** (seen[j] / tuning.BORROWED_PATTERN_HALF_LIFE) * (pattern[:, model] - pattern[:, j])
        if dish.expected_daily is not None:
            guess = float(dish.expected_daily) / (portions[j] + TINY)
        elif model is not None and known[model]:
            guess = level[model] * step[model] / step[j]
        else:
            continue
        worth = tuning.GUESS_PRIOR * 0.5 ** (seen[j] / tuning.NEW_DISH_HALF_LIFE)
        guessed[j], known[j] = worth / (worth + seen[j]), True
        level[j] += guessed[j] * (guess - level[j])
    return replace(mix, level=level, pattern=pattern), guessed, known


def _models_first(dishes: tuple[Dish, ...], column: dict[str, int]) -> list[int]:
    """The dishes in an order that puts each after the one it is `like`. If those links form a loop, the last is
    ignored.
    """
    order: dict[int, None] = {}
    for start in range(len(dishes)):
        chain: dict[int, None] = {}
        j: int | None = start
        while j is not None and j not in order and j not in chain:
            chain[j] = None
            j = column.get(dishes[j].like or "")
        order.update(dict.fromkeys(reversed(chain)))
    return list(order)
