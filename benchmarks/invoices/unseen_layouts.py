"""Two layouts that were written after the reader was first frozen, and are reported apart.

It has since been mended on them, so a fresh measure needs fresh layouts.
"""

from benchmarks.invoices.bills import BUYER, Bill, Terms
from benchmarks.invoices.layouts import Layout
from benchmarks.invoices.sheet import Sheet


def _boxes(bill: Bill) -> bytes:
    """A printed form, with small labels over every field, a unit before each quantity and carriage among the totals."""
    s = Sheet("Times-Roman", 9.5, ".,")
    s.row([35, 340], bill.terms.supplier, "Spett.le", size=13)
    s.row([35, 340], "Via Emilia 210, 41121 Modena - P.IVA 01234567890", BUYER)
    s.row([35, 340], "Tel. 059 123456", "Corso Italia 5, Bologna", step=3)
    places = [35, 170, 260, 350, 470]
    s.row(places, "TIPO DOCUMENTO", "NUMERO", "DATA", "PAGAMENTO", "VS. ORDINE", size=6.5, step=2)
    s.row(places, "Fattura accompagnatoria", bill.number, f"{bill.date:%d/%m/%y}", "RiBa 30 gg f.m.", bill.order)
    s.rule()
    s.y += 12
    places = [35, 85, -300, 312, -385, -440, -480, -535, -565]
    s.row(
        places,
        "ARTICOLO",
        "DESCRIZIONE",
        "COLLI",
        "U.M.",
        "QUANTITÀ",
        "PREZZO",
        "SC.%",
        "IMPORTO",
        "C.I.",
        size=7,
        step=2,
    )
    s.rule()
    for x in bill.lines:
        name, unit = (x.name, "KG") if x.weight else (f"{x.name} {s.pack(x, 'x')}", "PZ")
        figures = (s.figure(x.quantity, 3), s.figure(x.price, 4), s.figure(x.discount) if x.discount else "")
        s.row(places, x.code, name.upper(), x.cases, unit, *figures, s.figure(x.amount), x.rate, size=8.5)
    s.y = 670
    places = [-110, -220, -330, -440, -560]
    s.row(
        places, "TOTALE MERCE", "SPESE TRASPORTO", "TOTALE IMPONIBILE", "TOTALE IMPOSTA", "N. COLLI", size=6.5, step=2
    )
    sums = (bill.goods, bill.fee, bill.net, bill.total - bill.net)
    s.row(places, *map(s.figure, sums), sum(x.cases for x in bill.lines))
    s.rule()
    s.y += 6
    s.row(places, "ALIQUOTA", "IMPONIBILE", "IMPOSTA", "", "TOTALE DOCUMENTO", size=6.5, step=2)
    for at, (rate, net, tax) in enumerate(bill.taxes):
        s.row(places, rate, s.figure(net), s.figure(tax), "", "" if at else f"EUR {s.figure(bill.total)}")
    return s.pdf()


def _web_shop(bill: Bill) -> bytes:
    """No table: the totals come first, and each item is a paragraph that names its own figures."""
    s = Sheet("Helvetica", 10, ",.")
    s.row([60], bill.terms.supplier, size=18)
    s.row([60], f"Tax invoice {bill.number}, issued {bill.date.day} {bill.date:%B %Y} to {BUYER}", step=3)
    for label, value in (("Items", bill.goods), ("Freight", bill.fee), ("GST", bill.total - bill.net)):
        s.row([60, -300], label, f"${s.figure(value)}")
    s.row([60, -300], "Invoice total (AUD)", f"${s.figure(bill.total)}", size=12, step=3)
    s.row([60], "What we delivered", size=12, step=2)
    for x in bill.lines:
        if s.y > 760:
            s.turn()
        s.row([60, -535], x.name, f"${s.figure(x.amount)}", step=1.3)
        s.row([60], f"Item #{x.code}, {s.pack(x)}", size=8.5, step=1.4)
        if x.weight:
            s.row(
                [60],
                f"Cartons: {x.cases}   Weight: {x.weight} kg   Price: ${s.figure(x.price)} per kg",
                size=8.5,
                step=2.4,
            )
        else:
            s.row([60], f"Qty: {x.cases}   Price: ${s.figure(x.price)} each", size=8.5, step=2.4)
        s.rule()
    return s.pdf()


_FORM = Terms(
    "Alimentari Ferrari S.r.l.",
    "it",
    ("10", "22"),
    weighs=True,
    prices_units=True,
    discounts=True,
    charges_delivery=True,
)
UNSEEN: dict[str, Layout] = {
    "boxes": (_FORM, _boxes),
    "web shop": (Terms("Harbour Providores Pty Ltd", "en", ("0", "10"), weighs=True, charges_delivery=True), _web_shop),
}
