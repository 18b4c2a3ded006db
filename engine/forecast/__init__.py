"""Demand for each dish and day, as a distribution."""

from engine.forecast.demand import Forecast, forecast_answer, forecast_demand

__all__ = ["Forecast", "forecast_answer", "forecast_demand"]
