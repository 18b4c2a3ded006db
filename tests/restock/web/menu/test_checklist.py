from planning.catalogue.models import Basis
from tests.kitchen import Kitchen


def test_the_checklist_follows_the_data_names_the_gaps_and_leaves_today_once_an_order_is_sent(client, db):
    kitchen = Kitchen(objective="economic")
    client.force_login(kitchen.manager)

    def next_step():
        return client.get("/start/").context["checklist"].next.title

    assert next_step() == "Add your suppliers"
    grocer = kitchen.supplier("Grocer")
    assert next_step() == "List what you buy"
    rice, _ = kitchen.ingredient("Rice"), kitchen.ingredient("Salt")
    assert next_step() == "Add packs and prices"
    kitchen.offer(grocer, rice, 5, 10)
    assert next_step() == "Say how each is bought"
    kitchen.buy_by(Basis.PAR, rice, 10)
    assert next_step() == "Count your stock"
    kitchen.count({rice: 1})
    assert next_step() == "Approve the plan"
    kitchen.plan()
    [order] = kitchen.approve()
    assert next_step() == "Send the order"
    today = client.get("/").text
    for gap in ("No supplier sells Salt", "No par level or recipe asks for Salt", "Not ordered until counted: Salt"):
        assert gap in today
    kitchen.send(order)
    assert "To your first order" not in client.get("/").text
    assert "Your first order has gone" in client.get("/start/").text
