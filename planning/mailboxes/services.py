"""Connecting a mailbox, and disconnecting it."""

import re
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from planning.branches.access import Right, require
from planning.branches.encryption import encrypt
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit, lock_every_branch, wake
from planning.mailboxes.imap import Login, MailError, opened
from planning.mailboxes.models import Mailbox

READ_TASK = "mailboxes.read"
# Invoices for this week's deliveries are still to be checked. Older ones have mostly been dealt with.
DAYS_BACK = 7
HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.?")


@sensitive_variables()
def connect_mailbox(*, actor: User, branch: Branch, login: Login, days_back: int = DAYS_BACK) -> Mailbox:
    """It is tested first, and one that fails is not stored.

    The same folder with a new password goes on from where it stopped, unless `days_back` reaches further than before.
    """
    require(actor, branch, Right.OWN)
    _check(branch, login)
    try:
        with opened(login) as folder:
            start = {"uid_validity": folder.uid_validity, "backlog_uid": folder.newest_uid, "last_uid": 0}
    except MailError as error:
        raise RefusedError(str(error)) from None
    place = {"host": login.host.lower(), "username": login.username, "folder": login.folder}
    since = branch.today() - timedelta(days=days_back)
    with transaction.atomic():
        lock_every_branch()
        require(actor, branch, Right.OWN)
        same = Mailbox.objects.filter(**{f"{name}__iexact": value for name, value in place.items()})
        if same.exclude(branch=branch).exists():
            raise RefusedError("Another branch reads that folder. Give each branch a folder of its own.")
        if not (mailbox := same.select_for_update().first()):
            Mailbox.objects.filter(branch=branch).delete()
            mailbox = Mailbox(branch=branch, connected_at=branch.now(), backlog_since=since, **place, **start)
        elif since < mailbox.backlog_since:
            vars(mailbox).update(start, backlog_since=since, read_at=None)
        mailbox.owner, mailbox.port = actor, login.port
        mailbox.encrypted_password = encrypt({"password": login.password})
        mailbox.cause, mailbox.needs_owner, mailbox.failures = "", False, 0
        # A worker that is in the middle of a turn loses its lease.
        mailbox.due_at, mailbox.lease_until = timezone.now(), None
        mailbox.save()
        audit(branch, actor=actor, action="mailbox.connect", summary=f"Connected the mailbox {mailbox}")
        transaction.on_commit(lambda: wake(READ_TASK, mailbox.pk))
    return mailbox


def disconnect_mailbox(*, actor: User, branch: Branch) -> None:
    """The password and the list of messages are deleted. The invoices stay."""
    with acting(actor, branch, Right.OWN):
        if mailbox := Mailbox.objects.filter(branch=branch).first():
            audit(branch, actor=actor, action="mailbox.disconnect", summary=f"Disconnected the mailbox {mailbox}")
            mailbox.delete()


def read_mailbox_now(*, actor: User, branch: Branch) -> None:
    with acting(actor, branch, Right.MANAGE):
        if not (mailbox := Mailbox.objects.filter(branch=branch).exclude(owner=None).first()):
            raise RefusedError("No mailbox is being read. An owner can connect one.")
        Mailbox.objects.filter(pk=mailbox.pk).update(due_at=timezone.now())
        audit(branch, actor=actor, action="mailbox.read", summary="Asked for the mailbox to be read")
        transaction.on_commit(lambda: wake(READ_TASK, mailbox.pk))


def end_authority(branch: Branch, user: User, actor: User | None) -> None:
    """Under the lock. The position stays, for whoever enters the next password."""
    cause = "The person who connected it is no longer an owner here, so its password has been deleted."
    ended = {"owner": None, "encrypted_password": "", "cause": cause, "needs_owner": True, "lease_until": None}
    if Mailbox.objects.filter(branch=branch, owner=user).update(**ended):
        audit(branch, actor=actor, action="mailbox.stop", summary=f"The mailbox is no longer read as {user}")


@sensitive_variables()
def _check(branch: Branch, login: Login) -> None:
    if branch.is_demo:
        raise RefusedError("The sample restaurant takes no real mailbox.")
    if not HOST.fullmatch(login.host):
        raise RefusedError("Give only the mail server's name, such as imap.example.com.")
    # A line break would end one command to the server and begin another.
    for label, text in {"user name": login.username, "password": login.password, "folder": login.folder}.items():
        if not text or not text.isprintable():
            raise RefusedError(f"The {label} is empty, or has a line break or a hidden sign in it. Type it again.")
