import subprocess
import sys

import pytest

from planning.invoices.matching import Match, match_lines
from planning.invoices.reading.result import ExpectedLine, Line, LineKind
from tests.kitchen import dec

ORDER = [
    ExpectedLine(name=name, code=code, quantity=dec(packs), unit_price=dec(price))
    for name, code, packs, price in [
        ("Chicken thigh", "CH-100", 4, 30),
        ("Chicken breast", "", 2, 42),
        ("Tomatoes", "", 5, 12),
        ("Crème fraîche", "", 3, 7),
        ("Red onions", "", 1, 9),
        ("White onions", "", 1, 9),
    ]
]


def line(description, quantity, price, **more):
    return Line(description=description, quantity=dec(quantity), amount=dec(quantity) * dec(price), **more)


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (line("Poulet", 1, 99, code="ch1OO"), Match(0, True)),
        (line("CH-100 Poulet", 1, 99), Match(0, True)),
        (line("CHKN BRST BNLS 2X2.5KG", 2, 45), Match(1, True)),
        (line("FRESHCHICKENTHIGH", 4, 30), Match(0, True)),
        (line("Tomato", 5, 30), Match(2, True)),
        (line("CREME FRAICHE 1L", 36, "0.60"), Match(3, True)),
        (line("Tomato paste", 1, 30), Match(2, False)),
        (line("Pomodori", 5, 12), Match(2, False)),
        (line("Onions", 1, 9), Match(4, False)),
        (line("Bleach", 2, 4), None),
        (line("Tomatoes", 5, 12, kind=LineKind.FEE), None),
    ],
)
def test_a_line_is_matched_by_code_name_or_figures_and_a_guess_is_not_sure(printed, expected):
    assert match_lines([printed], ORDER) == [expected]


def test_the_boxes_of_a_catch_weight_share_their_line_and_a_lookalike_does_not():
    lines = [line("Chicken breast", "4.9", "8.4"), line("Chicken breast", "5.2", "8.4")]
    lines += [line("Tomato paste", 1, 12), line("Tomatoes vine", 5, 12)]
    assert match_lines(lines, ORDER[1:3]) == [Match(0, True), Match(0, True), None, Match(1, True)]


def test_two_packs_of_one_item_are_told_apart_by_their_figures():
    packs = [ExpectedLine(name="Rice", quantity=dec(n), unit_price=dec(price)) for n, price in ((1, 40), (2, 11))]
    assert match_lines([line("Rice", 2, 12), line("Rice", 1, 40)], packs) == [Match(1, True), Match(0, True)]


def test_it_needs_no_django():
    script = "import sys, planning.invoices.matching; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
