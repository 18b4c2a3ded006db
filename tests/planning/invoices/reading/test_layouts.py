"""Clean pages in many layouts. Each must be read rightly, and with no doubt."""

import pytest

from tests.typed_pages import doubts_of, figures_of, read_typed

HEAD = "Hill Farm Ltd\nInvoice no: 4471   Date: 14/03/2026\n\n"

# Each is a page, its lines as "quantity = amount", and its total.
PAGES = {
    "a hundred at one, and one at a hundred": (
        """
Description        Price    Qty    Amount
Eggs                1.00    100    100.00
Truffle           100.00      1    100.00
Total                              200.00
""",
        "100 = 100.00, 1 = 100.00",
        "200.00",
    ),
    "numbered lines": (
        """
1   Leeks       2.00    3.00     6.00
2   Kale        5.00    2.00    10.00
3   Chard       1.00    3.00     3.00
    Total                       19.00
""",
        "2 = 6.00, 5 = 10.00, 1 = 3.00",
        "19.00",
    ),
    "a price on the row before": (
        """
  2 x 1,29
Milch                     2,58 B
Brot                      3,10 B
  0,456 kg x 2,99 EUR/kg
Tomaten                   1,36 B
SUMME EUR                 7,04
Bar                      10,00
Rückgeld                  2,96
MwSt    Netto   Steuer   Brutto
B 7%     6,58     0,46     7,04
""",
        "2 = 2.58, 1 = 3.10, 0.456 = 1.36",
        "7.04",
    ),
    "a price on the row after": (
        """
BANANAS                   1.86
  3.15 lb @ 0.59/lb
LIMES                     2.00
  8 @ 0.25
SUBTOTAL                  3.86
TAX 1  8.25 %             0.32
TOTAL                     4.18
VISA TEND                 4.18
CHANGE DUE                0.00
""",
        "3.15 = 1.86, 8 = 2.00",
        "4.18",
    ),
    "quantities in front and no prices": (
        """
2 Sourdough               9.00
1 Rye                     3.80
12 Rolls                  6.00
Subtotal                 18.80
Service charge 10%        1.88
GST 6%                    1.24
Rounding adj             -0.02
Grand total              21.90
Cash                     50.00
Change                   28.10
""",
        "2 = 9.00, 1 = 3.80, 12 = 6.00",
        "21.90",
    ),
    "a count glued to a code": (
        """
1x 000000111              2.90SR
PLAIN FLOUR
3x 000000224              7.50SR
ICING SUGAR
Sub-total                10.40
Total Sales Incl GST     10.40
Total After Adj Incl GST 10.40
CASH                     20.00
Item Count 4   Change Amt 9.60
GST Summary    Amount      Tax
SR @ 6%          9.81     0.59
Total            9.81     0.59
""",
        "1 = 2.90, 3 = 7.50",
        "10.40",
    ),
    "codes and multiplications under descriptions": (
        """
BAKING PAPER 30CM X 5M
WA45 /2A - 12
9021937   3 X 4.90       14.70
CLING FILM 300M
WB12 - 10/100
9072317   1 X 19.01      19.01
Item(s) : 2         Qty(s) : 4
Total Incl. GST@6%    RM 33.71
Rounding Adjustment   -RM 0.01
Total Rounded         RM 33.70
CASH                  RM 50.00
CHANGE                RM 16.30
GST @6% included in total RM 1.91
""",
        "3 = 14.70, 1 = 19.01",
        "33.70",
    ),
    "prices with and without tax, and a column of no discounts": (
        """
Code/Desc      Price    Disc    Amount
Qty              RM                RM
955001 RICE 10KG
 2 PC *       25.00     0.00     53.00
955002 OIL 5KG
 1 PC *       20.00     0.00     21.20
Total (Excluding GST):           70.00
GST payable (6%):                 4.20
Total (Inclusive of GST):        74.20
TOTAL:                           74.20
""",
        "2 = 53.00, 1 = 21.20",
        "74.20",
    ),
    "net, tax and gross on each line": (
        """
Lp  Nazwa        Ilość  J.m.  Cena netto  Wartość netto  VAT  Kwota VAT  Wartość brutto
1   Mąka           50   kg          2,40         120,00   5%       6,00          126,00
2   Olej          120   l           9,50       1 140,00   5%      57,00        1 197,00
                              Razem            1 260,00           63,00        1 323,00
Do zapłaty: 1 323,00 zł
""",
        "50 = 120.00, 120 = 1140.00",
        "1323.00",
    ),
    "discounts as a sum and as so much each": (
        """
Item           Qty    Price   Discount    Total
Butter           4    10.00       3.00    37.00
Cream            6     4.00       0.50    21.00
Milk            10     1.00        10%     9.00
Net                                       67.00
VAT                                        0.00
Total                                     67.00
""",
        "4 = 37.00, 6 = 21.00, 10 = 9.00",
        "67.00",
    ),
    "two discounts, one after the other": (
        """
Descrizione    Q.tà   Prezzo    Sconto    Importo   IVA
Pelati           10    20,00      10+5     171,00     4
Farina            2    15,00        10      27,00     4
Imponibile                                 198,00
IVA 4%                                       7,92
Totale documento                           205,92
""",
        "10 = 171.00, 2 = 27.00",
        "205.92",
    ),
    "a discount on everything, and a total before tax": (
        """
Item           Qty    Price     Amount
Cod              5    20.00     100.00
Hake            10    10.00     100.00
Total                           200.00
Less 5% discount                 10.00
Carriage                          8.00
VAT @ 20%                        39.60
Amount due                      237.60
""",
        "5 = 100.00, 10 = 100.00",
        "237.60",
    ),
    "a deposit already paid": (
        """
Item           Qty    Price     Amount
Turkey           5    40.00     200.00
Total                           200.00
Deposit paid                     50.00
Balance due                     150.00
""",
        "5 = 200.00",
        "200.00",
    ),
    "an earlier balance, and a total by another name": (
        """
Item           Qty    Price     Amount
Turkey           5    40.00     200.00
Goose            1    55.00      55.00
This week                       255.00
Previous balance                212.40
Total now due                   467.40
""",
        "5 = 200.00, 1 = 55.00",
        "255.00",
    ),
    "an earlier balance, and a total that sounds like a fee": (
        """
Item           Qty    Price     Amount
Turkey           5    40.00     200.00
Goose            1    55.00      55.00
Previous balance                212.40
Current charges                 255.00
Amount due                      467.40
""",
        "5 = 200.00, 1 = 55.00",
        "255.00",
    ),
    "an earlier balance of nothing": (
        """
Item           Qty    Price     Amount
Turkey           5    40.00     200.00
Goose            1    55.00      55.00
This invoice                    255.00
Previous balance                  0.00
Amount due                      255.00
""",
        "5 = 200.00, 1 = 55.00",
        "255.00",
    ),
    "an earlier balance, and no total without it": (
        """
Item           Qty    Price     Amount
Turkey           5    40.00     200.00
Goose            1    55.00      55.00
Subtotal                        255.00
VAT 20%                          51.00
Previous balance                212.40
Total due                       518.40
""",
        "5 = 200.00, 1 = 55.00",
        "306.00",
    ),
    "an earlier balance, and a total under the heading for totals": (
        """
Item           Qty    Price      Total
Turkey           5    40.00     200.00
This invoice                    200.00
Previous balance                212.40
Total now due                   412.40
""",
        "5 = 200.00",
        "200.00",
    ),
    "a fee after the lines that are brought forward": (
        """
Item           Qty    Price     Amount
Turkey           5    40.00     200.00
Subtotal                        200.00
Brought forward                 200.00
Delivery                          5.00
Total                           205.00
""",
        "5 = 200.00",
        "205.00",
    ),
    "returns in brackets": (
        """
Item           Qty    Price     Amount
Kegs             2    90.00     180.00
Empty kegs      -2    30.00    (60.00)
Total                           120.00
""",
        "2 = 180.00, -2 = -60.00",
        "120.00",
    ),
    "goods named like labels": (
        """
Item                  Qty    Price     Amount
Total 0% yoghurt        2     4.00       8.00
Cash register rolls     1     6.00       6.00
Net of onions           3     2.00       6.00
Exchange gas bottle     1    30.00      30.00
Total                                   50.00
""",
        "2 = 8.00, 1 = 6.00, 3 = 6.00, 1 = 30.00",
        "50.00",
    ),
    "a currency with no small coins": (
        """
Item           Qty    Price     Amount
Tuna             3    4,200     12,600
Nori            10      350      3,500
Subtotal                        16,100
Tax 8%                           1,288
Total                           17,388
""",
        "3 = 12600, 10 = 3500",
        "17388",
    ),
    "whole prices": (
        """
Item           Qty    Price     Amount
Lamb             3      £45       £135
Duck             2   £12.50        £25
Total                             £160
""",
        "3 = 135, 2 = 25",
        "160",
    ),
    "an amount lower than its row": (
        """
Item           Qty    Price     Amount
Brie             3     7.00
                                 21.00
Feta             2     5.50
                                 11.00
Total                            32.00
""",
        "3 = 21.00, 2 = 11.00",
        "32.00",
    ),
    "the sum due at the top": (
        """
Amount due    32.00

Item           Qty    Price     Amount
Brie             3     7.00      21.00
Feta             2     5.50      11.00
""",
        "3 = 21.00, 2 = 11.00",
        "32.00",
    ),
    "two taxes on one net": (
        """
Item           Qty    Price     Amount
Paneer           4   250.00   1,000.00
Taxable value                 1,000.00
CGST 2.5%                        25.00
SGST 2.5%                        25.00
Total                         1,050.00
""",
        "4 = 1000.00",
        "1050.00",
    ),
    "Swiss thousands and rounding": (
        """
Artikel        Menge   Preis     Betrag
Kalbsfilet     12.35   89.50   1'105.33
Total exkl. MWST               1'105.33
MWST 2.6%                         28.74
Total CHF                      1'134.05
""",
        "12.35 = 1105.33",
        "1134.05",
    ),
    "a total on the row of the count": (
        """
Description     Qty   U.Price    Total   TAX
Buns              4      1.50     6.00    SR
Pies              1      3.20     3.20    SR
Total QTY: 5                      9.20
Total Amount:                     9.20
GST @6%:                          0.55
Nett Total:                       9.75
Payment Mode      Amount
CASH                9.75
""",
        "4 = 6.00, 1 = 3.20",
        "9.75",
    ),
    "a tax named beside the total": (
        """
Item           Qty    Price     Amount
Wine             6    10.60      63.60
Total Includes 6% GST            63.60
Cash                            100.00
""",
        "6 = 63.60",
        "63.60",
    ),
    "a price by the hundred": (
        """
Artikel        Menge   Preis    PE    Betrag
Brötchen         250   32,00   100     80,00
Gesamt                                 80,00
""",
        "250 = 80.00",
        "80.00",
    ),
    "only the price is headed as money": (
        """
Artikel             Aantal    Prijs per stuk    BTW      Prijs incl. BTW
Koffie                   2          € 12,50      9%              € 25,00
Thee                     1           € 4,36      9%               € 4,36
Exclusief BTW   € 26,94               Subtotaal                  € 29,36
BTW 9%           € 2,42               Totaal                     € 29,36
""",
        "2 = 25.00, 1 = 4.36",
        "29.36",
    ),
    "a table of payments after the total": (
        """
Item           Qty    Price     Amount
Beef             2    60.00     120.00
Total                           120.00
Card             1   120.00     120.00
""",
        "2 = 120.00",
        "120.00",
    ),
    "counts between names and amounts": (
        """
CHOC BAR            2      2.40
PIZZA BASE          5      7.50
LESS SUGAR JAM      1      3.10
BEEF TIP            1      9.00
Item(s) : 4       Qty(s) : 9
Total                     22.00
""",
        "2 = 2.40, 5 = 7.50, 1 = 3.10, 1 = 9.00",
        "22.00",
    ),
    "a net total that is rounded": (
        """
Noodles      3     4.14     12.42
Total                       12.42
Rounding                    -0.02
Net total                   12.40
""",
        "3 = 12.42",
        "12.40",
    ),
    "a fee and a discount set with the totals": (
        """
Ship via      Terms      Amount paid
Van           Net 30

Item           Qty    Price     Amount
Cod              5    20.00     100.00
Hake             2    10.00      20.00
                    Discount     12.00
                    Shipping      8.00
                    Total       116.00
""",
        "5 = 100.00, 2 = 20.00",
        "116.00",
    ),
    "totals first, and figures named in paragraphs": (
        """
Items            44.00
Freight           6.00
GST               5.00
Invoice total    55.00

Total Greek yoghurt                        24.00
Price: 4.00   Qty: 6
Lamb                                       20.00
Cartons: 1   Weight: 2.50 kg   Price: 8.00
""",
        "6 = 24.00, 2.5 = 20.00",
        "55.00",
    ),
    "a total that names the tax in it": (
        """
QTY ITEM                 TOTAL
  2 Family pie           25.40
  1 Tart                  1.00
Total (incl GST)         26.40
TOTAL INCLUDES 6% GST     1.49
""",
        "2 = 25.40, 1 = 1.00",
        "26.40",
    ),
    "a price beside the description": (
        """
1x 00408               5.90
RYE FLOUR
2x 00757              13.80
YEAST                 @6.90
Total                 19.70
""",
        "1 = 5.90, 2 = 13.80",
        "19.70",
    ),
    "a tax named on each line": (
        """
Description         Unit Price  Qty  Net Amount  Rate  Type   Tax   Total
Green cardamom pods     200.00    1      200.00    5%  IGST  10.00  210.00
Total                                   200.00               10.00  210.00
""",
        "1 = 200.00",
        "210.00",
    ),
    "a spreadsheet's figures": (
        """
Item        Qty   Price   Amount
Leeks       2.5     3       7.5
Kale        4       2.25    9
Total                      16.5
""",
        "2.5 = 7.5, 4 = 9",
        "16.5",
    ),
    "a point among commas, and a discount": (
        """
Concepto     Cantidad    Precio   % Dto   Importe
Arroz           20,00    11.870      10    213,66
Total                                      213,66
""",
        "20 = 213.66",
        "213.66",
    ),
    "a size that looks like money": (
        """
Description          Qty     Amount
Cola 1.25 L            6       9.00
Tonic 0.75             4       6.00
Total                         15.00
""",
        "6 = 9.00, 4 = 6.00",
        "15.00",
    ),
}


@pytest.mark.parametrize("by_ocr", [False, True])
@pytest.mark.parametrize("name", PAGES)
def test_a_clean_page_is_read_with_no_doubt(name, by_ocr):
    page, lines, total = PAGES[name]

    reading = read_typed(HEAD + page, by_ocr=by_ocr)

    assert (", ".join(figures_of(reading)), str(reading.total), doubts_of(reading)) == (lines, total, [])
