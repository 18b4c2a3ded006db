"""The eight layouts that the reader was developed against. The suppliers are made up."""

import datetime
from collections.abc import Callable
from decimal import Decimal
from itertools import groupby

from benchmarks.invoices.bills import BUYER, Bill, Terms, cents
from benchmarks.invoices.sheet import Sheet

Layout = tuple[Terms, Callable[[Bill], bytes]]


def _coded_tax(bill: Bill) -> bytes:
    """Packs in a column, tax as a code after the amount, and the tax table beside the totals."""
    s = Sheet("Helvetica", 9, ",.")
    s.row([40, -555], bill.terms.supplier, "SALES INVOICE", size=15)
    s.block(40, "Unit 4, Mill Lane, Leeds LS9 0RA", "Tel 0113 496 0123   VAT Reg No 123 4567 89")
    s.row([40, 380, 470], "Invoice to:", "Invoice No", bill.number)
    s.row([40, 380, 470], BUYER, "Tax point", f"{bill.date:%d/%m/%y}")
    s.row([40, 380, 470], "12 High Street", "Your order", bill.order)
    s.row([40, 380, 470], "York YO1 7HH", "Account", "COP001", step=3)
    places = [40, 95, 270, -385, -445, -510, 530]
    s.row(places, "Code", "Description", "Pack", "Qty", "Price", "Value", "VC")
    s.rule()
    for x in bill.lines:
        s.row(places, x.code, x.name, s.pack(x), x.cases, s.figure(x.price), s.figure(x.amount), 1 if x.rate else 0)
    s.y = 640
    analysis = [("Code", "Rate", "Goods", "VAT")]
    analysis += [("1" if r else "0", s.figure(r), s.figure(net), s.figure(tax)) for r, net, tax in bill.taxes]
    totals = {
        "Goods total": bill.goods,
        "Carriage": bill.fee,
        "VAT": bill.total - bill.net,
        "Invoice total": bill.total,
    }
    for left, (label, value) in zip([*analysis, *[("",) * 4] * 2], totals.items(), strict=False):
        s.row([40, -120, -190, -250, 400, -555], *left, label, f"£{s.figure(value)}")
    s.block(40, "", "Shortages must be reported within 24 hours. Minimum order £75.00.")
    return s.pdf()


def _broadline(bill: Bill) -> bytes:
    """Landscape and typewritten, on two pages, with the quantity first, weights beneath and a total for each group."""
    s = Sheet("Courier", 9, ",.", (792, 612))
    places = [35, -75, 82, -140, 148, 215, 470, -610, -665, -750]

    def head(page: int) -> None:
        s.row([35], bill.terms.supplier.upper(), size=13)
        s.row(
            [35, 430, 530, 610, 720],
            "900 DEPOT RD, DAYTON OH 45402",
            "INVOICE DATE",
            "CUSTOMER",
            "INVOICE NUMBER",
            "PAGE",
        )
        s.row(
            [35, 430, 530, 610, 720],
            f"SHIP TO: {BUYER.upper()}",
            f"{bill.date:%m/%d/%y}",
            40917,
            bill.number,
            page,
            step=3,
        )
        s.row(places, "L", "QTY", "", "PACK", "SIZE", "ITEM DESCRIPTION", "ITEM CODE", "UNIT PRICE", "TAX", "EXTENDED")
        s.rule()

    head(1)
    names = {"C": "COOLER", "D": "DRY", "P": "PAPER & BEVERAGE"}
    stored = sorted((("C" if x.weight else "P" if x.rate else "D", x) for x in bill.lines), key=lambda pair: pair[0])
    printed = 0
    for letter, group in groupby(stored, key=lambda pair: pair[0]):
        lines = [x for _, x in group]
        s.row([215], f"*** {names[letter]} ***")
        for x in lines:
            size, price = f"{x.product.size}{x.product.measure}".upper(), s.figure(x.price, 3 if x.weight else 2)
            cells = (x.name.upper(), x.code, price, "*" if x.rate else "", s.figure(x.amount))
            s.row(places, letter, x.cases, "CS", x.product.units, size, *cells)
            if x.weight:
                s.row([235], f"T/WT= {s.figure(x.weight, 3)}")
            if (printed := printed + 1) == 14:
                s.row([560], "CONTINUED ON PAGE 2")
                s.turn()
                head(2)
        s.row([215, -750], "GROUP TOTAL****", s.figure(sum(x.amount for x in lines)))
    if bill.fee:
        s.row([35, 215, -750], "MISC", "FUEL SURCHARGE", s.figure(bill.fee))
    s.y += 20
    s.row([35, 100, 580, -750], "CASES", sum(x.cases for x in bill.lines), "SUB TOTAL", s.figure(bill.net))
    s.row([580, -750], "TAX TOTAL", s.figure(bill.total - bill.net))
    s.row([35, 580, -750], "SIGNED X", "INVOICE TOTAL", s.figure(bill.total))
    return s.pdf()


