import inspect

import pytest
from pydantic import BaseModel

from planning.imports.till.live_tickets import MenuEntry, SoldLine, SoldModifier
from planning.tills.square import client, replies
from tests.kitchen import MON, dec
from tests.stand_in_tills.kitchen import kitchen, square, trade

__all__ = ["kitchen", "square"]

TIMES = {"created_at": "2026-03-02T04:00:00Z", "updated_at": "2026-03-02T04:10:00.250Z"}
SATURDAY = "2026-03-07T04:00:00Z"
ORDER = {
    "id": "o",
    "location_id": "quay",
    "state": "OPEN",
    **TIMES,
    "line_items": [
        {
            "catalog_object_id": "big",
            "name": "Ramen",
            "variation_name": "Large",
            "quantity": "1.5",
            "gross_sales_money": {"amount": 1800, "currency": "JPY"},
            "modifiers": [
                {"catalog_object_id": "egg", "name": "Egg", "quantity": "2"},
                {"catalog_object_id": "nori", "name": "Nori"},
                {"catalog_object_id": "leek", "name": "Leek", "quantity": "0"},
            ],
        },
        {"item_type": "GIFT_CARD", "quantity": "1"},
        {"item_type": "CUSTOM_AMOUNT", "quantity": "1"},
    ],
}


def variation(name, **more):
    override = {"location_id": "quay", "price_money": {"amount": 1250, "currency": "SGD"}}
    data = {"name": name, "price_money": {"amount": 900, "currency": "SGD"}, "location_overrides": [override]}
    return {"type": "ITEM_VARIATION", "id": name, "item_variation_data": data, **more}


VARIATIONS = [
    variation("Large"),
    variation("Gone", is_deleted=True),
    variation("Not here", absent_at_location_ids=["quay", "hill"]),
    variation("Hill's own", present_at_all_locations=False, present_at_location_ids=["hill"]),
]
ITEM = {"type": "ITEM", "id": "ramen", "item_data": {"name": "Ramen", "variations": VARIATIONS}}


def test_an_open_order_gives_its_dishes_with_their_variations_and_modifiers():
    modifiers = SoldModifier("egg", "Egg", 2), SoldModifier("nori", "Nori"), SoldModifier("leek/without", "No Leek")
    ramen = SoldLine("big", "Ramen", dec(1.5), "Large", dec(1800), modifiers)
    assert replies.Order.model_validate(ORDER).ticket().lines == (ramen,)


@pytest.mark.parametrize(
    ("fulfillment", "closed_at", "day"),
    [
        ({"pickup_details": {"pickup_at": SATURDAY}}, None, 7),
        ({"delivery_details": {"schedule_type": "SCHEDULED", "deliver_at": SATURDAY}}, "2026-03-09T04:00:00Z", 7),
        ({"pickup_details": {"pickup_at": SATURDAY}}, "2026-03-06T04:00:00Z", 6),
        ({"pickup_details": {"schedule_type": "ASAP", "pickup_at": SATURDAY}}, None, 2),
        ({"state": "CANCELED", "pickup_details": {"pickup_at": SATURDAY}}, None, 2),
        ({"pickup_details": {"pickup_at": "2026-03-01T04:00:00Z"}}, None, 2),
        ({"type": "SHIPMENT"}, "2026-03-09T04:00:00Z", 2),
    ],
)
def test_an_order_booked_for_saturday_is_sold_on_saturday(fulfillment, closed_at, day):
    order = ORDER | {"fulfillments": [fulfillment], "closed_at": closed_at}
    assert replies.Order.model_validate(order).ticket().at.day == day


@pytest.mark.parametrize("state", ["DRAFT", "CANCELED"])
def test_a_draft_or_cancelled_order_sold_nothing(state):
    assert replies.Order.model_validate(ORDER | {"state": state}).ticket().lines == ()


def test_the_menu_is_the_locations_own_at_its_own_prices():
    item = replies.CatalogObject.model_validate(ITEM)
    assert list(item.entries("quay")) == [MenuEntry("Large", "Ramen", "Large", dec(12.5))]
    assert [(entry.variation, entry.price) for entry in item.entries("hill")] == [("Large", 9), ("Hill's own", 9)]


def test_a_cursor_that_has_expired_starts_the_range_again(kitchen, square):
    trade(kitchen, square)
    kitchen.connect(square)
    while (kitchen.turn().reading_json or {}).get("kind") != "history":
        pass
    square.forget_cursors()
    kitchen.sync()
    assert 400 in [answer.status for _, answer in square.answers]
    assert kitchen.closing_figures() == square.totals(kitchen.branch)


def strangers(value):
    """The SDK lets through keys that it does not know, so a misspelt one has to be looked for."""
    if isinstance(value, BaseModel):
        return [*value.model_extra, *strangers([getattr(value, name) for name in type(value).model_fields])]
    return [name for each in value for name in strangers(each)] if isinstance(value, list) else []


def allowed(enumeration):
    """The SDK writes each as its literals, or anything else."""
    return set(enumeration.__args__[0].__args__)


@pytest.mark.slow
def test_the_stand_in_and_the_client_agree_with_squares_own_sdk(kitchen, square):
    from square.catalog.client import CatalogClient
    from square.core.client_wrapper import BaseClientWrapper
    from square.orders.client import OrdersClient
    from square.types.error_code import ErrorCode
    from square.types.list_locations_response import ListLocationsResponse
    from square.types.order_state import OrderState
    from square.types.search_catalog_objects_response import SearchCatalogObjectsResponse
    from square.types.search_orders_query import SearchOrdersQuery
    from square.types.search_orders_response import SearchOrdersResponse

    trade(kitchen, square)
    square.ring_up(kitchen.at(MON, "09:00"), {"Soup": 1}, extras=("Egg",), refunded=True)
    square.ring_up(kitchen.at(MON, "09:00"), {"Soup": 1}, voided=True)
    kitchen.connect(square)
    kitchen.sync()
    kitchen.set_clock(MON, "12:00")
    kitchen.sync()
    square.expire_key()
    kitchen.set_clock(MON, "12:10")
    kitchen.turn()
    square.meddle = lambda _: square.too_many(1)
    kitchen.turn()

    shapes = {
        "/v2/locations": ListLocationsResponse,
        "/v2/catalog/search": SearchCatalogObjectsResponse,
        "/v2/orders/search": SearchOrdersResponse,
    }
    assert strangers(SearchOrdersResponse.model_validate({"orders": [ORDER | {"staet": 1}]})) == ["staet"]
    assert strangers(SearchOrdersResponse.model_validate({"orders": [ORDER]})) == []
    assert strangers(SearchCatalogObjectsResponse.model_validate({"objects": [ITEM]})) == []
    parsed = [shapes[request.path].model_validate(answer.body) for request, answer in square.answers]
    assert {type(reply) for reply in parsed} == set(shapes.values())
    assert strangers(parsed) == []
    orders = [order for reply in parsed for order in getattr(reply, "orders", None) or ()]
    assert {order.state for order in orders} | set(replies.SOLD_STATES) <= allowed(OrderState)
    assert {error.code for reply in parsed for error in reply.errors or ()} <= allowed(ErrorCode)

    for path, search in (("/v2/orders/search", OrdersClient.search), ("/v2/catalog/search", CatalogClient.search)):
        assert {name for each in square.calls_to(path) for name in each.body} <= {*inspect.signature(search).parameters}
    queries = [SearchOrdersQuery.model_validate(each.body["query"]) for each in square.calls_to("orders/search")]
    assert strangers(queries) == []
    assert client.API_VERSION in inspect.getsource(BaseClientWrapper)
