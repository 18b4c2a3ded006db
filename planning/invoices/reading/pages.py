"""Read lines and a total from pages of words, by looking for quantity × price = amount at the end of a row."""

import re
from collections.abc import Sequence
from decimal import Decimal

from planning.invoices.reading.result import Line, Prior, Reading, Source
from planning.invoices.reading.words import Word, rows

_FIGURE = re.compile(r"[$£€]?(-?\d{1,7}(?:[.,]\d{1,4})?)")


def read(pages: Sequence[Sequence[Word]], prior: Prior, source: Source) -> Reading:
    lines, texts, total = [], [], None
    for page, words in enumerate(pages, 1):
        for row in rows(words):
            texts.append(" ".join(word.text for word in row))
            found = [
                (at, Decimal(m[1].replace(",", "."))) for at, w in enumerate(row) if (m := _FIGURE.fullmatch(w.text))
            ]
            if found and texts[-1].lower().startswith("total"):
                total = found[-1][1]
            elif len(found) >= 3:
                (at, quantity), (_, price), (_, amount) = found[-3:]
                if abs(quantity * price - amount) <= Decimal("0.01"):
                    name = " ".join(word.text for word in row[:at])
                    lines.append(Line(description=name, quantity=quantity, unit_price=price, amount=amount, page=page))
    text = "\n".join(texts)
    number = re.search(r"(?i)invoice (?:no\.?|number)?:? ?(\S*\d\S*)", text)
    adds_up = total == sum(line.amount for line in lines)
    return Reading(
        source=source,
        supplier=next((name for name in prior.suppliers if name.lower() in text.lower()), texts[0] if texts else ""),
        number=number[1] if number else None,
        lines=tuple(lines),
        total=total,
        doubts=() if adds_up else ("The lines do not add up to the total.",),
    )
