"""Every name and note in the busy kitchen holds markup, a formula and a header break. All of it comes out as text."""

import csv
import io
from copy import copy
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from django.apps import apps
from django.db import models
from django.urls import resolve

from agents.instructions.kinds import InstructionKind
from planning.branches.models import User
from planning.orders.models import Method
from planning.plans.notices import send_notices
from restock.tasks import mail_reset_link
from restock.web.languages import is_translated
from tests.planning.orders.conftest import postbox
from tests.planning.orders.postbox import pdf_of, text_of, words_in_pdf
from tests.restock.busy_kitchen import MARK, kitchen, typed
from tests.restock.walk import Visitor, doors

__all__ = ["kitchen", "postbox"]
pytestmark = pytest.mark.django_db

TAG = f"<{MARK}>"
# Nobody types these, or they take only a fixed form.
NOT_FREE_TEXT = """key digest password username email recipient time_zone currency country subdivision unit action queue
    invoice_key terms position body subject purpose model error typed_unit priced_per path failure
    vendor encrypted_key encrypted_password encrypted_kept media_type language"""
# Values of these attributes are run, followed or parsed.
LIVE_ATTRIBUTES = ("on", "x-", "@", ":", "hx-on", "hx-vals", "style")
NOT_TYPED_IN = ("hidden", "checkbox", "radio", "submit", "file", "password")


class Page(HTMLParser):
    """What the typed words became, other than text, and what the page's forms would send if all were filled in so."""

    def __init__(self, response):
        super().__init__()
        self.faults, self.form, self.has_boxes, self._in_script = [], {}, False, False
        markup = response.body.decode()
        self.faults += [f"holds {found}" for found in (TAG, f"&amp;lt;{MARK}") if found in markup]
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        attrs = {name: value or "" for name, value in attrs}
        self._in_script = tag == "script" and attrs.get("type") != "application/json"
        for name, value in attrs.items():
            if name.startswith(MARK) or (name.startswith(LIVE_ATTRIBUTES) and TAG in value):
                self.faults.append(f"<{tag} {name}={value!r}>")
        if attrs.get("type") == "number":
            self.faults.append(f"{attrs.get('name')} is a number box, in which a browser turns 1,5 into 15")
        if tag in ("input", "textarea") and "name" in attrs:
            is_box = attrs.get("type") not in NOT_TYPED_IN
            self.form[attrs["name"]] = typed("Typed") if is_box else attrs.get("value", "")
            self.has_boxes |= is_box

    def handle_data(self, data):
        if self._in_script and f"Bcc: {MARK}" in data:
            self.faults.append("has it in a script")

    def handle_endtag(self, tag):
        self._in_script = False


def is_page(response):
    return response.get("Content-Type", "").startswith("text/html")


def faults_in(response):
    if response.exc_info:
        return [repr(response.exc_info[1])]
    return Page(response).faults if is_page(response) else []


def fetch(kitchen, name):
    owner = Visitor(kitchen.owner)
    return [owner.knock("GET", door).body for door in doors(kitchen) if door.name == name]


def test_the_kitchen_has_typed_in_every_field_that_takes_free_text(kitchen):
    untouched = [
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models()
        if model.__module__.startswith(("planning.", "restock.models"))
        for field in model._meta.fields
        if isinstance(field, models.CharField | models.TextField)
        and not (field.choices or field.name in NOT_FREE_TEXT.split())
        and not model._default_manager.filter(**{f"{field.name}__contains": TAG}).exists()
    ]
    assert not untouched


@pytest.mark.slow
def test_every_page_shows_it_as_text_and_so_does_every_form_that_it_is_typed_into(kitchen):
    owner, faults, showing = Visitor(kitchen.owner), [], set()
    everywhere = list(doors(kitchen))
    said = next(door for door in everywhere if door.name == "instruction")
    everywhere += [replace(said, url=said.url.replace("=waste", f"={kind}")) for kind in ("", *InstructionKind)]
    for door in everywhere:
        response = owner.knock("GET", door)
        faults += [f"GET {door.url}: {fault}" for fault in faults_in(response)]
        if f"&lt;{MARK}&gt;".encode() in response.body:
            showing.add(door.name)
        if is_page(response) and (page := Page(response)).has_boxes and b'method="post"' in response.body:
            faults += [f"POST {door.url}: {fault}" for fault in faults_in(owner.knock("POST", door, page.form))]
    assert not faults, "\n".join(faults)
    assert showing >= {"plan-line", "proposal-tray", "import", "backtest", "admin:branches_auditentry_changelist"}


@pytest.mark.slow
def test_so_does_every_page_that_is_translated(kitchen):
    User.objects.update(language="es")
    owner, faults = Visitor(kitchen.owner), []
    for door in doors(kitchen):
        if is_translated(resolve(door.url.partition("?")[0]).func):
            faults += [f"{door.url}: {fault}" for fault in faults_in(owner.knock("GET", door))]
    assert not faults, "\n".join(faults)


def test_no_cell_of_the_month_end_or_of_an_export_is_a_formula(kitchen):
    for body in (*fetch(kitchen, "books-csv"), *fetch(kitchen, "books-export-file"), *fetch(kitchen, "items-csv")):
        heading, *rows = csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))
        assert {len(row) for row in rows} == {len(heading)}
        assert not [cell for row in rows for cell in row if MARK in cell and cell.lstrip().startswith(tuple("=+-@"))]


def test_no_cell_of_a_report_is_a_formula_or_starts_a_row(kitchen):
    sheets = [
        list(csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))) for body in fetch(kitchen, "report-csv")
    ]
    for heading, *rows in sheets:
        assert rows, heading
        assert {len(row) for row in rows} == {len(heading)}
        names = [cell for row in rows for cell in row if MARK in cell]
        assert names or heading[0].startswith("Week"), heading
        assert not [name for name in names if name.lstrip().startswith(tuple("=+-@")) or TAG not in name]


def test_an_orders_pdf_prints_each_name_as_it_was_typed(kitchen):
    [printed] = map(words_in_pdf, fetch(kitchen, "order-pdf"))
    crate, grocer, branch = kitchen.crate, kitchen.grocer, kitchen.branch
    names = (
        branch.name,
        branch.phone,
        grocer.name,
        grocer.account_number,
        kitchen.veg.name,
        crate.code,
        crate.pack_name,
    )
    for name in names:
        assert " ".join(name.split()) in printed


def test_no_mail_gains_a_header_a_reader_or_markup(kitchen, postbox):
    kitchen.send(copy(kitchen.unsent), Method.EMAIL)
    kitchen.edit(copy(kitchen.crate), available=False)
    kitchen.count({kitchen.veg: 0})
    kitchen.assess()
    send_notices(kitchen.branch)
    mail_reset_link(kitchen.staff.pk)

    readers = [kitchen.owner.email, kitchen.manager.email, kitchen.grocer.email, kitchen.staff.email]
    assert sorted(mail.recipients for mail in postbox.taken) == sorted([reader] for reader in readers)
    for mail in postbox.taken:
        assert "Bcc" not in mail
        assert mail.get_body().get_content_type() == "text/plain"
        assert "&lt;" not in text_of(mail)
    order = postbox.taken[0]
    assert " ".join(kitchen.branch.name.split()) in order["Subject"]
    assert "\nBcc" not in text_of(order).partition(kitchen.branch.address.split()[0])[0]
    assert TAG in pdf_of(order)
