import pytest

from planning.invoices.models import DraftLine
from planning.invoices.proposing.descriptions import describe
from planning.invoices.proposing.item_kinds import is_a_charge, kind_of
from planning.invoices.proposing.packing import packing_of
from tests.kitchen import dec


def packing(description, unit="", quantity=2, packs=None, pack=""):
    line = DraftLine(description=description, unit=unit, quantity=dec(quantity), packs=packs and dec(packs), pack=pack)
    described = describe(description)
    return packing_of(line, described, kind_of(described.name).category)


@pytest.mark.parametrize(
    ("description", "name", "size"),
    [
        ("CHOPPED TOMATOES 6X2.5KG", "Chopped Tomatoes", "6X2.5KG"),
        ("5kg box Leeks", "Leeks", "5kg"),
        ("Mineralwasser 12 x 1,0l PET", "Mineralwasser PET", "12 x 1,0l"),
        ("Flour 00 (25 kg)", "Flour 00", "25 kg"),
        ("Prawns 16/20 1kg", "Prawns 16/20", "1kg"),
        ("Chicken breast 4/10 LB", "Chicken breast", "4/10 LB"),
        ("Eggs, large, 15 dz", "Eggs large", "15 dz"),
        ("Eggs tray x30", "Eggs", "x30"),
        ("Butter 250g x 40", "Butter", "250g x 40"),
        ("Milk 2% 4 L", "Milk 2%", "4 L"),
        ("Beans 6/#10", "Beans", "6/#10"),
        ("7Up 24x330ml", "7Up", "24x330ml"),
    ],
)
def test_a_description_gives_a_name_and_a_pack(description, name, size):
    assert describe(description)[:2] == (name, [size])


@pytest.mark.parametrize(
    ("line", "words", "per", "billed", "varies"),
    [
        (("Leeks 5kg", "box"), "5kg", "", 1, False),
        (("Leeks", "case", 2, None, "4 x 1 kg"), "4 x 1 kg", "", 1, False),
        (("Lemons", "each"), "1 each", "", 1, False),
        (("Eggs tray x30",), "30 each", "", 1, False),
        (("Basil", "bunch"), "1 bunch", "", 1, False),
        (("Beef", "kg", 2.35), "1 kg", "kg", 1, False),
        (("Beef", "kg", 9.4, 2), "4.7 kg", "kg", 1, True),
        (("Onions 10kg", "kg", 20), "10kg", "kg", 1, False),
        (("Cheddar 5kg", "kg", 5.12), "5kg", "kg", 1, True),
        (("Cola 24x330ml", "", 48, 2), "24x330ml", "", 24, False),
        (("Cola 330ml", "each", 48, 2), "24 x 330ml", "", 24, False),
        (("Paper cups 12oz x 1000", "case"), "1000 each", "", 1, False),
    ],
)
def test_the_pack_follows_what_the_quantity_counts(line, words, per, billed, varies):
    found = packing(*line)
    assert (found.words, found.per, found.billed, found.varies, found.question) == (words, per, billed, varies, "")


@pytest.mark.parametrize(
    "line",
    [
        ("Vegetables",),
        ("Yoghurt 3 x 20", "each"),
        ("Pils 20/0500", "each"),
        ("Lettuce", "case"),
        ("Mustard 250g", "case"),
        ("Wine 6x75cl", "bottle"),
        ("Cream 1/2 GAL",),
        ("Chicken 200g fillets 5kg",),
        ("Bin bags 50L",),
    ],
)
def test_a_pack_that_could_be_two_things_is_asked_about(line):
    found = packing(*line)
    assert found.question
    assert not found.words


@pytest.mark.parametrize(
    ("name", "category", "days"),
    [
        ("Thick Bleach", "cleaning", 365),
        ("Washing up liquid", "cleaning", 365),
        ("Blue roll 2ply", "cleaning", 365),
        ("Sparkling water", "drink", 180),
        ("Napkins", "packaging", 365),
        ("Red wine", "drink", 180),
        ("Red wine vinegar", "food", 180),
        ("Frozen prawns", "food", 90),
        ("Strawberries", "food", 3),
        ("Lemon sole", "food", 2),
        ("Beer battered cod", "food", 2),
        ("Kohlrabi", "food", None),
    ],
)
def test_a_name_suggests_a_category_and_a_shelf_life(name, category, days):
    assert kind_of(name) == (category, days)


def test_fees_and_deposits_are_told_from_goods():
    assert all(map(is_a_charge, ("Keg deposit", "Leergutpfand", "Fuel surcharge", "Delivery")))
    assert not any(map(is_a_charge, ("Coffee", "Fromage frais", "Feta")))
