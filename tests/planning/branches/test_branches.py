from datetime import UTC, date, datetime, time

import pytest

from planning.branches import revisions
from planning.branches.access import Right, branches_of, rights_of
from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.models import Branch, Role
from planning.branches.services import edit_branch, grant_role, open_branch, revoke_role
from planning.branches.wording import money
from tests.kitchen import Kitchen, StirFry, dec

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("ends", "utc", "day"),
    [
        ("04:00", "2026-03-29T02:59", 28),  # 03:59, in the night that the clocks go forward
        ("04:00", "2026-03-29T03:00", 29),
        ("00:00", "2026-03-29T23:00", 30),
        ("23:30", "2026-03-29T22:29", 29),
        ("23:30", "2026-03-29T22:30", 30),
    ],
)
def test_a_moment_belongs_to_the_business_day_on_the_kitchens_clock(ends, utc, day):
    branch = Branch(time_zone="Europe/London", day_ends_at=time.fromisoformat(ends))
    assert branch.business_day(datetime.fromisoformat(utc).replace(tzinfo=UTC)) == date(2026, 3, day)


def test_a_late_bars_service_ends_on_the_next_date():
    opens, closes = Branch(time_zone="UTC", opens_at=time(18), closes_at=time(2)).service(date(2026, 3, 2))
    assert (opens.day, opens.hour, closes.day, closes.hour) == (2, 18, 3, 2)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"time_zone": "Mars/Olympus"}, "not a time zone"),
        ({"currency": "dollars"}, "currency"),
        ({"day_ends_at": time(15)}, "between closing and opening"),
        ({"closed_weekdays": ["someday"]}, "days of the week"),
        ({"country": "XX"}, "No public holidays"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_cause(setting, cause):
    kitchen = Kitchen()
    with pytest.raises(RefusedError, match=cause):
        edit_branch(actor=kitchen.owner, branch=kitchen.branch, **setting)


def test_a_role_counts_only_at_its_own_branch():
    first = Kitchen()
    second = Kitchen("Second", owner=first.owner)
    assert rights_of(first.manager, second.branch) == set()
    assert list(branches_of(first.manager, Right.MANAGE)) == [first.branch]
    with pytest.raises(NotAllowedError):
        open_branch(owner=first.manager, branch=Branch(name="Third", time_zone="UTC", currency="SGD"))


def test_a_branch_keeps_an_owner():
    kitchen = Kitchen()
    as_owner = {"actor": kitchen.owner, "branch": kitchen.branch}
    with pytest.raises(RefusedError, match="needs an owner"):
        revoke_role(**as_owner, user=kitchen.owner)
    grant_role(**as_owner, user=kitchen.manager, role=Role.OWNER)
    revoke_role(**as_owner, user=kitchen.owner)
    assert rights_of(kitchen.owner, kitchen.branch) == set()


def test_a_fact_its_revision_its_audit_entry_and_its_change_are_one_transaction(monkeypatch):
    kitchen = StirFry()
    branch = kitchen.branch

    def state():
        return Branch.objects.get().revision, branch.facts.count(), branch.audit_entries.count(), branch.changes.count()

    before = state()
    with monkeypatch.context() as patch:
        patch.setattr(revisions, "queue_change", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            kitchen.count({kitchen.veg: 1})
    assert state() == before
    fact = kitchen.count({kitchen.veg: 1})
    assert state() == tuple(n + 1 for n in before)
    assert (fact.revision, fact.author) == (branch.revision, kitchen.staff)


@pytest.mark.parametrize(
    ("value", "currency", "text"),
    [("1234.5", "SGD", "S$1,234.50"), ("-2", "EUR", "−€2.00"), ("980", "JPY", "¥980"), ("3", "CHF", "CHF 3.00")],
)
def test_money_reads_as_on_an_invoice(value, currency, text):
    assert money(dec(value), currency).replace("\N{NO-BREAK SPACE}", " ") == text
