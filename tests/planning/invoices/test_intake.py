from datetime import timedelta

import pytest
from django.utils import timezone

from planning.branches.errors import ConflictError, NotAllowedError, RefusedError
from planning.invoices import storage, worker
from planning.invoices.models import Draft, Origin, State
from planning.invoices.reading import document
from planning.invoices.reading.result import Line, Reading, Source, UnreadableError
from planning.invoices.services.intake import File, add_document
from tests.built_once import built_once
from tests.invoicing import photo
from tests.kitchen import Kitchen, dec, key


@pytest.fixture
@built_once
def kitchen(db):
    kitchen = Kitchen()
    kitchen.grocer = kitchen.supplier("Green Grocer")
    return kitchen


def add(kitchen, *contents, origin=Origin.UPLOAD, **options):
    files = [File("invoice.png", data) for data in contents]
    return add_document(**kitchen.as_staff | {"key": key()} | options, files=files, origin=origin)


def read_as(monkeypatch, draft, **found):
    monkeypatch.setattr(document, "read", lambda *_: Reading(source=Source.OCR, **found))
    worker.work(draft.pk)
    return Draft.objects.get(pk=draft.pk)


def test_the_same_file_twice_is_one_draft_and_one_stored_file(kitchen):
    first, second = photo(), photo()
    added = add(kitchen, first, second)
    assert added.is_new
    assert add(kitchen, second, first) == add(kitchen, second, origin=Origin.MAIL, actor=None) == (added.draft, False)
    assert [storage.contents(stored) for stored in kitchen.branch.documents.order_by("id")] == [first, second]


def test_a_key_is_for_one_document(kitchen):
    add(kitchen, photo(), key="once")
    with pytest.raises(ConflictError):
        add(kitchen, photo(), key="once")


def test_a_person_brings_a_discarded_draft_back_and_a_mail_does_not(kitchen):
    add(kitchen, data := photo())
    Draft.objects.update(state=State.DISCARDED)
    assert add(kitchen, data, origin=Origin.MAIL).draft.state == State.DISCARDED
    assert add(kitchen, data).draft.state == State.READING


def test_one_bad_page_keeps_nothing_and_is_named(kitchen):
    with pytest.raises(RefusedError, match=r"invoice\.png: This file is not a PDF"):
        add(kitchen, photo(), b"hello")
    assert not kitchen.branch.documents.exists()


def test_an_auditor_adds_nothing(kitchen):
    with pytest.raises(NotAllowedError):
        add(kitchen, photo(), actor=kitchen.auditor)


def test_a_reading_fills_the_draft_and_finds_its_supplier(kitchen, monkeypatch):
    lines = (Line(description="Leeks\0", quantity=dec(2), amount=dec(-6)), Line(description="x", amount=dec(10**15)))
    found = {"supplier": "GREEN GROCER Pte. Ltd.", "number": "cn-7", "total": dec(-6), "lines": lines}
    draft = read_as(monkeypatch, add(kitchen, photo()).draft, **found)
    assert (draft.state, draft.supplier, draft.is_credit, draft.invoice_key) == ("open", kitchen.grocer, True, "CN7")
    assert list(draft.lines.values_list("description", "quantity", "amount")) == [("Leeks", 2, 6)]
    assert draft.doubts == ["Only 1 of its 2 lines could be kept."]


def test_a_draft_whose_worker_died_is_read_by_another(kitchen, monkeypatch):
    draft = add(kitchen, photo()).draft
    Draft.objects.update(attempt=1, lease_until=timezone.now() + timedelta(minutes=1))
    assert not worker.unattended()
    assert read_as(monkeypatch, draft).state == State.READING
    Draft.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    assert list(worker.unattended()) == [draft]
    assert read_as(monkeypatch, draft).state == State.OPEN


def test_what_cannot_be_read_is_kept_with_the_reason(kitchen, monkeypatch):
    def refuse(*_):
        raise UnreadableError("This picture is damaged.")

    monkeypatch.setattr(document, "read", refuse)
    worker.work(add(kitchen, photo()).draft.pk)
    assert list(Draft.objects.values_list("state", "failure")) == [("open", "This picture is damaged.")]
