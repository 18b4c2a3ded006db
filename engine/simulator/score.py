"""Profit, less the four penalties."""

from engine.simulator.state import OPENING_REPUTATION, Game

BANKRUPT = -100_000.0
REPUTATION_WEIGHTS = {25: 0.3, 27: 0.3, 30: 0.4}
"""By the day after which it is read."""


def score(game: Game) -> dict[str, float]:
    totals, days = game.totals, game.history
    reputation = sum(
        weight * (days[day - 1].reputation if day <= len(days) else OPENING_REPUTATION)
        for day, weight in REPUTATION_WEIGHTS.items()
    )
    profit = game.cash - game.scenario.starting_cash
    penalties = {
        "satisfaction_penalty": 10_000 * max(0, 0.7 - totals.satisfaction / totals.guests) ** 2 if totals.guests else 0,
        "reputation_penalty": 2000 * max(0, 3.5 - reputation) ** 2,
        "walkout_penalty": totals.walkouts,
        "waste_penalty": 1000 * max(0, totals.wasted / totals.ordered - 0.2) if totals.ordered else 0,
    }
    total = BANKRUPT if game.status == "bankrupt" else profit - sum(penalties.values())
    return {
        name: round(float(value), 2)
        for name, value in {"net_profit": profit, **penalties, "total_score": total}.items()
    }


def final_report(game: Game) -> dict[str, object]:
    return {
        "score": score(game),
        "days_survived": len(game.history),
        "final_cash": round(game.cash, 2),
        "status": game.status,
    }
