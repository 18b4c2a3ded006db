"""How a prep is made, in its editor."""

from planning.catalogue.models import PrepRoutine
from tests.kitchen import dec
from tests.restock.web.prep.reading import words


def edit(k, manager, **routine):
    recipe = {"name": "Stock", "unit": "L", "shelf_life_days": 3, "makes": "10 L", "stocked": "True", "seen": 1}
    lines = {"item": "Bones", "quantity": "4 kg"}
    sent = {f"routine-{name}": value for name, value in routine.items()}
    return manager.post(f"/menu/preps/{k.bone_stock.pk}/edit/", recipe | lines | sent, follow=True)


def test_the_routine_is_saved_with_the_recipe(k, manager):
    page = edit(k, manager, station="Wok", days=["mon", "thu"], lead_days="1", step="0.5", method="Skim it.")
    told = "Station Wok Made on Mon, Thu Ready after 1 day Smallest amount half a batch"
    assert told in words(page)
    assert '<option value="0.5" selected>' in manager.get(f"/menu/preps/{k.bone_stock.pk}/edit/").text


def test_a_request_from_before_routines_leaves_it_as_it_is(k, manager):
    assert edit(k, manager).redirect_chain
    assert PrepRoutine.of(k.bone_stock).station == "Stove"


def test_a_slip_in_the_routine_saves_nothing(k, manager):
    assert edit(k, manager, station="Wok", lead_days="1,5", step="1").status_code == 422
    assert (PrepRoutine.of(k.bone_stock).station, PrepRoutine.of(k.bone_stock).step) == ("Stove", dec(1))
