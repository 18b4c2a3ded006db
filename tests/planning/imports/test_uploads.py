from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import QueryDict
from django.utils import timezone

from planning.branches.services import revoke_role
from planning.branches.wording import money
from planning.catalogue.models import Dish
from planning.imports import worker
from planning.imports.loading import pipeline
from planning.imports.models import Import, State, Upload
from planning.imports.reading.kinds import KINDS
from restock.web.imports.corrections import ProductTicks
from tests.built_once import built_once
from tests.importing import attempt, causes, load
from tests.kitchen import MON, THU, Kitchen, key

MENU = "name,price\nSoup,6"


@built_once
def build_kitchen():
    kitchen = Kitchen()
    kitchen.set_clock(THU, "10:00")
    return kitchen


@pytest.fixture
def kitchen(db, client):
    kitchen = build_kitchen()
    client.force_login(kitchen.manager)
    return kitchen


def upload(client, kind, text, form_key=None):
    file = SimpleUploadedFile(f"{kind}.csv", text.encode())
    return client.post("/imports/", {"kind": kind, "file": file, "key": form_key or key()}).url


def sweep():
    for job in worker.unattended():
        worker.work(job.pk)
    return Import.objects.first()


def test_nothing_changes_until_the_preview_is_confirmed_and_twice_is_once(kitchen, client):
    url = upload(client, "dishes", MENU, "same")
    assert upload(client, "dishes", MENU, "same") == url
    assert "Reading the file" in client.get(url).text
    assert client.post(f"{url}confirm/").status_code == 409
    sweep()
    assert "1 dish: 1 new" in client.get(url).text
    assert not Dish.objects.exists()

    for _ in range(2):
        client.post(f"{url}confirm/")
        job = sweep()
        worker.work(job.pk)

    assert (job.state, Dish.objects.count(), Upload.objects.count()) == (State.DONE, 1, 0)
    assert kitchen.branch.audit_entries.filter(action="import.commit").count() == 1


def test_errors_are_shown_by_row_as_text_and_the_file_can_be_discarded(kitchen, client):
    url = upload(client, "dishes", "name,price\nSoup,<b>six</b>")
    sweep()
    assert "Row 2.</strong> Price: “&lt;b&gt;six&lt;/b&gt;” is not a number." in client.get(url).text
    client.post(f"{url}discard/")
    assert not Import.objects.exists()


def test_columns_and_date_order_are_asked_once_and_remembered(kitchen):
    text, columns = "Wann,Was,Wieviel\n02/03/2026,Soup,4", {"date": "Wann", "item": "Was", "quantity": "Wieviel"}
    assert attempt(kitchen, "sales", text).findings.problems[0].asks == "columns"
    load(kitchen, "sales", text, columns=columns, date_order="day-first")
    assert load(kitchen, "sales", "Wann,Was,Wieviel\n01/03/2026,Soup,5").summary == "5 sold on Sun 1 Mar 2026"


def test_a_file_is_taken_for_sales_only_once_sales_have_been_imported(kitchen, client):
    assert '<option value="" selected>' in client.get("/imports/").text
    load(kitchen, "sales", "date,item,quantity\n2026-03-01,Soup,4")
    assert '<option value="sales" selected>' in client.get("/imports/").text


def test_a_job_whose_worker_died_is_taken_up_when_its_lease_ends(kitchen, client):
    upload(client, "dishes", MENU)
    Import.objects.update(attempt=1, lease_until=timezone.now() + worker.LEASE)
    assert sweep().state == State.CHECKING
    Import.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    assert sweep().state == State.READY


def test_a_file_that_keeps_failing_is_given_up_on(kitchen, client, monkeypatch):
    monkeypatch.setitem(pipeline.LOADERS, "dishes", lambda _: 1 / 0)
    upload(client, "dishes", MENU)
    assert [sweep().state for _ in range(3)] == [State.CHECKING, State.CHECKING, State.STOPPED]
    assert causes(Import.objects.get().report) == [(None, worker.GAVE_UP)]


def test_a_role_lost_while_the_file_waits_stops_it(kitchen, client):
    url = upload(client, "dishes", MENU)
    sweep()
    client.post(f"{url}confirm/")
    revoke_role(actor=kitchen.owner, branch=kitchen.branch, user=kitchen.manager)
    assert (sweep().state, Dish.objects.count()) == (State.STOPPED, 0)


def test_a_waiting_name_becomes_a_dish_from_the_page(kitchen, client):
    load(kitchen, "sales", f"date,item,quantity\n{MON},Soup,4")
    url = f"/imports/names/{kitchen.branch.till_names.get().pk}/"
    assert "4 sold · 100% of sales" in client.get("/imports/names/").text
    assert [client.post(url, {"act": act}).status_code for act in ("add", "match")] == [422, 422]
    assert "Nothing is waiting" in client.post(url, {"act": "add", "price": "6.50"}, follow=True).text
    assert "selected>Soup" in client.get("/imports/names/?settled").text


def test_templates_download(kitchen, client):
    assert client.get("/imports/templates/sales.csv").text == KINDS["sales"].template
    assert client.get("/imports/templates/wine.csv").status_code == 404


def test_staff_are_refused_and_another_branch_finds_nothing(kitchen, client):
    url = upload(client, "dishes", MENU)
    client.force_login(kitchen.staff)
    assert {client.get(path).status_code for path in ("/imports/", "/imports/names/", url)} == {403}
    client.force_login(Kitchen("Quay", owner=kitchen.owner).manager)
    assert {client.get(url).status_code, client.post(f"{url}undo/").status_code} == {404}


@pytest.mark.parametrize("button", ["answers", "confirm"])
def test_a_page_left_open_does_not_undo_a_colleagues_correction(kitchen, client, button):
    def form(price):
        version = client.get(url).context["review"].version
        return {"reviewed": version, "column-name": "name", "column-price": "price", "cell-2-1": price}

    url = upload(client, "dishes", "name,price\nSoup,six")
    sweep()
    client.post(f"{url}answers/", form("60"))
    sweep()
    left_open = form("60")
    client.post(f"{url}answers/", form("6"))
    sweep()

    assert "were changed after you opened" in client.post(f"{url}{button}/", left_open, follow=True).text
    job = sweep()
    assert (job.state, job.report.sample) == (
        State.READY,
        [{"Name": "Soup", "Price": money(6, kitchen.branch.currency)}],
    )


def test_a_ticked_product_that_is_left_out_does_not_hold_up_the_import(kitchen):
    kitchen.supplier("Dale")
    answers = {"supplier": "Dale", "shelf_life": 9, "products": {2: "Feta", 3: "Saffron"}, "left_out": [3]}
    report = load(kitchen, "offers", "Item,Pack,Price\nFeta,2kg,18\nSaffron,2g,POA", dry_run=True, **answers)
    ticks = ProductTicks(report, QueryDict("stock=2&name-2=Feta"))
    assert (ticks.names, ticks.count) == (ticks.before, 1)
