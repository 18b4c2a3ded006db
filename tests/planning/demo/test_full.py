from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from planning.branches.models import User
from planning.catalogue.models import Ingredient, Offer
from planning.demo import sample, visitor_actions
from planning.demo.full_sample import BEEF, PORK, PREPS, SQUID
from planning.demo.restaurant import COOK, open_demo
from planning.freezer.pulls import pulls_tonight
from planning.freezer.spoiling import spoiling_soon
from planning.invoices.comparison import Comparison
from planning.invoices.differences import differences_of
from planning.ledger.models import FactKind
from planning.ledger.stock import stock_of
from planning.plans.status import BranchStatus
from planning.plans.use_findings import use_findings
from planning.plans.worker import assess_branch
from planning.prep.selectors import prep_list_of

pytestmark = pytest.mark.slow


def test_the_fuller_kitchen_has_a_morning_to_show_and_trades_on(db, time_machine, client):
    time_machine.move_to(datetime(2026, 3, 3, 9, 30, tzinfo=ZoneInfo("Asia/Singapore")))
    branch = open_demo(password="sesame", full=True).branch
    planned = assess_branch(branch.pk).result.candidate
    branch.refresh_from_db()

    assert Offer.objects.filter(supplier__name__in=sample.SUPPLIERS).count() == 24
    assert (planned.unplanned, planned.shortfalls) == ((), ())
    assert len({row.station for row in prep_list_of(branch).open_now}) == 2
    assert [row.item.name for row in pulls_tonight(branch) if row.is_open] == [SQUID]
    assert spoiling_soon(BranchStatus(branch))[0].item.name == PORK
    assert BEEF in [found.ingredient.name for found in use_findings(branch) if found.is_clear]
    assert len(differences_of(Comparison(branch.invoice_drafts.get()))) == 1
    client.force_login(User.objects.get(username=COOK))
    assert "Panceta de cerdo" in client.get("/").text

    today = branch.today()
    told = visitor_actions.trade_a_day(actor=User.objects.get(username="manager"), branch=branch)

    assert "Sold out: nothing" in told
    assert {FactKind.BATCH, FactKind.THAW} <= set(branch.facts.filter(day=today).values_list("kind", flat=True))
    assert all(stock_of(branch)[prep.pk].quantity >= 0 for prep in Ingredient.objects.filter(name__in=PREPS))
