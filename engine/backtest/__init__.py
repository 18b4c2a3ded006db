"""A simulation of the restaurant's own past sales, bought for once by ReStock and once by par levels."""

from engine.backtest.contract import Backtest, BacktestError, Books, Day, Replay
from engine.backtest.replaying import run_backtest

__all__ = ["Backtest", "BacktestError", "Books", "Day", "Replay", "run_backtest"]
