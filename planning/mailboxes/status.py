"""Whether a mailbox needs someone's attention. Today and the Mailbox page both show this."""

from datetime import timedelta

from planning.branches.models import Branch
from planning.mailboxes.models import Mailbox

# A failure or two is ordinary, and mends itself.
UNREAD_FOR = timedelta(hours=1)
BEHIND = "ReStock has yet to catch up. If this lasts, check that its workers are running."


def trouble_with(mailbox: Mailbox) -> str:
    """Empty while all is well, or likely to be so soon."""
    is_overdue = mailbox.branch.now() - (mailbox.read_at or mailbox.connected_at) > UNREAD_FOR
    return (mailbox.cause or BEHIND) if mailbox.needs_owner or is_overdue else ""


def mailbox_of(branch: Branch) -> Mailbox | None:
    if mailbox := Mailbox.objects.filter(branch=branch).first():
        mailbox.branch = branch
    return mailbox


def mailbox_trouble(branch: Branch) -> str:
    mailbox = mailbox_of(branch)
    return trouble_with(mailbox) if mailbox else ""