def _cash_and_carry(bill: Bill) -> bytes:
    """Price × units × cases, with letters for tax and a sum carried over to a second page."""
    s = Sheet("Courier", 8.5, ".,")
    places = [30, 55, 105, -355, -405, -455, -535, 548]
    headings = ("Pos", "Art.-Nr.", "Bezeichnung", "Einzelpreis", "Inhalt", "Kolli", "Gesamt", "MwSt")
    s.row([30], bill.terms.supplier, size=14)
    s.block(30, "Industriestraße 12, 50735 Köln", "", BUYER, "Marktplatz 3", "53111 Bonn")
    s.row([30, 330], f"Rechnung Nr. {bill.number}", f"Rechnungsdatum: {bill.date:%d.%m.%Y}")
    s.row([30, 330], "Kunden-Nr. 22 401877", f"Ihre Bestellung: {bill.order}", step=3)
    s.row(places, *headings)
    s.rule()
    for at, x in enumerate(bill.lines, 1):
        name, units = f"{x.name} {x.product.size}{x.product.measure}".replace("2.5", "2,5"), x.quantity / x.cases
        s.row(places, at, x.code, name, s.figure(x.price, 3), units, x.cases, s.figure(x.amount), "AB"[x.rate == 7])
        if at == 16:
            carried = s.figure(sum(y.amount for y in bill.lines[:at]))
            s.row([380, -535], "Übertrag", carried)
            s.turn()
            s.row([30, -560], f"Rechnung Nr. {bill.number}", "Seite 2", step=3)
            s.row(places, *headings)
            s.row([380, -535], "Übertrag", carried)
    s.rule()
    s.row([330, -535], "Netto-Warenwert", s.figure(bill.net))
    for rate, net, tax in bill.taxes:
        s.row([230, -535], f"{'AB'[rate == 7]} = {rate}% MwSt auf {s.figure(net)}", s.figure(tax))
    s.row([330, -535], "Rechnungsbetrag EUR", s.figure(bill.total), step=3)
    s.row([30], f"Bei Zahlung in 10 Tagen 2% Skonto = {s.figure(cents(bill.total / 50))} EUR")
    return s.pdf()


def _weights(bill: Bill) -> bytes:
    """Cases and weights in their own columns, lots beneath, and spaces between thousands."""
    s = Sheet("Times-Roman", 10, " ,")
    s.row([45], bill.terms.supplier, size=16)
    s.block(45, "8 rue des Halles, 69002 Lyon", "SIRET 123 456 789 00012")
    s.block(350, BUYER, "4 place Carnot", "69002 Lyon")
    s.row([45], f"FACTURE N° {bill.number} du {bill.date:%d/%m/%Y}", size=12)
    s.row([45], f"Votre commande : {bill.order}", step=2.5)
    places = [45, -290, -355, -420, 428, -515, -555]
    s.row(places, "Désignation", "Colis", "Poids net", "P.U. HT", "", "Montant HT", "TVA")
    s.rule()
    for x in bill.lines:
        name, weight = (x.name, s.figure(x.weight, 3)) if x.weight else (f"{x.name} {s.pack(x, 'x')}", "")
        cells = (s.figure(x.price), "/kg" if x.weight else "", s.figure(x.amount), s.figure(x.rate, 1))
        s.row(places, name, x.cases, weight, *cells, step=1.2 if x.weight else 1.55)
        if x.weight:
            s.row(
                [55],
                f"Lot {x.code} - DLC {bill.date + datetime.timedelta(6):%d/%m/%Y} - Origine France",
                size=8,
                step=1.9,
            )
    if bill.fee:
        s.row(places, "Frais de port", "", "", "", "", s.figure(bill.fee), "20,0")
    s.rule()
    s.row([370, -555], "Total HT", f"{s.figure(bill.net)} €")
    for rate, _, tax in bill.taxes:
        s.row([370, -555], f"TVA {s.figure(rate, 1)} %", f"{s.figure(tax)} €")
    s.row([370, -555], "Net à payer", f"{s.figure(bill.total)} €", step=3)
    s.row([45], "Indemnité forfaitaire pour frais de recouvrement : 40,00 €", size=8)
    return s.pdf()


