"""A stand-in for Square. test_square.py holds its replies, and the client's requests, against Square's own SDK."""

from datetime import UTC, datetime

from tests.stand_in_tills.server import Answer, StandIn


def written(moment):
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def money(value):
    return {"amount": int(value * 100), "currency": "SGD"}


def error(status, category, code, **headers):
    return Answer({"errors": [{"category": category, "code": code, "detail": "No."}]}, status, headers)


class Square(StandIn):
    name, orders_path = "square", "/v2/orders/search"

    def __init__(self, now):
        super().__init__(now)
        self.key, self._cursors = {"token": "EAAA-first-square-secret"}, {}

    def expire_key(self):
        self.key = {"token": "EAAA-second-square-secret"}

    def forget_cursors(self):
        self._cursors = dict.fromkeys(self._cursors)

    def too_many(self, seconds):
        return error(429, "RATE_LIMIT_ERROR", "RATE_LIMITED", **{"Retry-After": seconds})

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {self.key['token']}":
            return error(401, "AUTHENTICATION_ERROR", "ACCESS_TOKEN_EXPIRED")
        if not request.headers["Square-Version"]:
            return error(400, "INVALID_REQUEST_ERROR", "INVALID_SQUARE_VERSION_FORMAT")
        if (request.method, request.path) == ("GET", "/v2/locations"):
            shared = {"timezone": "Asia/Singapore", "currency": "SGD"}
            places = [{"id": pk, "name": name, "status": "ACTIVE", **shared} for pk, name in self.places.items()]
            return Answer({"locations": [*places, {"id": "shut", "name": "Shut", "status": "INACTIVE", **shared}]})
        asked = dict(request.body)
        cursor = asked.pop("cursor", None)
        was_asked, after = self._cursors.get(cursor) or (None, None)
        if cursor and was_asked != asked:
            return error(400, "INVALID_REQUEST_ERROR", "INVALID_CURSOR")
        return {self.orders_path: self._orders, "/v2/catalog/search": self._catalog}[request.path](asked, after)

    def _cursor(self, asked, after):
        self._cursors[name := f"cursor-{len(self._cursors)}"] = asked, after
        return {"cursor": name}

    def _orders(self, asked, after):
        ((field, between),) = asked["query"]["filter"]["date_time_filter"].items()
        if field != "updated_at" or asked["query"]["sort"]["sort_field"] != "UPDATED_AT" or asked["limit"] > 1000:
            return error(400, "INVALID_REQUEST_ERROR", "INVALID_VALUE")
        since, until = (datetime.fromisoformat(between[end]) for end in ("start_at", "end_at"))
        sales = self.changed_in(asked["location_ids"][0], lambda changed: since <= changed <= until)
        page, more = self.page_from(sales, sum((sale.changed, sale.id) <= after for sale in sales) if after else 0)
        orders = [order for sale in page for order in self._written(sale)]
        following = self._cursor(asked, (page[-1].changed, page[-1].id)) if more else {}
        return Answer({"orders": orders, **following} if orders else {})

    def _written(self, sale):
        extras = [
            {"uid": name, "catalog_object_id": f"mod-{name}", "name": name, "quantity": "1"} for name in sale.extras
        ]
        lines = [
            {
                "uid": item,
                "item_type": "ITEM",
                "catalog_object_id": f"var-{item}",
                "name": self.name_of(item),
                "variation_name": "Regular",
                "quantity": str(count),
                "gross_sales_money": money(count * self.prices[item]),
                "modifiers": extras,
            }
            for item, count in sale.portions.items()
        ]
        state = "CANCELED" if sale.voided else "COMPLETED"
        order = {"location_id": sale.location, "state": state, "updated_at": written(sale.changed)}
        booking = {"type": "PICKUP", "pickup_details": {"schedule_type": "SCHEDULED", "pickup_at": written(sale.at)}}
        ahead = {"fulfillments": [booking]} if sale.at > sale.changed else {}
        yield order | {"id": sale.id, "created_at": written(min(sale.at, sale.changed)), "line_items": lines, **ahead}
        if sale.refunded:
            back = [{"source_line_item_uid": line["uid"], "quantity": line["quantity"]} for line in lines]
            returns = [{"source_order_id": sale.id, "return_line_items": back}]
            yield order | {"id": f"return-{sale.id}", "created_at": written(sale.changed), "returns": returns}

    def _catalog(self, asked, after):
        latest = {"latest_time": written(self.menu_changed)}
        if asked.get("begin_time", "") >= latest["latest_time"]:
            return Answer(latest)
        if not after:
            items = [self._item(item, price) for item, price in self.prices.items()]
            return Answer({"objects": items, **latest, **self._cursor(asked, "items")})
        modifiers = [
            {"type": "MODIFIER", "id": f"mod-{name}", "modifier_data": {"name": name, "price_money": money(price)}}
            for name, price in self.extras.items()
        ]
        extras = {"type": "MODIFIER_LIST", "id": "extras", "modifier_list_data": {"modifiers": modifiers}}
        return Answer({"objects": [extras], **latest})

    def _item(self, item, price):
        data = {"name": "Regular", "price_money": money(price)}
        variations = [{"type": "ITEM_VARIATION", "id": f"var-{item}", "item_variation_data": data}]
        return {"type": "ITEM", "id": item, "item_data": {"name": self.name_of(item), "variations": variations}}
