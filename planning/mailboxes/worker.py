"""Reading a mailbox, a few messages a turn. The position is saved after each, and reading one again changes nothing."""

import logging
import time
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from planning.branches.access import Right, rights_of
from planning.branches.encryption import UnreadableError, decrypt
from planning.branches.errors import RefusedError
from planning.branches.leases import Lease, claim, unleased
from planning.branches.revisions import locked
from planning.invoices.models import Origin
from planning.invoices.reading.limits import MEGABYTE
from planning.invoices.services.intake import File, add_document, one_line
from planning.invoices.storage import digest_of
from planning.mailboxes.attachments import Contents, contents_of, sender_and_subject
from planning.mailboxes.imap import Folder, Login, MailError, opened
from planning.mailboxes.models import LONGEST_HEADER, Mailbox, Message
from planning.mailboxes.services import end_authority

POLL_EVERY = timedelta(minutes=5)
LEASE, LONGEST_TURN = timedelta(minutes=1), timedelta(minutes=10)
# Tills share the queue, so a backlog is read a little at a time.
TURN_SECONDS = 20
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=30), timedelta(minutes=15)
# Also the wait after a refused password, since a provider may lock an account that keeps trying one.
LONGEST_WAIT = timedelta(hours=1)
MOST_TRIES = 3
# Encoding for mail adds a third, so this holds the largest file that can be an invoice.
MOST_BYTES = 30 * MEGABYTE
# A server dates mail in its own time zone.
OVERLAP = timedelta(days=2)
LISTED_FOR = timedelta(days=90)

TOO_LARGE = f"It is larger than {MOST_BYTES // MEGABYTE} MB, which is the limit. Upload its invoices yourself."
GAVE_UP = f"It could not be read in {MOST_TRIES} tries. Upload its invoices yourself."
REPEAT = "The same file came before."
OTHER_SECRET = "Its password was encrypted under another secret key, as after a restore on a new server."
OURS = "That is a failure of ReStock's own, and the server's log has more."

logger = logging.getLogger(__name__)


def unattended() -> QuerySet[Mailbox]:
    return unleased(_due())


def _due() -> QuerySet[Mailbox]:
    """A time beyond the longest wait was set by a clock that has since been put back."""
    now = timezone.now()
    return Mailbox.objects.exclude(owner=None).exclude(due_at__gt=now, due_at__lte=now + LONGEST_WAIT)


def work(mailbox_id: int) -> None:
    mailbox = claim(_due().select_related("branch", "owner"), mailbox_id, LEASE)
    if not mailbox or not mailbox.owner:
        return
    if Right.OWN not in rights_of(mailbox.owner, mailbox.branch):
        with locked(mailbox.branch):
            end_authority(mailbox.branch, mailbox.owner, None)
        return
    turn = Turn(mailbox)
    try:
        with turn.lease.renewing(at_most=LONGEST_TURN):
            is_caught_up = turn.read()
        turn.finish(is_caught_up)
    except MailError as error:
        turn.fail(str(error), needs_owner=error.needs_owner)
    except UnreadableError:
        turn.fail(OTHER_SECRET, needs_owner=True)
    except RefusedError as error:
        # The files have passed their check, so the fault is this server's, such as a full disk.
        turn.lease.renew(tries=0)
        turn.fail(str(error))
    except Exception:
        logger.exception("Mailbox %s failed", mailbox_id)
        turn.fail(OURS)


