from io import StringIO

import pytest
from django.core.management import call_command

from planning.invoices import storage
from planning.invoices.models import Document, Origin
from planning.invoices.services.intake import File, add_document
from restock.backups.archive import opening
from restock.backups.daily import back_up_if_due
from restock.backups.documents import digests_in, restore_documents
from restock.backups.taking import back_up
from tests.invoice_files import pdf
from tests.kitchen import Kitchen, key

FILES = [pdf("1"), pdf("2")]


@pytest.fixture
def move(transactional_db, settings, tmp_path):
    """A kitchen with two invoices. Call it to go to an empty data directory."""

    def move(name):
        settings.DATA_DIR = tmp_path / name
        settings.DATA_DIR.mkdir()

    move("old")
    kitchen = Kitchen()
    for data in FILES:
        add_document(**kitchen.as_staff, files=[File("a.pdf", data)], origin=Origin.UPLOAD, key=key())
    return move


def test_a_backup_holds_the_invoices_files_and_a_lost_one_stops_nothing(move, elsewhere, tmp_path, caplog):
    Document.objects.earliest("id").path.unlink()
    back_up(file := tmp_path / "quay.restock")
    assert "is missing or damaged" in caplog.text
    move("new")
    with elsewhere():
        call_command("restore", file, stdout=(said := StringIO()))
        assert "missing or damaged: 1." in said.getvalue()
        assert storage.contents(Document.objects.latest("id")) == FILES[1]


def test_daily_backups_share_one_copy_which_is_checked_on_its_way_back(move, settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "backups"
    back_up_if_due()
    [file] = settings.BACKUP_DIR.glob("daily-*")
    next(settings.BACKUP_DIR.glob(f"documents/*/{storage.digest_of(FILES[0])}")).write_bytes(b"rot")
    move("new")
    with opening(file) as (archive, manifest):
        assert not [name for name in archive.namelist() if name.startswith("documents/")]
        assert restore_documents(archive, file.parent, digests_in(archive, manifest)) == 1
    assert [document.path.exists() for document in Document.objects.order_by("id")] == [False, True]
