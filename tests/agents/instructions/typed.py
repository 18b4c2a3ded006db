"""A fictional catalogue to read instructions against. Today is Monday 2 March 2026."""

from datetime import date

from agents.instructions.words import Names, Words

TODAY = date(2026, 3, 2)
NAMES = Names(
    ingredients=dict(
        enumerate(["Chicken", "Chicken stock", "White fish", "Rice", "Prawns", "Vegetables", "Eggs", "Crème fraîche"])
    ),
    suppliers=dict(enumerate(["Harbour Fish", "Golden Grain", "Golden Farm", "Morning Market"])),
    dishes=dict(enumerate(["Laksa", "Chicken rice", "Prawn fried rice"])),
)


def words(text, today=TODAY):
    return Words(text, NAMES, today)
