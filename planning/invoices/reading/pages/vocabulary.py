"""The words that invoices use.

English, German, French, Dutch, Spanish and Italian are covered, and the main words of Portuguese, Polish and the Nordic
languages. They are written as `fold` leaves them, and _ joins the words of a phrase.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein


class Role(Enum):
    """What a column holds."""

    POSITION = auto()
    CODE = auto()
    DESCRIPTION = auto()
    QUANTITY = auto()
    ORDERED = auto()
    CASES = auto()
    PACK = auto()
    WEIGHT = auto()
    UNIT = auto()
    PRICE = auto()
    DISCOUNT = auto()
    TAX = auto()
    AMOUNT = auto()


class Label(Enum):
    """What a figure outside the lines is."""

    COUNT = auto()
    CARRIED = auto()
    BALANCE = auto()
    NET = auto()
    TOTAL = auto()
    DUE = auto()
    TAX = auto()
    PAID = auto()
    ROUNDING = auto()
    DISCOUNT = auto()
    FEE = auto()


def _set(text: str) -> frozenset[str]:
    return frozenset(each.replace("_", " ") for each in text.split())


TAX = _set("""
    vat tax taxes gst hst pst qst sst igst cgst sgst mwst ust umsatzsteuer mehrwertsteuer steuer steuerbetrag
    steuersatz tva taxe btw iva igic imposta impuesto impuestos cuota moms mva alv ptu podatek dph afa pdv kdv fpa
""")
WITH = _set(
    "incl inc including inclusive includes included inkl inklusive inclusief incluido inclusa compreso with con"
)
WITHOUT = _set("excl exc ex excluding exclusive exkl exclusief ohne zzgl hors sin senza sem before without w_o pre")
DISCOUNT = _set("""
    discount discounts disc dis rebate allowance voucher coupon promo promotion less rabatt nachlass abschlag
    rabattbetrag remise rem ristourne korting descuento dto desc sconto sc desconto rabat
""")
FEE = _set("""
    delivery carriage freight shipping postage handling surcharge fee fees charge charges chg levy deposit fracht
    frachtbetrag versand versandkosten lieferkosten transportkosten zuschlag pauschale pfand leergut leergutpfand
    frais livraison consigne verzendkosten bezorgkosten vrachtkosten toeslag statiegeld emballage portes envio
    recargo transport transporte trasporto spese spedizione cauzione frakt fragt tip gratuity svc
""")
NEVER_GOODS = _set("""
    surcharge fee fees levy freight carriage delivery_charge service_charge fracht versandkosten lieferkosten zuschlag
    pauschale pfand leergut leergutpfand frais_de consigne toeslag statiegeld portes recargo spese_di discount rebate
    subtotal total
""")
"""Labels that no food has in the middle of its name."""
TOTAL = _set("""
    total totals otal tota tl ttl totaal totale totales totalt summe gesamt gesamtbetrag gesamtsumme endbetrag
    endsumme rechnungsbetrag rechnungssumme bruttobetrag bruttosumme brutto factuurbedrag totaalbedrag factuurtotaal
    ttc razem suma summa i_alt yhteensa invoice_amount invoice_value gross_amount
""")
NET = _set("""
    subtotal sub_total net netto nettobetrag nettosumme nettowert warenwert zwischensumme positionssumme ht htva
    sous_total subtotaal subtotale imponible imponibile base basis basisbetrag grondslag goods taxable untaxed merce
    merchandise delsumma
""")
DUE = _set("""
    due payable to_pay balance zahlbetrag zu_zahlen a_payer a_regler solde te_betalen te_voldoen a_pagar da_pagare
    a_pagare do_zaplaty att_betala at_betale a_betale residual
""")
PAID = _set("""
    cash change tender tendered paid payment payments card visa master mastercard amex debit received prepaid bar
    gegeben ruckgeld bezahlt anzahlung karte especes rendu acompte virement reglement carte contant betaald pin
    efectivo cambio entregado tarjeta pagado contanti resto pagato
""")
BALANCE = _set("""
    previous prior outstanding overdue arrears account_balance brought_forward vortrag anterieur precedent
    openstaand anterior precedente
""")
CARRIED = _set("carried carry c_f b_f ubertrag report a_reporter suma_y_sigue riporto page_total")
ROUNDING = _set(
    "rounding round rnd rounded rundung arrondi afronding redondeo arrotondamento avrundning oresavrundning"
)
COUNT = _set("""
    qty quantity count items item_s cases pieces weight saving savings saved points gewicht poids colis peso skonto
    escompte
""")
FILLER = _set("""
    amount amt sum value sales sale invoice grand group final order bill nett rate adj adjustment summary supplies
    service fuel small of on at to the for and after s rm eur usd gbp chf myr betrag auf aus von montant facture a
    de du sur port over bedrag factuur importe factura importo fattura documento di
