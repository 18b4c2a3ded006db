"""Demand for each dish and day, as a distribution."""

from engine.forecast.accuracy import Accuracy, DishAccuracy, PastForecast, Score, past_accuracy
from engine.forecast.demand import forecast_answer, forecast_demand
from engine.forecast.distribution import Forecast

__all__ = [
    "Accuracy",
    "DishAccuracy",
    "Forecast",
    "PastForecast",
    "Score",
    "forecast_answer",
    "forecast_demand",
    "past_accuracy",
]
