"""A weekday forecast with count noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.snapshot import Snapshot


@dataclass(frozen=True)
class Forecast:
    days: tuple[date, ...]
    dishes: tuple[str, ...]
    mean: NDArray[np.float64]
    known: NDArray[np.bool_]
    certain: NDArray[np.bool_]

    def quantiles(self, levels: Sequence[float]) -> NDArray[np.float64]:
        return np.asarray(np.quantile(self.paths(400, np.random.default_rng(0)), levels, axis=0), dtype=float)

    def paths(self, count: int, rng: np.random.Generator) -> NDArray[np.float32]:
        days, dishes = self.mean.shape
        shock = rng.gamma(30, 1 / 30, (count, days, 1)) * rng.gamma(40, 1 / 40, (count, 1, dishes))
        return np.where(self.certain, self.mean, rng.poisson(self.mean * shock)).astype(np.float32)


def forecast_demand(snapshot: Snapshot) -> Forecast:
    dishes = tuple(dish.id for dish in snapshot.dishes)
    past = sorted(day for day in snapshot.sales if day < snapshot.start)[-56:]
    sold = np.array([[snapshot.sales[day].get(dish, 0.0) for dish in dishes] for day in past])
    mean = np.zeros((snapshot.days, len(dishes)))
    known, certain = np.ones(mean.shape, bool), np.zeros(mean.shape, bool)
    for k, day in enumerate(snapshot.window):
        if day in snapshot.closed:
            continue
        if day in snapshot.demand:
            mean[k], certain[k] = [float(snapshot.demand[day].get(dish, 0)) for dish in dishes], True
        elif past:
            mean[k] = np.average(sold, axis=0, weights=[1 if d.weekday() == day.weekday() else 0.02 for d in past])
        else:
            mean[k] = [float(dish.expected_daily or 0) for dish in snapshot.dishes]
            known[k] = [dish.expected_daily is not None for dish in snapshot.dishes]
    return Forecast(snapshot.window, dishes, mean, known, certain)


def forecast_answer(snapshot: Snapshot) -> dict[str, Any]:
    forecast = forecast_demand(snapshot)
    figures = dict(zip(("p50", "p80", "p90", "p95"), forecast.quantiles((0.5, 0.8, 0.9, 0.95)), strict=True))
    figures["mean"] = forecast.mean
    return {
        "forecast": {
            str(day): {
                dish: {key: float(value[k, j]) if forecast.known[k, j] else None for key, value in figures.items()}
                for j, dish in enumerate(forecast.dishes)
            }
            for k, day in enumerate(forecast.days)
        }
    }
