"""Read an e-invoice exactly: UBL and Peppol, CII (XRechnung, Factur-X, ZUGFeRD 2) and ZUGFeRD 1.

The syntaxes hold the same fields of EN 16931 under different names, so each is a table of paths and one reader serves
them all. Namespaces are ignored. A line's amount is trusted over its quantity times its price.
"""

import datetime
import re
from decimal import Decimal

from lxml import etree

from planning.invoices.reading import limits
from planning.invoices.reading.pages import labels
from planning.invoices.reading.result import Line, LineKind, Reading, Source, Tax, UnreadableError
from planning.invoices.reading.syntaxes import SYNTAXES, UNITS, Syntax

Element = etree._Element

_CREDIT_TYPES = {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"}
_FIGURE = re.compile(r"[+-]?(\d{1,12}(\.\d{0,20})?|\.\d{1,20})", re.ASCII)


class NotAnInvoiceError(UnreadableError):
    """Where such XML is attached to a PDF, the pages are read."""


class _RefuseDeclarations:
    """A parser's target. It stops at a DOCTYPE, before any entity in it is read, whatever the file's encoding."""

    def doctype(self, *_: object) -> None:
        raise UnreadableError("This XML declares a DOCTYPE or entities, which no e-invoice does. It is refused.")

    def close(self) -> None:
        pass


def parse(data: bytes) -> Element:
    """The invoice's root, which may be inside a Peppol envelope."""
    data = data.lstrip(b" \t\r\n")
    try:
        etree.fromstring(data, etree.XMLParser(target=_RefuseDeclarations(), resolve_entities=False, no_network=True))  # type: ignore[arg-type]
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True))
    except etree.XMLSyntaxError as error:
        raise NotAnInvoiceError(f"This XML is damaged at line {error.lineno}. Ask for it again.") from error
    for element in (root, *root.iterfind("*")):
        if (syntax := SYNTAXES.get(_name(element))) and _text(element, syntax.number):
            if len(_all(element, syntax.lines)) > limits.MOST_LINES:
                raise UnreadableError(f"This e-invoice has more than {limits.MOST_LINES:,} lines, which is the limit.")
            return element
    raise NotAnInvoiceError("This XML is not an invoice or a credit note in UBL, Peppol, CII or ZUGFeRD.")


def read(data: bytes) -> Reading:
    root = parse(data)
    syntax = SYNTAXES[_name(root)]
    currency = _text(root, syntax.currency)
    total = _figure(root, syntax.total)
    adjustments = [_adjustment(each, syntax) for each in _all(root, syntax.adjustments)]
    return Reading(
        source=Source.XML,
        is_credit=_name(root) == "CreditNote" or _text(root, syntax.type) in _CREDIT_TYPES or (total or 0) < 0,
        supplier=_text(root, syntax.supplier),
        number=_text(root, syntax.number),
        date=_date(root, syntax.date),
        due=_date(root, syntax.due),
        currency=currency,
        references=tuple(dict.fromkeys(filter(None, map(_own_text, _all(root, syntax.references))))),
        lines=tuple(filter(None, (_line(each, syntax) for each in _all(root, syntax.lines)))),
        adjustments=tuple(each for each in adjustments if each.amount),
        taxes=tuple(
            Tax(rate=_figure(each, syntax.tax_rate), amount=amount, net=_figure(each, syntax.tax_net))
            for each in _all(root, syntax.taxes)
            if (amount := _figure(each, syntax.tax_amount)) is not None
            # Tax may be given a second time, in the currency of the seller's accounts.
            and (not currency or _all(each, syntax.tax_amount)[0].get("currencyID", currency) == currency)
        ),
        net=_figure(root, syntax.net),
        total=total,
    )


def _line(element: Element, syntax: Syntax) -> Line | None:
    amount = _figure(element, syntax.amount)
    if amount is None or _text(element, syntax.line_role) in ("GROUP", "INFORMATION"):
        return None
    price, per = _figure(element, syntax.price), _figure(element, syntax.price_per)
    unit = next((each.get("unitCode", "") for each in _all(element, syntax.quantity)), "")
    name = _text(element, syntax.name)
    return Line(
        description=name,
        kind=labels.kind_of(labels.label_in_table(name[:200], amount)),
        amount=amount,
        quantity=_figure(element, syntax.quantity),
        unit_price=price / per if price and per and per != 1 else price,
        unit=UNITS.get(unit, unit),
        packs=_figure(element, syntax.packs),
        code=_text(element, syntax.code),
        tax_rate=_figure(element, syntax.line_rate),
    )


def _adjustment(element: Element, syntax: Syntax) -> Line:
    is_discount = _text(element, syntax.is_charge).lower() in ("false", "0")
    amount = _figure(element, syntax.adjustment_amount) or Decimal(0)
    return Line(
        description=_text(element, syntax.reason) or ("Discount" if is_discount else "Charge"),
        amount=-amount if is_discount else amount,
        kind=LineKind.DISCOUNT if is_discount else LineKind.FEE,
        tax_rate=_figure(element, syntax.adjustment_rate),
    )


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _all(element: Element, paths: str) -> list[Element]:
    return [found for path in paths.split() for found in element.iterfind(re.sub(r"(\w+)", r"{*}\1", path))]


def _own_text(element: Element) -> str:
    return " ".join((element.text or "").split())


def _text(element: Element, paths: str) -> str:
    return next(filter(None, map(_own_text, _all(element, paths))), "")


def _figure(element: Element, paths: str) -> Decimal | None:
    text = _text(element, paths)
    if text and not _FIGURE.fullmatch(text):
        raise UnreadableError(f"This e-invoice has “{text[:30]}” where a number belongs. Ask for it again.")
    return Decimal(text) if text else None


def _date(element: Element, paths: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(_text(element, paths).replace("-", "")[:8])
    except ValueError:
        return None