def _discounts(bill: Bill) -> bytes:
    """The quantity first, a discount with no percent sign, and the supplier's name only at the foot."""
    s = Sheet("Helvetica", 9.5, ".,")
    months = "januari februari maart april mei juni juli augustus september oktober november december"
    s.row([50], "Factuur", size=20)
    s.block(50, BUYER, "Oudegracht 101", "3511 AE Utrecht")
    s.row([50, 180, 320, 450], "Factuurnummer", "Factuurdatum", "Uw referentie", "Debiteur")
    day = f"{bill.date.day} {months.split()[bill.date.month - 1]} {bill.date.year}"
    s.row([50, 180, 320, 450], bill.number, day, bill.order, 10442, step=3.5)
    places = [-80, 88, 135, -400, -460, -545]
    s.row(places, "Aantal", "Eenheid", "Omschrijving", "Prijs", "Korting %", "Bedrag")
    s.rule()
    for x in bill.lines:
        off = s.figure(x.discount) if x.discount else ""
        s.row(
            places,
            s.figure(x.cases),
            "doos",
            x.name,
            f"€ {s.figure(x.price)}",
            off,
            f"€ {s.figure(x.amount)}",
            step=1.2,
        )
        s.row([135], s.pack(x), step=1.8)
    s.rule()
    s.row([340, -545], "Totaal excl. btw", f"€ {s.figure(bill.net)}")
    for rate, net, tax in bill.taxes:
        s.row([340, -545], f"Btw {rate}% over € {s.figure(net)}", f"€ {s.figure(tax)}")
    s.row([340, -545], "Te betalen", f"€ {s.figure(bill.total)}")
    s.y = 800
    s.row([50], f"{bill.terms.supplier} | Havenweg 7, Breda | KvK 12345678", size=8)
    return s.pdf()


