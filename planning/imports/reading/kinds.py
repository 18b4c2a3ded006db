"""The kinds of file, the fields of each, and the headings under which they are usually found."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from planning.imports.reading import limits
from planning.imports.reading.words import keys


class Type(Enum):
    TEXT = auto()
    NUMBER = auto()
    AMOUNT = auto()
    """A number that may carry its unit, or several: "2 cases, 400 g"."""
    PRICE = auto()
    """Money that may say what it is for: "£28.50/kg"."""
    FEE = auto()
    """Money where "none" and "n/a" mean that there is nothing to pay."""
    DAYS = auto()
    DATE = auto()
    TIME = auto()
    FLAG = auto()
    WEEKDAYS = auto()


@dataclass(frozen=True)
class Field:
    name: str
    type: Type = Type.TEXT
    spellings: str = ""
    """The likeliest first."""
    required: bool = False
    stems: str = ""
    """Failing those, the one heading that has such a word in it."""
    called: str = ""
    """For people, where its name will not do."""

    @cached_property
    def headings(self) -> tuple[str, ...]:
        return keys(self.spellings if self.name in keys(self.spellings) else f"{self.name}|{self.spellings}")

    @property
    def label(self) -> str:
        return self.called or self.name.replace("_", " ")


@dataclass(frozen=True)
class FileKind:
    name: str
    about: str
    fields: tuple[Field, ...]
    template: str
    most_rows: int = limits.MOST_OTHER_ROWS
    unrelated: str = ""
    """A heading with one of these words is about something else, so its figures can go unused with no question."""

    def field(self, name: str) -> Field:
        return next((field for field in self.fields if field.name == name), Field(name))


NAME = (
    "item name|product name|item|product|menu item|menu item name|dish|article|artikel|artikelname|artikelbezeichnung|"
    "produkt|produktname|gericht|produit|nom du produit|nom de l'article|plat|artículo|producto|nombre del producto|"
    "plato|articolo|prodotto|piatto|produto|artigo|prato|productnaam|gerecht|vare|varenavn|vara|tuote|towar|ürün|"
    "ürün adı|produk|nama produk|nama barang|товар|блюдо|наименование|"
    "商品名|商品|商品名称|品名|菜品|菜品名称|メニュー|상품명|"
    "메뉴|name|nom|nombre|nome|naam|navn|namn|nazwa|název|bezeichnung|désignation|libellé|product description|"
    "item description|description|beschreibung|descripción|descrizione|descrição|omschrijving|beskrivelse|menu"
)
QUANTITY = (
    "qty|quantity sold|qty sold|item qty|item quantity|items sold|units sold|number sold|sold|portions|menge|anzahl|"
    "stück|stückzahl|verkauft|quantité|qté|total quantité|cantidad|cant|unidades|uds|quantità|qtà|quantidade|qtd|qtde|"
    "itens vendidos|aantal|antal|antall|määrä|ilość|množství|adet|miktar|jumlah|kuantitas|количество|кол-во|数量|個数|"
    "販売数|销量|數量|수량|units|count"
)
DATE = (
    "order date|sale date|sales date|transaction date|line item date|date time|datetime|timestamp|datum|fecha|data|"
    "dato|päivämäärä|tarih|tanggal|tarikh|дата|日付|日期|日時|날짜|일자|business date|business day|created at|created|"
    "sold at|sent date|day|tag|jour|día|giorno|dag"
)
DATE_STEMS = "date|datum|fecha|data|dato|verkaufsdatum|belegdatum|bestelldatum|timestamp"
TIME = (
    "order time|sale time|transaction time|uhrzeit|zeit|heure|hora|ora|tijd|tid|klokkeslæt|godzina|время|時間|时间|시간"
)
PRICE = "preis|prix|precio|prezzo|preço|prijs|pris|cena|цена|価格|价格"
INGREDIENT = "ingredient name|zutat|ingrédient|ingrediente|ingrediënt"
UNITS = "uom|units|unit of measure|u/m|measure|einheit|unité|unidad|unità|unidade|eenheid|enhed|enhet"
UNIT = Field("unit", spellings=f"{UNITS}|base unit|stock unit|count unit|inventory unit|counted in")
CATEGORY = Field("category", spellings="group|section|product category|kategorie|warengruppe|catégorie|categoría")
SECOND_NAME = Field(
    "second_name", spellings="other name|spanish|spanish name|name in spanish|español|nombre en español|translation"
)
COUNTS_AS = Field("counts_as", spellings="cost category|cost of goods category")
MONEY = f"price|cost|costs|value|rate|margin|gp|vat|tax|$|£|€|wert|kosten|coût|coste|{PRICE}"
NUTRITION = "calories|kcal|allergens|vegan|vegetarian|organic"
WHAT = Field("ingredient", spellings=f"{INGREDIENT}|{NAME}", required=True)
AMOUNTS = "qty|quantity|menge|quantité|cantidad|quantità"
TAKES = QUANTITY.replace("|portions|", "|")
PART = (
    Field("ingredient", spellings=f"{INGREDIENT}|component|item|item name|product", required=True),
    Field("quantity", Type.AMOUNT, f"{TAKES}|amount|weight|portion size", True, AMOUNTS),
    Field("unit", spellings=f"recipe unit|{UNITS}|base unit|ingredient unit|qty unit|quantity unit"),
)
YIELD = "yield|yield amount|yield qty|yield quantity|batch size|batch yield|recipe yield"
FROZEN_LIFE = "frozen life|frozen shelf life|shelf life frozen|freezer life|keeps frozen"
THAWED_LIFE = "thawed life|thawed shelf life|shelf life thawed|keeps thawed|keeps once thawed"
YIELD_UNIT = Field("makes_unit", spellings="yield unit|yield uom|batch unit", called="unit of the yield")
SUPPLIER = "supplier name|vendor|vendor name|lieferant|fournisseur|proveedor|fornitore|fornecedor|leverancier"
WHEN = (Field("date", Type.DATE, DATE, stems=DATE_STEMS), Field("time", Type.TIME, TIME))

INGREDIENTS = FileKind(
    "ingredients",
    "What you buy or make, and its par level",
    (
        Field("name", spellings=f"ingredient|{INGREDIENT}|{NAME}", required=True),
        UNIT,
        Field("shelf_life_days", Type.DAYS, "shelf life|keeps|keeps for|haltbarkeit|dlc", called="shelf life"),
        Field("frozen_life_days", Type.DAYS, FROZEN_LIFE, called="frozen life"),
        Field("thaw_days", Type.DAYS, "thaw time|thawing time|days to thaw|defrost time", called="days to thaw"),
        Field("thawed_life_days", Type.DAYS, THAWED_LIFE, called="thawed life"),
        Field("par", Type.AMOUNT, "par level|minimum|min|min stock|minimum stock|mindestbestand", stems="par"),
        Field("maximum", Type.AMOUNT, "max|max stock|maximum stock|max par"),
        Field("storage_area", spellings="area|storage|storage location|location|where|kept in|stored in|lagerort"),
        CATEGORY,
        COUNTS_AS,
        Field("density", Type.NUMBER),
        Field("usable_percent", Type.NUMBER, "usable|usable %|yield|yield %"),
        Field("other_units", spellings="conversions"),
        SECOND_NAME,
    ),
    "name,unit,shelf_life_days,par,maximum,storage_area,density,other_units\n"
    "Tomatoes,kg,6,,,Walk-in,,\nOlive oil,L,365,5,15,Dry store,0.92,ladle = 60 ml\nTomato sauce,L,4,,,Walk-in,,\n",
    unrelated=f"{MONEY}|{NUTRITION}|hand|counted|date|updated|supplier|vendor",
)
SUPPLIERS = FileKind(
    "suppliers",
    "Delivery days, cut-offs, fees and minimums",
    (
        Field("name", spellings=f"supplier|{SUPPLIER}|company", required=True),
        Field("email", spellings="e-mail|email address|mail"),
        Field("phone", spellings="telephone|tel|phone number|telefon"),
        Field("account_number", spellings="account|customer number"),
        Field("delivery_days", Type.WEEKDAYS, "delivers|days|delivery day|deliveries|liefertage"),
        Field("lead_days", Type.DAYS, "lead time|notice", called="lead time"),
        Field(
            "cutoff", Type.TIME, "cut-off|cut-off time|order by|order before|order cut-off|deadline", called="cut-off"
        ),
        Field("delivery_fee", Type.FEE, "fee|delivery charge|delivery cost|carriage"),
        Field("emergency_fee", Type.FEE),
        Field("minimum_order", Type.FEE, "minimum|min order|min spend|minimum spend|mindestbestellwert"),
        Field("approved", Type.FLAG),
        Field("note", spellings="notes"),
    ),
    "name,email,phone,delivery_days,lead_days,cutoff,delivery_fee,minimum_order\n"
    "Example Produce,orders@produce.example,,Mon-Sat,1,15:00,8.00,60.00\n",
    unrelated="fax|mobile|phone|tel|postcode|zip|address|vat|iban|bank|terms|payment|rating|date|since",
)
OFFERS = FileKind(
    "offers",
    "A supplier's price list: packs and prices",
    (
        Field("supplier", spellings=SUPPLIER),
        WHAT,
        Field("code", spellings="supc|product number|product code|item code|item number|sku|artikelnummer"),
        Field("pack", Type.AMOUNT, "pack size|product package size|package size|gebinde|quantity|menge|weight|kg|lb"),
        Field("size", Type.AMOUNT, "unit size|item size|piece size"),
        Field(
            "pieces",
            Type.NUMBER,
            "case qty|case quantity|case count|units per case|qty per case|pack qty|pieces per case|per case",
            called="number in a pack",
        ),
        Field("unit", spellings=f"{UNITS}|pack unit|pack uom|size unit|order unit|purchase unit"),
        CATEGORY,
        COUNTS_AS,
        Field("pack_name", spellings="sold as"),
        Field(
            "price",
            Type.PRICE,
            f"pack price|case price|case $|product price|cost|{PRICE}|unit price|unit cost|price per unit|"
            "cost per unit|$|£|€",
            True,
            f"price|cost|{PRICE}",
        ),
        Field(
            "price_per",
            spellings="per|priced per|priced by|price uom|price unit|price basis|preiseinheit",
            called="what the price is for",
        ),
        Field("currency", spellings="currency code|ccy|währung|devise|moneda|valuta"),
        Field("per_lb", Type.FLAG, called="priced by the pound"),
        Field("min_packs", Type.NUMBER),
        Field("max_packs", Type.NUMBER),
        Field("available", Type.FLAG),
    ),
    "supplier,ingredient,code,pack,pack_name,price\n"
    "Example Produce,Tomatoes,T-10,6 kg,crate,16.80\nExample Produce,Olive oil,O-21,4 x 5 L,case,132.00\n",
    unrelated=f"{NUTRITION}|vat|tax|mwst|tva|iva|hand|date|updated|old|previous|last|rrp",
)
PREPS = FileKind(
    "preps",
    "What a batch of sauce, stock or dough takes",
    (
        Field("prep", spellings="prep name|recipe|batch", required=True),
        Field("makes", Type.AMOUNT, YIELD, called="yield"),
        YIELD_UNIT,
        Field("stocked", Type.FLAG),
        Field("station", spellings="prep station|kitchen station|estación"),
        Field("prep_days", Type.WEEKDAYS, "prep day|days made|made on days", called="days it is made on"),
        Field("lead_days", Type.DAYS, "ready in|ready after|days until ready", called="days until it is ready"),
        Field("smallest_batch", spellings="min batch|minimum batch"),
        Field("method", spellings="instructions|directions|procedure|método"),
        Field("assumed_made", Type.FLAG, "assume made"),
        *PART,
    ),
    "prep,makes,stocked,ingredient,quantity,unit\nTomato sauce,4 L,no,Tomatoes,5,kg\nTomato sauce,,,Olive oil,200,ml\n",
    unrelated=f"{MONEY}|{NUTRITION}|step|date|minutes",
)
DISHES = FileKind(
    "dishes",
    "The menu and its prices",
    (
        Field("name", spellings=f"dish name|{NAME}", required=True),
        Field("price", Type.PRICE, f"menu price|selling price|sells for|{PRICE}", True, "price"),
        Field("expected_daily", Type.NUMBER, "a day|per day"),
        Field("active", Type.FLAG, "on the menu"),
        Field("tax_percent", Type.NUMBER, called="own rate of tax"),
        SECOND_NAME,
    ),
    "name,price,expected_daily\nTomato soup,7.50,20\n",
    unrelated=f"cost|margin|profit|gp|vat|tax|date|{NUTRITION}",
)
RECIPES = FileKind(
    "recipes",
    "What one portion of each dish takes",
    (
        Field(
            "dish",
            spellings="dish name|recipe|recipe name|menu item|gericht|plat|plato|piatto|item name|item|name",
            required=True,
        ),
        *PART,
        Field("makes", Type.AMOUNT, f"serves|servings|portions|covers|portionen|{YIELD}", called="portions made"),
        YIELD_UNIT,
        Field("menu_price", Type.PRICE, "selling price|dish price|sell price|sells for"),
    ),
    "dish,ingredient,quantity,unit\nTomato soup,Tomato sauce,300,ml\nTomato soup,Olive oil,10,ml\n",
    unrelated=PREPS.unrelated,
)
MODIFIERS = FileKind(
    "modifiers",
    "What an extra adds, or a “no” leaves out",
    (Field("modifier", spellings="modifier name|option|name", required=True), *PART),
    "modifier,ingredient,quantity,unit\nExtra oil,Olive oil,15,ml\nNo oil,Olive oil,-10,ml\n",
    unrelated=PREPS.unrelated,
)
SALES = FileKind(
    "sales",
    "A till's export, or date, item and quantity",
    (
        *WHEN,
        Field(
            "period",
            spellings="month|week|week starting|week start|week commencing|week beginning|week of|week ending|week end|"
            "w/c|w/e|date range",
        ),
        Field(
            "item",
            spellings=f"lineitem name|{NAME}",
            required=True,
            stems="item|product|dish|article|artikel|produit|producto",
        ),
        Field("quantity", Type.NUMBER, QUANTITY, True, "qty|quantity|menge|anzahl|quantité|cantidad|quantità|sold"),
        Field("variation", spellings="variant|item variation|price point name|variante|size"),
        Field("modifiers", spellings="modifiers applied|options|extras"),
        Field("modifier_row", spellings="modifier name"),
        Field("modifier_quantity", Type.NUMBER, "modifier sold|modifiers sold|modifier qty"),
        Field(
            "ticket",
            spellings="ticket number|receipt number|receipt no|receipt|order #|order number|transaction id|invoice no|"
            "check number|order id|ticket id|bill no|transaktionsnummer|kvitteringsnummer|belegnummer|bonnummer",
        ),
        Field(
            "price",
            Type.NUMBER,
            "net sales|net price|line total|endelig pris|price gross|preis brutto|gross sales|"
            "net amount|revenue|takings|total sales|sales amount|amount|umsatz",
        ),
        Field("void", Type.FLAG, "voided|is void|cancelled|canceled|storniert|storno"),
        Field("cancelled_at", spellings="canceled at|voided at"),
        Field("type", spellings="event type|receipt type|transaction type|typ"),
        Field("status", spellings="order status|financial status|state|statut|estado"),
        Field("location", spellings="store|branch|outlet|restaurant name|filiale"),
    ),
    "date,item,quantity\n2026-01-05,Tomato soup,18\n2026-01-06,Tomato soup,23\n",
    limits.MOST_SALES_ROWS,
)
COUNTS = FileKind(
    "counts",
    "What is on the shelves",
    (
        WHAT,
        Field("quantity", Type.AMOUNT, f"counted|{QUANTITY}|amount|on hand|in stock|stock|bestand", True, AMOUNTS),
        UNIT,
        Field("use_by", Type.DATE, "use by date|expiry|expiry date|expires|best before|mhd"),
        *WHEN,
    ),
    "ingredient,quantity,unit,use_by,date,time\nTomatoes,4.5,kg,,,\nOlive oil,7,L,,,\n",
    unrelated=f"{MONEY}|par|min|max|minimum|maximum|reorder|order|difference|variance|previous|last",
)

# Each may refer to those before it.
KINDS = {kind.name: kind for kind in (INGREDIENTS, SUPPLIERS, OFFERS, PREPS, DISHES, RECIPES, MODIFIERS, SALES, COUNTS)}
WORKBOOK = "workbook"
"""In place of a kind, for a file whose sheets are of several."""
