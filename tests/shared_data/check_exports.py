import json

import pytest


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