class Turn:
    def __init__(self, mailbox: Mailbox) -> None:
        self.mailbox, self.branch = mailbox, mailbox.branch
        self.lease = Lease.on(mailbox, LEASE, attempt=mailbox.attempt)

    @sensitive_variables()
    def read(self) -> bool:
        """True if nothing is left to read."""
        mailbox, deadline = self.mailbox, time.monotonic() + TURN_SECONDS
        password = decrypt(mailbox.encrypted_password)["password"]
        with opened(Login(mailbox.host, mailbox.port, mailbox.username, password, mailbox.folder)) as folder:
            if folder.uid_validity != mailbox.uid_validity:
                self._start_again(folder)
            backlog = folder.uids_between(mailbox.last_uid, mailbox.backlog_uid, mailbox.backlog_since)
            for number, uid in enumerate([*backlog, *folder.uids_after(max(mailbox.last_uid, mailbox.backlog_uid))]):
                if (number and time.monotonic() > deadline) or not self._read_one(folder, uid):
                    return False
        return self._save(last_uid=max(mailbox.last_uid, mailbox.backlog_uid))

    def finish(self, is_caught_up: bool) -> None:
        now = self.branch.now()
        self.mailbox.messages.filter(at__lt=now - LISTED_FOR).delete()
        done = {"read_at": now, "due_at": timezone.now() + POLL_EVERY} if is_caught_up else {}
        self.lease.release(cause="", needs_owner=False, failures=0, **done)

    def fail(self, cause: str, *, needs_owner: bool = False) -> None:
        mailbox = self.mailbox
        if cause != mailbox.cause:
            logger.warning("The mailbox of branch %s cannot be read. %s", self.branch.pk, cause)
        wait = LONGEST_WAIT if needs_owner else min(FIRST_RETRY * (1 << min(mailbox.failures, 10)), LONGEST_RETRY)
        failure = {"cause": one_line(cause, 500), "needs_owner": needs_owner, "failures": mailbox.failures + 1}
        self.lease.release(due_at=timezone.now() + wait, **failure)

    def _start_again(self, folder: Folder) -> None:
        """The server has numbered the folder afresh, so only dates can say where reading had got to."""
        since, read_at = self.mailbox.backlog_since, self.mailbox.read_at
        self._save(
            uid_validity=folder.uid_validity,
            backlog_uid=folder.newest_uid,
            backlog_since=max(since, read_at.date() - OVERLAP) if read_at else since,
            last_uid=0,
            tries=0,
        )

    def _read_one(self, folder: Folder, uid: int) -> bool:
        """A try is counted before it begins, so even a message that kills its worker is passed over in the end."""
        tries = self.mailbox.tries + 1 if uid == self.mailbox.trying_uid else 1
        if not self._save(trying_uid=uid, tries=tries):
            return False
        if tries > MOST_TRIES + 1:
            # Not even its headers can be had.
            self._keep(digest_of(f"{folder.uid_validity}:{uid}".encode()), b"", _refusal(GAVE_UP))
        elif found := folder.headers(uid):
            headers, size = found
            if size > MOST_BYTES or tries > MOST_TRIES:
                self._keep(digest_of(headers), headers, _refusal(TOO_LARGE if size > MOST_BYTES else GAVE_UP))
            elif raw := folder.download(uid, MOST_BYTES + 1):
                self._keep(digest_of(raw), headers, _refusal(TOO_LARGE) if len(raw) > MOST_BYTES else contents_of(raw))
        return self._save(last_uid=uid, tries=0)

    def _keep(self, digest: str, headers: bytes, contents: Contents) -> None:
        if not self.lease.is_held() or self.mailbox.messages.filter(digest=digest).exists():
            return
        sender, subject = (one_line(text, LONGEST_HEADER) for text in sender_and_subject(headers))
        message = Message(mailbox=self.mailbox, digest=digest, sender=sender, subject=subject, skipped=contents.skipped)
        for number, files in enumerate(contents.invoices):
            if self._add(files, key=f"mail:{digest}:{number}", note=f"{sender}: {subject}"):
                message.drafts += 1
            else:
                message.skipped.append((files[0].name, REPEAT))
        with locked(self.branch):
            if self.lease.is_held():
                message.at = self.branch.now()
                message.save()

    def _add(self, files: list[File], *, key: str, note: str) -> bool:
        """False for a repeat. A draft under this very key is from an earlier try at the same message."""
        digests = [digest_of(file.data) for file in files]
        if self.branch.invoice_drafts.filter(files__document__digest__in=digests).exclude(key=key).exists():
            return False
        added = add_document(actor=None, branch=self.branch, files=files, origin=Origin.MAIL, key=key, note=note)
        return added.draft.key == key

    def _save(self, **position: object) -> bool:
        vars(self.mailbox).update(position)
        return self.lease.renew(**position)


def _refusal(reason: str) -> Contents:
    return Contents(skipped=[("", reason)])
