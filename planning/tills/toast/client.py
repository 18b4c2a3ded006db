"""Toast's authentication, restaurants, menus and orders APIs."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter

from planning.imports.till.live_tickets import LiveTicket, MenuEntry
from planning.tills.calls import call, read, whole_header
from planning.tills.interface import Access, Json, KeyRefusedError, Location, Page, ThrottledError
from planning.tills.toast import replies

PAGE_SIZE = 100
HOUR_SECONDS, LOGINS_AN_HOUR = 3600, 2
# A token is replaced this long before it runs out.
SPARE_SECONDS = 60
# How far Toast's clock may be from ours.
CLOCK_DOUBT = timedelta(minutes=5)
LOGIN, RESTAURANT = TypeAdapter(replies.Login), TypeAdapter(replies.Restaurant)
METADATA, MENUS, ORDERS = TypeAdapter(replies.Metadata), TypeAdapter(replies.Menus), TypeAdapter(list[replies.Order])


class ToastClient:
    def __init__(self, access: Access) -> None:
        self._access = access

    def locations(self) -> list[Location]:
        guids = self._access.key["locations"].lower().split()
        return [self._location(guid, guids.index(guid) + 1) for guid in dict.fromkeys(guids)]

    def menu(self, location: str, version: str, cursor: Json | None) -> Page[MenuEntry]:
        if not cursor:
            latest = read(self._get("/menus/v2/metadata", location), METADATA).last_updated
            return Page([], None if latest == version else {"latest": latest}, latest)
        menus = read(self._get("/menus/v2/menus", location), MENUS)
        self._access.keep(words=self._access.kept.get("words", {}) | menus.words())
        return Page(menus.entries(), None, cursor["latest"])

    def tickets(self, location: str, since: datetime, until: datetime, cursor: Json | None) -> Page[LiveTicket]:
        """Toast numbers its pages. An order that is edited meanwhile leaves the range, and those after it move up, so
        one can slip onto a page that has been read. If that may have happened, the pages are read again from last to
        first, which nothing can slip past.
        """
        now = self._access.now()
        cursor = cursor or {"step": "forward", "page": 1, "began": now.isoformat()}
        step, page = cursor["step"], cursor["page"]
        if step == "check":
            began = datetime.fromisoformat(cursor["began"])
            edited, more = self._orders(location, max(until, began - CLOCK_DOUBT), max(until, now) + CLOCK_DOUBT, 1)
            may_have_left = more or any((order.created_date or order.opened_date) < until for order in edited)
            return Page([], cursor | {"step": "back", "page": page - 1} if may_have_left else None)
        orders, more = self._orders(location, since, until, page)
        tickets = [order.ticket(self._access.kept.get("words", {})) for order in orders]
        if step == "forward" and more:
            return Page(tickets, cursor | {"page": page + 1})
        following = {"step": "check"} if step == "forward" else {"page": page - 1}
        return Page(tickets, cursor | following if page > 1 else None)

    def _orders(self, location: str, since: datetime, until: datetime, page: int) -> tuple[list[replies.Order], bool]:
        """And whether a page follows. The link's own address is not used, since the token would go with it."""
        query = {"startDate": _written(since), "endDate": _written(until), "pageSize": PAGE_SIZE, "page": page}
        response = self._get("/orders/v2/ordersBulk", location, query)
        return read(response, ORDERS), "next" in response.links

    def _location(self, guid: str, position: int) -> Location:
        """A refusal gives its position, since the text might be a secret that was pasted in the wrong box."""
        response = self._get(f"/restaurants/v1/restaurants/{quote(guid, safe='')}", guid)
        if response.status_code in (httpx.codes.BAD_REQUEST, httpx.codes.FORBIDDEN, httpx.codes.NOT_FOUND):
            raise KeyRefusedError(f"GUID number {position} in the list is not a location that it may read.")
        general = read(response, RESTAURANT).general
        return Location(guid, ", ".join(filter(None, (general.name, general.location_name))) or guid, general.time_zone)

    def _get(self, path: str, location: str, query: Json | None = None) -> httpx.Response:
        def send() -> httpx.Response:
            headers = {"Authorization": f"Bearer {kept['token']}", "Toast-Restaurant-External-ID": location}
            return call("GET", self._access.url + path, headers=headers, params=query)

        kept, now = self._access.kept, self._access.now().timestamp()
        response = send() if now < kept.get("expires", 0) else None
        if response is None or response.status_code == httpx.codes.UNAUTHORIZED:
            self._log_in(now)
            response = send()
        reset = whole_header(response, "X-Toast-RateLimit-Reset")
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS and reset and "Retry-After" not in response.headers:
            raise ThrottledError(timedelta(seconds=reset - now))
        return response

    def _log_in(self, now: float) -> None:
        access = self._access
        recent = [at for at in access.kept.get("logins", []) if 0 <= now - at < HOUR_SECONDS]
        if len(recent) >= LOGINS_AN_HOUR:
            raise ThrottledError(timedelta(seconds=recent[0] + HOUR_SECONDS - now))
        body = {
            "clientId": access.key["client_id"],
            "clientSecret": access.key["client_secret"],
            "userAccessType": "TOAST_MACHINE_CLIENT",
        }
        token = read(call("POST", f"{access.url}/authentication/v1/authentication/login", json=body), LOGIN).token
        access.keep(token=token.access_token, expires=now + token.expires_in - SPARE_SECONDS, logins=[*recent, now])


def _written(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "+0000")
