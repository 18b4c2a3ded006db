"""What a reader is told beforehand, and what it finds. A figure that the document does not give is None."""

import datetime
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class UnreadableError(Exception):
    """The file is refused. The message tells a person why."""


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Source(StrEnum):
    XML = "xml"
    TEXT = "text"
    OCR = "ocr"
    NOT_READ = "not read"
    """A picture, on a machine without OCR."""


class LineKind(StrEnum):
    GOODS = "goods"
    FEE = "fee"
    DISCOUNT = "discount"


class ExpectedLine(_Value):
    """Something that was ordered or delivered, by one of the names that the supplier may print."""

    name: str
    code: str = ""
    quantity: Decimal | None = None
    unit_price: Decimal | None = None


class Prior(_Value):
    """It chooses between readings that the page allows, and never overrules a printed figure."""

    lines: tuple[ExpectedLine, ...] = ()
    near: datetime.date | None = None
    suppliers: tuple[str, ...] = ()
    buyer: str = ""


class Line(_Value):
    description: str
    amount: Decimal
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    """For one of `quantity`."""
    unit: str = ""
    """What `quantity` counts, in words such as "kg" or "case"."""
    pack: str = ""
    """As printed, such as "6 x 2.5 kg"."""
    packs: Decimal | None = None
    """The cases, where they are printed beside a weight or a number of units that is billed."""
    code: str = ""
    kind: LineKind = LineKind.GOODS
    tax_rate: Decimal | None = None
    """In percent."""
    doubts: tuple[str, ...] = ()
    page: int | None = None
    """From 1."""


class Tax(_Value):
    rate: Decimal | None
    amount: Decimal
    net: Decimal | None = None


class Reading(_Value):
    """Figures have the signs that the document prints."""

    source: Source
    is_credit: bool = False
    supplier: str = ""
    number: str | None = None
    date: datetime.date | None = None
    due: datetime.date | None = None
    currency: str = ""
    references: tuple[str, ...] = ()
    """Numbers of the orders, delivery notes and earlier invoices that it names."""
    lines: tuple[Line, ...] = ()
    adjustments: tuple[Line, ...] = ()
    """Fees, discounts and rounding on the whole document."""
    lines_include_tax: bool = False
    taxes: tuple[Tax, ...] = ()
    net: Decimal | None = None
    total: Decimal | None = None
    doubts: tuple[str, ...] = ()
    """Sentences about the whole document. Those about one line are on that line."""
