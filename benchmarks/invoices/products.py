"""What the made-up suppliers sell, in six languages."""

from dataclasses import dataclass
from decimal import Decimal

LANGUAGES = ("en", "de", "fr", "nl", "es", "it")

# Units in a case, the size of each, the price of one, and w for a catch weight or s for the standard rate of tax.
_TABLE = """
6|2.5 kg|3.15||Chopped tomatoes|Tomaten gehackt|Tomates concassées|Tomatenblokjes|Tomate troceado|Polpa di pomodoro
1|25 kg|17.80||Flour type 00|Weizenmehl Type 405|Farine T55|Tarwebloem|Harina de fuerza|Farina tipo 00
4|5 l|28.40||Olive oil|Olivenöl nativ|Huile d'olive|Olijfolie extra|Aceite de oliva|Olio di oliva
12|1 l|1.09||Whole milk 3.5%|Vollmilch 3,5%|Lait entier|Volle melk|Leche entera|Latte intero
6|1 l|3.89||Cream 35%|Schlagsahne 30%|Crème 35% MG|Slagroom 35%|Nata 35%|Panna fresca
40|250 g|2.05||Unsalted butter|Markenbutter|Beurre doux|Roomboter|Mantequilla|Burro
1|10 kg|8.90||Onions 60/80|Zwiebeln 60/80|Oignons 60/80|Uien 60/80|Cebolla 60/80|Cipolle dorate
1|25 kg|14.50||Potatoes|Kartoffeln festk.|Pommes de terre|Aardappelen|Patata agria|Patate
1|5 kg|6.20||Carrots class 1|Möhren Kl. 1|Carottes cat. 1|Winterpeen|Zanahoria|Carote
12|500 g|1.19||Spaghetti no. 5|Spaghetti Nr. 5|Spaghetti n° 5|Spaghetti nr 5|Espaguetis|Spaghetti n. 5
2|5 kg|11.75||Basmati rice|Basmatireis|Riz basmati|Basmatirijst|Arroz bomba|Riso carnaroli
8|1 kg|7.45||Mozzarella|Mozzarella 45%|Mozzarella|Mozzarella|Mozzarella|Fior di latte
4|2.5 kg|4.35||Fries 9 mm|Pommes frites 9 mm|Frites 9/9|Frites 10 mm|Patatas fritas|Patatine fritte
10|1 kg|0.98||Caster sugar|Zucker fein|Sucre semoule|Kristalsuiker|Azúcar blanco|Zucchero
6|1 kg|14.90||Coffee beans|Kaffeebohnen|Café en grains|Koffiebonen|Café en grano|Caffè in grani
6|1 kg|5.60||Total Greek yoghurt|Joghurt 10%|Yaourt grec|Griekse yoghurt|Yogur griego|Yogurt greco
1|3 kg|9.30||Mushrooms|Champignons|Champignons|Champignons|Champiñón|Funghi
1|4 kg|7.70||Lemons|Zitronen|Citrons|Citroenen|Limones|Limoni
2|5 l|10.25||Mayonnaise|Mayonnaise 80%|Mayonnaise|Mayonaise|Mayonesa|Maionese
12|400 ml|1.45||Coconut milk|Kokosmilch|Lait de coco|Kokosmelk|Leche de coco|Latte di cocco
24|330 ml|0.62|s|Cola cans|Cola Dose|Cola boîte|Cola blik|Refresco de cola|Cola lattina
12|750 ml|0.71|s|Sparkling water|Mineralwasser|Eau gazeuse|Bronwater|Agua con gas|Acqua frizzante
6|750 ml|5.95|s|Rioja 2021|Riesling 2022|Chablis 2021|Merlot 2022|Rioja 2021|Chianti 2021
2|5 l|6.85|s|Bleach|Spülmittel|Eau de Javel|Afwasmiddel|Lejía|Candeggina
1|5 kg|7.49|w|Chicken breast|Hähnchenbrust|Filet de poulet|Kipfilet|Pechuga de pollo|Petto di pollo
1|4 kg|24.90|w|Beef ribeye|Rinderhüfte|Entrecôte|Runderribeye|Lomo de vaca|Controfiletto
1|6 kg|6.35|w|Pork belly|Schweinebauch|Poitrine de porc|Buikspek|Panceta|Pancetta
1|3 kg|16.80|w|Salmon fillet|Lachsfilet|Filet de saumon|Zalmfilet|Salmón|Filetto di salmone
1|2 kg|13.20|w|Lamb shoulder|Lammschulter|Épaule d'agneau|Lamsschouder|Paletilla|Spalla di agnello
1|4 kg|18.45|w|Parmesan 24 months|Bergkäse 12 Monate|Comté 18 mois|Oude kaas 48+|Manchego|Grana 16 mesi
1|5 kg|8.95|w|Beef mince 15%|Rinderhack|Haché 15% MG|Rundergehakt|Carne picada|Macinato
1|2 kg|19.60|w|Cod loin|Kabeljaufilet|Dos de cabillaud|Kabeljauw|Bacalao|Merluzzo
"""


@dataclass(frozen=True)
class Product:
    names: dict[str, str]
    units: int
    size: Decimal
    measure: str
    price: Decimal
    """Of one unit, or of one kilogram if it is weighed."""
    weighed: bool
    standard_rate: bool


def _product(row: str) -> Product:
    units, size, price, flags, *names = row.split("|")
    figure, measure = size.split()
    by_language = dict(zip(LANGUAGES, names, strict=True))
    return Product(by_language, int(units), Decimal(figure), measure, Decimal(price), "w" in flags, "s" in flags)


PRODUCTS = [_product(row) for row in _TABLE.strip().splitlines()]
