import csv
import json

import pytest

from planning.catalogue.packs import read_pack
from planning.imports.reading.findings import Answers
from planning.imports.reading.kinds import OFFERS
from planning.imports.reading.tables import read_table


@pytest.mark.parametrize(
    ("name", "options", "total"),
    [
        ("toast_items.csv", [], 3597),
        ("toast_product_mix.csv", ["--date", "2026-03-02"], 377),
        ("square_items.csv", [], 367),
        ("square_summary_2025-04-17_2025-04-18.csv", ["--date", "2025-04-17"], 319),
    ],
)
def test_a_real_export_is_read_with_no_set_up(installation, shared, name, options, total):
    status, output = installation.run(
        "import", "sales", str(shared / "exports" / name), "--dry-run", "--json", *options
    )

    listed = json.loads(output)
    assert (status, listed["problems"]) == (0, [])
    assert sum(row["quantity"] for row in listed["rows"]) == total


def test_real_pack_sizes_come_through_a_price_list_as_they_were_written(shared):
    with (shared / "exports" / "pack_sizes.csv").open() as file:
        packs = [row["pack"] for row in csv.DictReader(file) if row["kind"] in ("exact", "catch weight")]
    price_list = "ingredient;pack;price\n" + "".join(f"Thing;{pack};9.50\n" for pack in packs)

    table = read_table(price_list.encode(), OFFERS, Answers())

    assert packs
    assert list(map(read_pack, table.columns["pack"])) == list(map(read_pack, packs))
