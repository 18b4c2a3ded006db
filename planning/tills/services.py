"""Connecting a till, and disconnecting it."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import date, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from planning.branches.access import Right, require
from planning.branches.encryption import encrypt
from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit, lock_every_branch, wake
from planning.tills.interface import Access, KeyRefusedError, Location, TillError, Vendor
from planning.tills.models import Account, Connection, PastLocation, Problem

READ_TASK, TAKE_BACK_TASK = "tills.read", "tills.take_back"
HISTORY = timedelta(days=365)
# For the owner to choose branches, after a key has passed its test.
UNUSED_KEY_KEPT = timedelta(hours=1)


@sensitive_variables()
def add_till_key(*, actor: User, branch: Branch, vendor: Vendor, key: Mapping[str, str]) -> Account:
    """Test the key by asking for its locations. One that fails is not stored."""
    require(actor, branch, Right.OWN)
    _refuse_a_demo(branch)
    for field in vendor.key_fields:
        text = key.get(field.name, "")
        if not (text and text.isascii() and text.isprintable()) or (" " in text and not field.is_list):
            raise RefusedError(f"{field.label}: that has a space or a sign that no key has. Copy it again.")
    access = Access(settings.TILL_URLS[vendor.name], key, branch.now, kept={})
    try:
        locations = vendor.client(access).locations()
    except KeyRefusedError as error:
        raise RefusedError(f"{vendor.label} refused the key. {error} Check it, and try again.") from None
    except TillError as error:
        raise RefusedError(f"The key could not be tested. {error} Try again in a minute.") from None
    if not locations:
        raise RefusedError(f"The key works, but its {vendor.label} account has no active location.")
    with acting(actor, branch, Right.OWN):
        audit(branch, actor=actor, action="till.key", summary=f"A {vendor.label} key passed its test")
        return Account.objects.create(
            vendor=vendor.name,
            owner=actor,
            encrypted_key=encrypt(key),
            encrypted_kept=encrypt(access.kept),
            locations_json=[asdict(location) for location in locations],
            added_at=timezone.now(),
        )


@transaction.atomic
def connect_till(*, actor: User, account: Account, branches: Mapping[Location, Branch]) -> None:
    """A branch that already reads the same location takes the new key, and goes on from where it stopped."""
    if account.owner != actor:
        raise NotAllowedError("Only the person who pasted a key can choose its branches.")
    if not branches:
        raise RefusedError("Choose a branch for at least one location.")
    if len(set(branches.values())) < len(branches):
        raise RefusedError(
            "A branch can read only one location. Choose its main one, and import the other's export to add its sales."
        )
    lock_every_branch()
    if not Account.objects.select_for_update().filter(pk=account.pk):
        raise RefusedError("That key was left unused, and has been deleted. Paste it again.")
    for location, branch in branches.items():
        require(actor, branch, Right.OWN)
        _refuse_a_demo(branch)
        if location.currency not in ("", branch.currency):
            raise RefusedError(f"{location.name} sells in {location.currency}, and {branch} in {branch.currency}.")
        start_reading(branch, account, location, first_day=branch.today() - HISTORY)


def start_reading(branch: Branch, account: Account, location: Location, *, first_day: date) -> None:
    """Under the lock."""
    now, place = branch.now(), {"vendor": account.vendor, "location": location.id}
    if Connection.objects.filter(**place).exclude(branch=branch).exists():
        raise RefusedError(f"{location.name} is connected to another branch. Disconnect it there first.")
    if other := Connection.objects.filter(branch=branch).exclude(**place).first():
        raise RefusedError(f"{branch} is connected to {other}. Disconnect that first.")
    connection = Connection.objects.select_for_update().filter(branch=branch).first() or Connection(
        branch=branch, connected_at=now, first_day=first_day, read_from=now, read_until=now, reread_at=now, **place
    )
    connection.location_name = location.name[:200]
    # This also ends a taking back. What was voided is restored as the history is read again.
    PastLocation.objects.filter(branch=branch, source=connection.source).delete()
    _hand_over(connection, account)
    audit(branch, actor=account.owner, action="till.connect", summary=f"Connected {connection}")


def _hand_over(connection: Connection, account: Account) -> None:
    """A worker that is in the middle of a turn loses its lease."""
    old_key, connection.account = connection.account_id, account
    connection.problem, connection.cause, connection.failures = "", "", 0
    connection.due_at, connection.lease_until = timezone.now(), None
    connection.save()
    _forget_if_unused(old_key)
    transaction.on_commit(lambda: wake(READ_TASK, connection.pk))


def disconnect_till(*, actor: User, branch: Branch, take_back: bool = False) -> None:
    """The sales that were read stay, unless `take_back` has a worker void them, as after a wrong choice of branch."""
    with acting(actor, branch, Right.OWN):
        if not (connection := stop_reading(branch, actor)):
            return
        location = PastLocation.objects.create(branch=branch, source=connection.source, label=str(connection))
        if take_back:
            take_back_till_sales(actor=actor, location=location)


def take_back_till_sales(*, actor: User, location: PastLocation) -> None:
    """A worker voids them. Another location can be read meanwhile."""
    with acting(actor, location.branch, Right.OWN):
        if not PastLocation.objects.filter(pk=location.pk).update(taken_back_by=actor):
            raise RefusedError(f"{location} has been connected again, or its sales are already taken back.")
        audit(location.branch, actor=actor, action="till.take_back", summary=f"Taking back the sales of {location}")
        transaction.on_commit(lambda: wake(TAKE_BACK_TASK, location.pk))


def keyless_account(vendor: str, owner: User) -> Account:
    """For a till that needs a person's authority, and makes no call to a vendor."""
    nothing = encrypt({})
    return Account.objects.create(
        vendor=vendor, owner=owner, encrypted_key=nothing, encrypted_kept=nothing, added_at=timezone.now()
    )


def stop_reading(branch: Branch, actor: User | None) -> Connection | None:
    """Under the lock."""
    if connection := Connection.objects.filter(branch=branch).first():
        audit(branch, actor=actor, action="till.disconnect", summary=f"Disconnected {connection}")
        connection.delete()
        _forget_if_unused(connection.account_id)
    return connection


def retry_till(*, actor: User, branch: Branch) -> None:
    """After a failure, do not wait for the next try. A wait that the vendor asked for is no failure, and stands."""
    with acting(actor, branch, Right.MANAGE):
        if Connection.objects.filter(branch=branch).exclude(problem="").update(due_at=timezone.now()):
            audit(branch, actor=actor, action="till.retry", summary="Asked for the till to be tried again")


def end_authority(branch: Branch, user: User, actor: User | None) -> None:
    """Under the lock. The position stays, for whoever pastes the next key."""
    if connection := Connection.objects.filter(branch=branch, account__owner=user).first():
        ended = {"account": None, "problem": Problem.OWNER_LEFT, "cause": "", "lease_until": None}
        Connection.objects.filter(pk=connection.pk).update(**ended)
        _forget_if_unused(connection.account_id)
        audit(branch, actor=actor, action="till.stop", summary=f"{connection} is no longer read as {user}")


@transaction.atomic
def forget_unused_keys() -> None:
    for account in Account.objects.select_for_update().filter(added_at__lt=timezone.now() - UNUSED_KEY_KEPT):
        _forget_if_unused(account.pk)


def _forget_if_unused(account_id: int | None) -> None:
    if account_id:
        Account.objects.filter(pk=account_id, connections=None).delete()


def _refuse_a_demo(branch: Branch) -> None:
    if branch.is_demo:
        raise RefusedError("The sample restaurant takes no real till. Try its stand-in, at the foot of Today.")
