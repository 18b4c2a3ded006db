"""Each person has their own language, and each item may have a second name."""

import re

import pytest
from django.test import Client

from planning.branches.models import Role, User
from planning.branches.services import choose_language
from planning.catalogue.models import Dish, Ingredient
from planning.plans.services.merging import merge_items
from restock.invitations import invite
from restock.tasks import mail_reset_link
from tests.importing import load
from tests.kitchen import PASSWORD, key
from tests.larder import Larder


@pytest.fixture
def k(db):
    return Larder()


def signed_in(user, language=None):
    if language:
        choose_language(user, language)
    (client := Client()).force_login(user)
    return client


def language_at(client, url):
    return re.search(r'<html lang="(.+?)"', client.get(url, follow=True).text)[1]


def sign_in(client, user):
    assert client.post("/login/", {"username": user.username, "password": PASSWORD}).status_code == 302


def test_a_cook_chooses_spanish_on_more_and_nobody_else_gets_it(k):
    cook = signed_in(k.staff)
    assert "Cambiar contraseña" in cook.post("/language/", {"language": "es-mx", "next": "/more/"}, follow=True).text
    assert language_at(signed_in(k.staff), "/stock/") == "es-mx"
    assert language_at(signed_in(k.manager), "/stock/") == "en-gb"


def test_a_language_that_is_not_offered_changes_nothing_and_the_way_back_stays_on_the_site(k):
    cook = signed_in(k.staff, "es")
    assert "no tiene ese idioma" in cook.post("/language/", {"language": "fr"}).text
    assert cook.post("/language/", {"language": "es", "next": "https://elsewhere.example/"}).url == "/"
    assert language_at(cook, "/more/") == "es"


def test_on_the_shared_tablet_a_choice_on_signing_in_is_that_persons_alone(k):
    tablet = Client()
    tablet.post("/language/", {"language": "es"})
    assert "¿Olvidaste tu contraseña?" in tablet.get("/login/").text
    sign_in(tablet, k.staff)
    assert language_at(tablet, "/more/") == "es"
    tablet.post("/logout/")
    sign_in(tablet, k.manager)
    assert language_at(tablet, "/more/") == "en-gb"


@pytest.mark.parametrize(
    ("asked", "language"),
    [
        ("es-US,en;q=0.8", "es-mx"),
        ("es-419", "es-mx"),
        ("es-AR", "es"),
        ("es-ES", "es"),
        ("fr,es-MX;q=0.5", "es-mx"),
        ("es-x", "es-mx"),
        ("en-US,es;q=0.8", "en-gb"),
        ("*", "en-gb"),
    ],
)
def test_the_sign_in_page_starts_in_the_phones_language(db, asked, language):
    assert language_at(Client(headers={"Accept-Language": asked}), "/login/") == language


def test_a_borrowed_phone_does_not_change_a_language_that_was_chosen(k):
    choose_language(k.manager, "en-gb")
    for person, language in ((k.manager, "en-gb"), (k.staff, "es-mx")):
        sign_in(phone := Client(headers={"Accept-Language": "es-MX"}), person)
        assert language_at(phone, "/more/") == language


def test_rosa_joins_in_spanish_and_the_audit_trail_says_so_in_english(k):
    _, secret = invite(actor=k.owner, branch=k.branch, name="Rosa", role=Role.STAFF)
    phone, link = Client(), f"/join/{secret}/"
    assert "invitó a Rosa como personal" in phone.post("/language/", {"language": "es", "next": link}, follow=True).text
    phone.post(link, {"username": "rosa", "password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get(username="rosa").language == "es"
    assert "staff" in k.branch.audit_entries.latest("id").summary


def test_an_owner_sets_a_cooks_language_and_their_reset_mail_comes_in_it(k, mailoutbox):
    url = f"/admin/branches/membership/{k.staff.memberships.get().pk}/change/"
    signed_in(k.owner).post(url, {"new_role": "staff", "email": k.staff.email, "language": "es-mx"})
    assert k.branch.audit_entries.latest("id").summary == "staff now reads ReStock in Español (1,234.5)"
    mail_reset_link(k.staff.pk)
    assert (mailoutbox[0].subject, "Elige una aquí" in mailoutbox[0].body) == ("Tu contraseña de ReStock", True)


@pytest.mark.parametrize("url", ["/plan/", "/menu/items/", "/reports/", "/forecast/", "/admin/catalogue/ingredient/"])
def test_an_office_page_is_the_same_for_a_manager_who_chose_spanish(k, url):
    def text(language):
        page = signed_in(k.manager, language).get(url, follow=True).text
        return re.sub(r"\w{32,}", "", page)

    k.edit(k.butter, second_name="Mantequilla")
    assert text("es") == text("en-gb")


def test_a_cook_sees_second_names_in_their_order_and_can_search_by_either(k):
    for item, name in ((k.butter, "Mantequilla"), (k.basil, "Álbahaca"), (k.thyme, "Tomillo")):
        k.edit(item, second_name=name)
    page = signed_in(k.staff, "es").get("/stock/waste/").text
    assert re.findall('data-name="(.+?)"', page) == ["Basil Álbahaca", "Flour", "Butter Mantequilla", "Thyme Tomillo"]
    assert "<strong>Mantequilla</strong>" in page
    assert "<strong>Butter</strong>" in signed_in(k.manager).get("/stock/waste/").text


def test_what_a_cook_records_in_spanish_is_kept_in_english(k):
    k.edit(k.butter, second_name="Mantequilla")
    waste = {"typed": "1,5", "reason": "Spoiled", "key": key()}
    page = signed_in(k.staff, "es").post(f"/stock/waste/{k.butter.pk}/", waste, follow=True).text
    assert "1,5 kg" in page
    assert k.branch.audit_entries.latest("id").summary == "Thrown away: Butter 1.5 kg"


def test_second_names_come_from_a_file_and_outlive_a_merge(k):
    load(k, "ingredients", "Name,Unit,Keeps,Spanish\nFlour,kg,7,\nPlain flour,kg,7,Harina")
    load(k, "dishes", "Dish,Price,Nombre en español\nSoup,7,Sopa")
    merge_items(**k.as_manager, duplicate=Ingredient.objects.get(second_name="Harina"), kept=k.flour)
    assert (Ingredient.objects.get(name="Flour").second_name, Dish.objects.get().second_name) == ("Harina", "Sopa")


def test_a_manager_gives_a_second_name_on_the_items_form(k):
    form = {"name": "Flour", "second_name": "Harina", "unit": "kg", "shelf_life_days": 7, "active": "on"}
    manager = signed_in(k.manager)
    assert "<dd>Harina</dd>" in manager.post(f"/menu/items/{k.flour.pk}/edit/", form, follow=True).text
    assert "Flour" in manager.get("/menu/items/?q=harina").text
