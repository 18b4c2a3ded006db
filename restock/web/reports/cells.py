"""A report's cell as a page shows it, and as a spreadsheet should read it."""

from collections.abc import Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from engine.wording import figure, is_counted
from planning.branches.currency import money_places, money_step, places_kept
from planning.branches.wording import money, money_sign, short_day, whole_amount
from planning.reports.table import UNIT, Cell, CellKind, Column, as_text


def shown_row(columns: Sequence[Column], row: Sequence[Cell], currency: str) -> list[tuple[Column, str]]:
    cells = list(zip(columns, row, strict=True))
    unit = next((str(cell) for column, cell in cells if column == UNIT), "")
    return [(column, shown(cell, column.kind, currency, whole=is_counted(unit))) for column, cell in cells]


def shown(cell: Cell, kind: CellKind, currency: str, *, whole: bool = False) -> str:
    match cell, kind:
        case None, _:
            return "unknown"
        case date() as day, _:
            return short_day(day)
        case Decimal() as number, "percent":
            return f"{_rounded(number, kind)}%".replace("-", "−")
        case Decimal() as number, "quantity":
            return whole_amount(number, "each") if whole else figure(number)
        case Decimal() as number, "price" if number < 100 * money_step():
            return f"{money_sign(currency)}{figure(number)}"
        case Decimal() as number, _:
            return money(number, currency)
    return str(cell)


def filed(cell: Cell, kind: CellKind) -> str:
    if isinstance(cell, Decimal):
        return f"{_rounded(cell, kind):f}"
    return as_text("" if cell is None else str(cell))


def _rounded(number: Decimal, kind: CellKind) -> Decimal:
    # The price of a unit may be that of a gram, so it is finer than any coin.
    places = {"money": money_places(), "price": places_kept() + 2, "percent": 1, "quantity": 3}[kind]
    return number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0
