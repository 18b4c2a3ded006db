"""A kitchen whose till is a stand-in, and a worker that a test drives turn by turn."""

from datetime import timedelta

import pytest
from django.utils import timezone

from planning.catalogue import services as catalogue
from planning.catalogue.models import Dish, Modifier
from planning.ledger.trade import Trade
from planning.tills import services, worker
from planning.tills.models import Connection
from planning.tills.schedule import next_reading
from planning.tills.status import TillStatus
from planning.tills.vendors import VENDORS
from tests.kitchen import Kitchen, dec
from tests.stand_in_tills.square import Square
from tests.stand_in_tills.toast import Toast

MOST_TURNS = 500


class TillKitchen(Kitchen):
    def __init__(self):
        super().__init__()
        self.veg = self.ingredient("Vegetables", shelf_life_days=30)
        self.soup, self.salad = self.dish("Soup", {self.veg: 0.2}), self.dish("Salad", {self.veg: 0.5})
        self.egg = catalogue.save_modifier(**self.as_manager, modifier=Modifier(name="Egg"))
        catalogue.set_modifier_recipe(**self.as_manager, modifier=self.egg, quantities={self.veg: dec(0.1)})

    @property
    def connection(self):
        return Connection.objects.get(branch=self.branch)

    @property
    def trouble(self):
        return TillStatus.of(self.branch).trouble

    def connect(self, till, actor=None, location=0):
        actor = actor or self.owner
        account = services.add_till_key(actor=actor, branch=self.branch, vendor=VENDORS[till.name], key=till.key)
        services.connect_till(actor=actor, account=account, branches={account.locations[location]: self.branch})
        return account

    def turn(self):
        """As if its wait, and any dead worker's lease, were over."""
        Connection.objects.update(due_at=timezone.now(), lease_until=None)
        worker.work(self.connection.pk)
        return self.connection

    def sync(self):
        for _ in range(MOST_TURNS):
            if not next_reading(self.turn(), self.branch.now()):
                return
        pytest.fail(f"The till was never read to the end. {self.connection.cause}")

    def wait(self):
        """In seconds, before the next turn."""
        return (self.connection.due_at - timezone.now()).total_seconds()

    def closing_figures(self):
        return self._by_name({day: trading.sales for day, trading in Trade.load(self.branch).days.items()})

    def sold(self):
        """The closing figures, or else the sales so far."""
        days = Trade.load(self.branch).days.items()
        return self._by_name({day: each.sold_so_far if each.sales is None else each.sales for day, each in days})

    def _by_name(self, days):
        names = dict(Dish.objects.values_list("pk", "name"))
        sold = {day: {names[pk]: n for pk, n in (portions or {}).items() if n} for day, portions in days.items()}
        return {day: portions for day, portions in sold.items() if portions}


@pytest.fixture
def kitchen(db, monkeypatch):
    monkeypatch.setattr(services, "HISTORY", timedelta(days=10))
    return TillKitchen()


def serving(stand_in, kitchen, settings):
    with stand_in(kitchen.branch.now) as till:
        settings.TILL_URLS = settings.TILL_URLS | {till.name: till.url}
        yield till


@pytest.fixture(params=[Square, Toast])
def till(request, kitchen, settings):
    yield from serving(request.param, kitchen, settings)


@pytest.fixture
def square(kitchen, settings):
    yield from serving(Square, kitchen, settings)


@pytest.fixture
def toast(kitchen, settings):
    yield from serving(Toast, kitchen, settings)


def trade(kitchen, till, days_ago=(1, 2, 9)):
    """Four tickets on each of those days, which is more than a page."""
    for ago in days_ago:
        day = kitchen.branch.today() - timedelta(days=ago)
        for number, clock in enumerate(("12:00", "12:00", "19:30", "21:15"), 1):
            till.ring_up(kitchen.at(day, clock), {"Soup": number, "Salad": ago})