""")

HEADINGS = {
    Role.POSITION: _set("pos position line ln lp sl sn s_n no nr"),
    Role.CODE: _set("""
        code sku ref reference item_code item_no item_number product_code stock_code part_no art art_nr artnr
        artikelnummer artikelnr artikel_nr ean gtin upc plu barcode codigo codice cod kod hsn
    """),
    Role.DESCRIPTION: _set("""
        description desc item items product products details particulars article artikel bezeichnung beschreibung
        artikelbezeichnung leistung designation libelle produit omschrijving descripcion concepto articulo producto
        descrizione articolo prodotto descricao nazwa benamning beskrivning beskrivelse
    """),
    Role.QUANTITY: _set("""
        qty quantity quant qnty units shipped ship delivered supplied invoiced sold sale hours menge anzahl anz
        geliefert quantite qte livre aantal hoeveelheid geleverd cantidad cant uds unidades quantita qta q_ta
        quantidade qtd ilosc antal antall maara
    """),
    Role.ORDERED: _set(
        "ordered ord order_qty qty_ordered qty_ord backorder b_o bestellt commande besteld pedido ordinato"
    ),
    Role.CASES: _set("cases case ctns cartons boxes kolli colli colis cajas bultos caixas kartons"),
    Role.PACK: _set(
        "pack size pack_size per_case inhalt inh vke gebinde pcb conditionnement inhoud formato uds_caja pz_x"
    ),
    Role.WEIGHT: _set("weight wt t_wt net_weight kg kgs lbs gewicht poids poids_net peso peso_netto kilos waga vikt"),
    Role.UNIT: _set("unit uom um u_m einheit me unite eenheid unidad unita jm j_m enhet"),
    Role.PRICE: _set("""
        price unit_price net_price case_price unit_cost cost rate each u_p u_price s_price rsp preis einzelpreis
        e_preis nettopreis stuckpreis prix prix_unitaire prix_net p_u pu unitaire prijs stukprijs eenheidsprijs
        precio prezzo preco cena cena_netto pris a_pris hinta
    """),
    Role.DISCOUNT: DISCOUNT - {"desc", "less"},
    Role.TAX: TAX | _set("vc tax_code vat_code tax_rate vat_rate tax_amount vat_amount tax_amt kwota_vat aliquota"),
    Role.AMOUNT: _set("""
        amount amt total value net net_amount line_total total_price subtotal extended extension ext ext_price
        extended_price betrag gesamt gesamtpreis g_preis summe wert nettobetrag nettowert montant bedrag totaal
        importe importo totale valor wartosc belopp belob belop summa
    """),
}
ROLES = {phrase: role for role, phrases in HEADINGS.items() for phrase in phrases}

UNITS = {
    spelling: unit
    for unit, spellings in {
        "kg": "kg kgs kilo kilos",
        "g": "g gr gm grs",
        "lb": "lb lbs",
        "oz": "oz",
        "l": "l lt ltr litre litres liter liters",
        "cl": "cl",
        "ml": "ml",
        "gal": "gal",
        "each": "ea each pc pcs pce piece pieces unit units st stk stuck stuk stuks ud uds un pz szt nos",
        "dozen": "dz doz dozen",
        "case": "cs case cases ctn carton cartons karton kt krt colis doos caja cajas ct cartone",
        "box": "bx box boxes",
        "crate": "crate crates kiste krat cagette cassa",
        "bag": "bag bags sack sac zak saco",
        "pack": "pk pkt pack packs pck pak conf cf",
        "bottle": "btl bottle bottles fl flasche fles bouteille botella",
        "tray": "tray trays",
        "bunch": "bunch bund botte",
    }.items()
    for spelling in spellings.split()
}
WEIGHTS = frozenset({"kg", "lb"})
MEASURES = WEIGHTS | {"g", "oz", "l", "cl", "ml", "gal"}

CURRENCIES = {"€": "EUR", "£": "GBP", "$": "", "¥": "", "₹": "INR", "rm": "MYR", "zł": "PLN", "kr": "", "rs": ""} | {
    code.lower(): code for code in _set("EUR GBP USD CAD AUD NZD CHF MYR SGD INR PLN SEK NOK DKK CZK HUF ZAR JPY")
}
"""A sign that several currencies share names none."""

LABEL_WORDS = frozenset(
    word
    for group in (TAX, WITH, WITHOUT, DISCOUNT, FEE, TOTAL, NET, DUE, PAID, BALANCE, CARRIED, ROUNDING, COUNT, FILLER)
    for phrase in group
    for word in phrase.split()
)
_KNOWN = LABEL_WORDS | {word for group in HEADINGS.values() for phrase in group for word in phrase.split()}
# Other short words are one letter from a food: basis and basil, change and Chang.
_LONG = sorted({word for word in _KNOWN if len(word) >= 7} | {"total", "amount", "price"})


def fold(text: str) -> str:
    """Only the words, in small ASCII letters, with OCR's slips in the known ones mended."""
    return " ".join(map(_mended, re.findall(r"[a-z]+", anyascii(re.sub("[€£°]", " ", text)).lower())))


def has(folded: str, phrases: Iterable[str]) -> bool:
    padded = f" {folded} "
    return any(f" {phrase} " in padded for phrase in phrases)


@lru_cache(maxsize=4096)
def _mended(word: str) -> str:
    if word in _KNOWN or len(word) < 5:
        return word
    for at in range(3, len(word) - 2):
        if word[:at] in _KNOWN and word[at:] in _KNOWN:
            return f"{word[:at]} {word[at:]}"
    near = process.extractOne(word, _LONG, scorer=Levenshtein.distance, score_cutoff=1)
    return near[0] if near else word