def _till_slip(bill: Bill) -> bytes:
    """A long slip with no headings, tax included, figures under their descriptions, and cash and change."""
    s = Sheet("Courier-Bold", 8.5, ",.", (226, 290 + 27 * len(bill.lines)))
    s.block(
        30,
        bill.terms.supplier.upper(),
        "41 Dock Road, Cork",
        f"Receipt no: {bill.number}",
        f"{bill.date:%d-%m-%Y} 07:42",
    )
    for x in bill.lines:
        name, amount = f"{x.name} {s.pack(x, 'x')}".upper(), f"{s.figure(x.amount)} {'B' if x.rate else 'A'}"
        if x.quantity == 1 and x.amount == x.price and len(name) < 27:
            s.row([12, -214], name, amount)
        else:
            s.row([12], name)
            s.row([24, -214], f"{x.weight} kg @ {x.price}/kg" if x.weight else f"{x.cases} x {x.price}", amount)
    s.rule()
    cash = (bill.total // 50 + 1) * 50
    for label, value in (("TOTAL", bill.total), ("CASH", cash), ("CHANGE", cash - bill.total)):
        s.row([12, -204], label, s.figure(value))
    s.y += 8
    s.row([12, -140, -204], "VAT RATE", "NET", "VAT")
    for rate, net, tax in bill.taxes:
        s.row([12, -140, -204], f"{'B' if rate else 'A'} {rate}%", s.figure(net), s.figure(tax))
    s.row([40], f"{len(bill.lines)} ITEMS  THANK YOU")
    return s.pdf()


def _grid(bill: Bill) -> bytes:
    """Ruled cells, cases beside the units billed, two delivery notes, and totals under their headings."""
    s = Sheet("Helvetica", 8.5, ".,")
    s.row([35, 350], bill.terms.supplier, f"Cliente: {BUYER}", size=11)
    s.row([35, 350], "Pol. Ind. Norte 14, Valencia - CIF B12345678", "Calle Mayor 8, Valencia", step=3)
    s.row([35, 200, 350], f"Nº Factura: {bill.number}", f"Fecha: {bill.date:%d/%m/%Y}", f"Pedido: {bill.order}", step=3)
    places, uprights = [30, 85, -300, -360, -420, -460, -500, -565], [25, 80, 265, 305, 365, 425, 465, 505, 570]
    s.row(places, "Código", "Concepto", "Cajas", "Cantidad", "Precio", "% Dto", "% IVA", "Importe")
    s.rule(uprights)
    for at, x in enumerate(bill.lines):
        if at in (0, 4):
            s.row([85], f"Albarán {7100 + at} de {bill.date - datetime.timedelta(5 - at):%d/%m/%Y}")
            s.rule(uprights)
        figures = (s.figure(x.quantity), s.figure(x.price, 3), x.discount or "", x.rate, s.figure(x.amount))
        s.row(places, x.code, f"{x.name} {s.pack(x, 'x')}", x.cases, *figures)
        s.rule(uprights)
    s.y = 700
    places = [-150, -230, -330, -560]
    s.row(places, "Base imponible", "% IVA", "Cuota IVA", "TOTAL FACTURA")
    s.rule()
    for at, (rate, net, tax) in enumerate(bill.taxes):
        s.row(places, s.figure(net), s.figure(rate), s.figure(tax), "" if at else f"{s.figure(bill.total)} €")
    return s.pdf()


def _statement(bill: Bill) -> bytes:
    """Ordered beside shipped, figures centred on two rows of words, and an earlier balance in the amount due."""
    s = Sheet("Helvetica", 9, ",.", (612, 792))
    s.row([45, -565], "Invoice", bill.terms.supplier, size=16)
    s.row([45, 330, 420], "Bill to", "Invoice #", bill.number)
    s.row([45, 330, 420], BUYER, "Due date", f"{bill.date + datetime.timedelta(30):%B %d, %Y}")
    s.row([45, 330, 420], "77 King St W, Toronto", "Issued", f"{bill.date:%b %d, %Y}", step=4)
    places = [45, -330, -400, -470, -565]
    s.row(places, "Item", "Rate", "Ordered", "Shipped", "Amount")
    s.rule()
    for at, x in enumerate(bill.lines):
        s.row([45], x.name, step=0.6)
        s.row(places, "", f"${s.figure(x.price)}", x.cases + (at % 5 == 3), x.cases, f"${s.figure(x.amount)}", step=0.6)
        s.row([45], f"Case of {s.pack(x)}, SKU {x.code}", step=2)
    earlier = Decimal("412.65")
    totals = {"Subtotal": bill.goods, "Delivery": bill.fee, "HST (13%)": bill.total - bill.net, "Total": bill.total}
    for label, value in (totals | {"Previous balance": earlier, "Total due": bill.total + earlier}).items():
        s.row([-470, -565], label, f"${s.figure(value)}")
    return s.pdf()


LAYOUTS: dict[str, Layout] = {
    "coded tax": (Terms("Northgate Foods Ltd", "en", ("0", "20"), charges_delivery=True), _coded_tax),
    "broadline": (
        Terms("Tri-County Provisions Inc", "en", ("0", "7.25"), (16, 22), weighs=True, charges_delivery=True),
        _broadline,
    ),
    "cash and carry": (
        Terms("Rheinland Großmarkt GmbH", "de", ("7", "19"), (18, 26), prices_units=True),
        _cash_and_carry,
    ),
    "weights": (Terms("Maison Perrin SAS", "fr", ("5.5", "20"), weighs=True, charges_delivery=True), _weights),
    "discounts": (Terms("Van Dalen Horeca B.V.", "nl", ("9", "21"), discounts=True), _discounts),
    "till slip": (
        Terms("Quayside Cash & Carry", "en", ("0", "23"), (6, 24), weighs=True, includes_tax=True),
        _till_slip,
    ),
    "grid": (
        Terms("Distribuciones Turia S.L.", "es", ("10", "21"), weighs=True, prices_units=True, discounts=True),
        _grid,
    ),
    "statement": (Terms("Lakeshore Produce Co.", "en", ("0", "13"), charges_delivery=True), _statement),
}
