import json
import os
import subprocess
import sys

import pytest

from restock import invoice_command
from tests.typed_pages import pdf_of

PAGE = """
Hill Farm Ltd
Invoice no: 4471   Date: 14/03/2026
Item           Qty    Price     Amount
Brie             3     7.00      22.00
Total                            22.00
"""
DOUBT = "Line 1, Brie: 3 × 7.00 is 21.00, but the amount is 22.00."


@pytest.fixture
def invoice(tmp_path):
    (tmp_path / "invoice.pdf").write_bytes(pdf_of(PAGE))
    return tmp_path / "invoice.pdf"


def test_json_needs_no_restaurant_and_lists_the_lines_doubts(invoice, tmp_path):
    run = subprocess.run(
        [sys.executable, "-m", "restock", "invoice", "read", invoice, "--json"],
        env=os.environ | {"RESTOCK_DATA_DIR": str(tmp_path / "data")},
        capture_output=True,
        check=True,
    )

    answer = json.loads(run.stdout)
    assert [answer[key] for key in ("number", "date", "total", "doubts")] == ["4471", "2026-03-14", "22.00", [DOUBT]]
    assert [answer["lines"][0][key] for key in ("quantity", "unit_price", "amount")] == ["3", "7.00", "22.00"]
    assert not (tmp_path / "data").exists()


def test_a_person_gets_a_table(invoice, capsys):
    assert invoice_command.main(["read", str(invoice)]) == 0

    rows = [" ".join(row.split()) for row in capsys.readouterr().out.splitlines()]
    assert rows[0] == "Invoice 4471 from Hill Farm Ltd of 2026-03-14, read from its text"
    assert rows[4:] == ["Brie 3 7.00 22.00", "Total 22.00", "", f"Doubt: {DOUBT}"]


def test_a_missing_file_is_named(tmp_path, capsys):
    assert invoice_command.main(["read", str(tmp_path / "gone.pdf"), "--json"]) == invoice_command.REFUSED
    assert "gone.pdf: No such file" in json.loads(capsys.readouterr().out)["error"]
