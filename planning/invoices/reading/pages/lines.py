"""Make the chosen entries into lines, with a doubt wherever a figure was inferred or does not multiply out."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from planning.invoices.reading.pages import describing, labels, taxes
from planning.invoices.reading.pages.arithmetic import CENT
from planning.invoices.reading.pages.balancing import Balance
from planning.invoices.reading.pages.rows import Row
from planning.invoices.reading.pages.table import Entry, Table
from planning.invoices.reading.pages.tokens import Token
from planning.invoices.reading.pages.vocabulary import MEASURES, UNITS, Label, Role, fold
from planning.invoices.reading.result import Line, LineKind, Tax

Figures = tuple[Decimal, Decimal | None, str]
"""A quantity, a unit price and any doubt about them."""

ONE = Decimal(1)


def of(rows: Sequence[Row], table: Table, balance: Balance, by_rate: Sequence[Tax]) -> tuple[list[Line], list[Line]]:
    """The lines, and the fees and discounts after them that are on the whole document."""
    entries = list(balance.amounts)
    unheaded = _unheaded_counts(entries)
    counts = {entry: _printed_count(entry) or unheaded.get(entry) for entry in entries}
    wordings = describing.describe(rows[: balance.end], table, counts)
    codes = taxes.rates_by_code(balance.figures)
    # A till prints a quantity only where it is not one.
    is_one_implied = any(entry.working and entry.working.counted.beside_times for entry in entries)
    found = []
    for entry, amount in balance.amounts.items():
        quantity, price, doubt = _figures(entry, amount, counts[entry], is_one_implied)
        wording = wordings[entry]
        found.append(
            Line(
                description=wording.description,
                code=wording.code,
                pack=wording.pack,
                amount=amount,
                quantity=quantity,
                unit_price=price,
                unit=_unit(entry, counts[entry]),
                packs=_packs(entry),
                kind=labels.kind_of(entry.label),
                tax_rate=_tax_rate(entry, by_rate, codes, balance),
                doubts=tuple(filter(None, (doubt, *_amount_doubts(entry, amount)))),
                page=entry.row.page,
            )
        )
    kept = _with_discounts_taken(found, entries)
    end = len(kept)
    for line, entry in zip(reversed(found), reversed(entries), strict=True):
        if end < 2 or line is not kept[end - 1] or counts[entry] or not _is_on_the_whole(entry, rows[balance.end :]):
            break
        end -= 1
    return kept[:end], kept[end:]


def _is_on_the_whole(entry: Entry, after: Sequence[Row]) -> bool:
    """A fee belongs with the totals if its label is set with theirs, and not with the descriptions."""
    own, others = entry.row.cells[0], [row.cells[0] for row in after[:1]]
    with_totals = any(min(abs(own.left - each.left), abs(own.right - each.right)) < own.height for each in others)
    return entry.label is Label.DISCOUNT or (entry.label is Label.FEE and with_totals)


def _printed_count(entry: Entry) -> Token | None:
    if entry.working:
        return entry.working.counted
    marked = [token for token in entry.row.figures if token.beside_times and not token.places and not token.unit]
    marked = [token for token in marked if token in (entry.row.tokens[0], *entry.row.figures[-2:])]
    return next(iter(entry.under(Role.QUANTITY)[::-1] or entry.under(Role.CASES, Role.WEIGHT) or marked), None)


def _unheaded_counts(entries: Sequence[Entry]) -> dict[Entry, Token]:
    """Small numbers that start most of the lines, or stand just before their amounts, are quantities."""
    for places in (_first, _before_amount):
        found = {
            entry: token
            for entry in entries
            for token in places(entry)
            if token.value and not (token.places or token.in_text or token.unit in MEASURES or token.is_percent)
            if token.figure < 100 and not entry.headings.roles(token.word) & {Role.POSITION, Role.CODE, Role.TAX}
        }
        if 2 * len(found) > len(entries):
            return found
    return {}


def _first(entry: Entry) -> list[Token]:
    return entry.row.tokens[:1]


def _before_amount(entry: Entry) -> list[Token]:
    return [token for token in entry.row.tokens if token.word.right <= entry.amount.word.left][-1:]


def _figures(entry: Entry, amount: Decimal, count: Token | None, is_one_implied: bool) -> Figures:
    if working := entry.working:
        quantity, price = working.quantity, working.price
        if entry.is_proved:
            return quantity, price, f"The quantity may be {working.rival} and not {quantity}." if working.rival else ""
        if abs(working.result - abs(amount)) <= CENT:
            return quantity, price, ""
        if working.counted.word.score < 1 and (whole := _times(price, amount)) and whole % 1 == 0:
            if Role.PACK in entry.headings.roles(working.counted.word):
                return whole, price, f"No quantity was read. The amount is {whole} × {price}."
            return whole, price, f"The quantity was read as {quantity}, but the amount is {whole} × {price}."
        less = " less the discount" if working.off else ""
        return (
            quantity,
            price,
            f"{quantity} × {price}{less} is {working.result.quantize(CENT)}, but the amount is {amount}.",
        )
    unheaded = [token for token in entry.row.money if token.word.right < entry.amount.word.left and not token.in_text]
    prices = entry.under(Role.PRICE) or ([] if count else unheaded)
    for token in reversed(prices):
        if token is not count and (times := _times(token.figure, amount)):
            return times, token.figure, f"No quantity was read. The amount is {times} × {token.figure}."
    if count:
        unread = entry.headings.has(Role.PRICE) and entry.headings.has(Role.AMOUNT) and entry.label is None and amount
        return count.figure, None, "No price was read, so the quantity could not be checked." if unread else ""
    is_plain = entry.label in (Label.FEE, Label.DISCOUNT) or not amount or (is_one_implied and not prices)
    return ONE, amount if is_one_implied else None, "" if is_plain else "No quantity was read, so it is taken to be 1."


def _times(price: Decimal, amount: Decimal) -> Decimal | None:
    """How many at this price make the amount, if that is a whole number or a half."""
    if not price:
        return None
    times = (amount / price * 2).to_integral_value() / 2
    return Decimal(f"{times.normalize():f}") if times and abs(times * price - amount) <= CENT else None


def _amount_doubts(entry: Entry, amount: Decimal) -> Iterator[str]:
    if abs(amount) != abs(entry.amount.figure) or (
        amount < 0 < entry.amount.figure and entry.label is not Label.DISCOUNT
    ):
        yield f"The amount was read as {entry.amount.value}, but its own figures and the total both say {amount}."
    elif entry.working and not entry.amount.text:
        yield f"No amount was read. It is taken to be {entry.working.quantity} × {entry.working.price}."
    elif entry.amount.is_mended:
        yield f"The amount's decimal point was not seen, so it is taken to be {amount}."
    elif entry.is_unlikely and not entry.amount.is_money:
        yield "This row is taken for a line because the total includes it."


def _unit(entry: Entry, count: Token | None) -> str:
    working = entry.working
    if working and working.units:
        return next((token.unit for token in (working.units, working.counted) if token.unit in MEASURES), "each")
    if count is None:
        return ""
    if unit := count.unit or (working.priced.per if working else ""):
        return unit
    roles = entry.headings.of(count)
    if Role.WEIGHT in roles or (count not in entry.row.tokens and count.places):
        # The unit of a weight is named in its heading or elsewhere on the line, if anywhere.
        named = fold(" ".join(row.box.text for row in (*entry.headings.rows, *entry.borrowed, entry.row)))
        return next((UNITS[word] for word in named.split() if UNITS.get(word) in ("kg", "lb")), "")
    if Role.PACK in roles:
        return "each"
    headed = [token.text for token in entry.row.tokens if entry.headings.roles(token.word) == {Role.UNIT}]
    return next((UNITS[fold(text)] for text in headed if fold(text) in UNITS), "case" if Role.CASES in roles else "")


def _packs(entry: Entry) -> Decimal | None:
    working = entry.working
    if working is None:
        return None
    counts = entry.under(Role.CASES) or [token for token in entry.under(Role.QUANTITY) if token.figure % 1 == 0]
    if working.units:
        return (counts or [working.counted])[0].value
    if working.counted in counts or (
        Role.QUANTITY in entry.headings.of(working.counted) and not entry.under(Role.CASES)
    ):
        return None
    return counts[0].value if counts else None


def _tax_rate(entry: Entry, by_rate: Sequence[Tax], codes: dict[str, Decimal], balance: Balance) -> Decimal | None:
    rates = {tax.rate for tax in by_rate} | set(codes.values())
    used = entry.working.used if entry.working else [entry.amount]
    spare = [
        token
        for token in entry.row.tokens
        if token not in used
        and not token.in_text
        and (
            token.is_percent or token.word.left > entry.amount.word.left or Role.TAX in entry.headings.roles(token.word)
        )
    ]
    for text in (entry.amount.letters, *(token.text.upper() for token in spare)):
        if text in codes:
            return codes[text]
    for token in spare:
        if token.value is not None and (token.value in rates or (token.is_percent and not token.value)):
            return token.value
    whole = balance.totals and balance.totals.total - taxes.amount_of(by_rate)
    return next((tax.rate for tax in by_rate if tax.net is not None and tax.net == whole), None)


def _with_discounts_taken(lines: list[Line], entries: Sequence[Entry]) -> list[Line]:
    """A discount in a row of its own comes off the line above it, if such rows stand among the lines."""
    found: list[Line] = []
    last_goods = max((at for at, line in enumerate(lines) if line.kind is LineKind.GOODS), default=0)
    is_habit = any(line.kind is LineKind.DISCOUNT for line in lines[:last_goods])
    for line, entry in zip(lines, entries, strict=True):
        last = found[-1] if found else None
        if line.kind is LineKind.DISCOUNT and last and last.kind is LineKind.GOODS and 0 < -line.amount <= last.amount:
            shares = [token.figure for token in entry.row.figures if token.is_percent]
            is_tied = any(abs(last.amount * abs(share) / 100 + line.amount) <= CENT for share in shares)
            if is_tied or (not entry.is_proved and is_habit):
                doubt = () if is_tied else (f"The discount of {-line.amount} beneath was taken off this line.",)
                found[-1] = last.model_copy(update={"amount": last.amount + line.amount, "doubts": last.doubts + doubt})
                continue
        if line.amount or line.kind is LineKind.GOODS:
            found.append(line)
    return found
