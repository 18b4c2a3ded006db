"""The weather, and a forecast that is often wrong."""

from itertools import accumulate

from numpy.random import Generator

from engine.simulator.world import Sky

CHANCES: dict[Sky, float] = {"sunny": 0.3, "cloudy": 0.35, "rainy": 0.25, "stormy": 0.1}
FORECAST_IS_RIGHT = (0.85, 0.7, 0.55)


def draw_sky(rng: Generator) -> Sky:
    drawn = rng.random()
    return next(
        (sky for sky, bound in zip(CHANCES, accumulate(CHANCES.values()), strict=True) if drawn < bound), "stormy"
    )


def draw_forecast(coming: list[Sky], rng: Generator) -> list[Sky]:
    return [
        sky if rng.random() < right else [other for other in CHANCES if other != sky][rng.integers(0, 3)]
        for sky, right in zip(coming, FORECAST_IS_RIGHT, strict=True)
    ]
