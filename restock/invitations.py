"""Inviting someone to a branch by a link, so that nobody else ever knows their password."""

import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from planning.branches.access import Right, holders_of
from planning.branches.edits import validate
from planning.branches.errors import AlreadyMadeError, ConflictError
from planning.branches.idempotency import find_repeat, has_values
from planning.branches.models import Branch, Role, User
from planning.branches.revisions import acting, audit, locked
from planning.branches.services import join_by_invitation
from planning.branches.tokens import digest_of
from restock.models import Invitation

LIFETIME = timedelta(days=7)
SPENT = gettext_noop("This invitation has been used, withdrawn or has expired. Ask the owner for a new link.")


def invite(*, actor: User, branch: Branch, name: str, role: Role, key: str = "") -> tuple[Invitation, str]:
    """Returns it with the secret that its link carries. A repeated `key` raises `AlreadyMadeError`."""
    secret = secrets.token_urlsafe(24)
    with acting(actor, branch, Right.OWN):
        expires_at = branch.now() + LIFETIME
        invitation = Invitation(
            branch=branch, name=name, role=role, invited_by=actor, digest=digest_of(secret), expires_at=expires_at
        )
        validate(invitation)
        made, summary = branch.audit_entries.filter(action="invitation.make"), f"Invited {invitation}"
        if key and find_repeat(made, key, has_values(summary=summary), column="detail__key"):
            raise AlreadyMadeError(
                "That link is made already, and is shown only once. If you did not copy it, withdraw it and "
                "make another."
            )
        invitation.save()
        audit(branch, actor=actor, action="invitation.make", summary=summary, detail={"key": key})
    return invitation, secret


def withdraw(*, actor: User, invitation: Invitation) -> None:
    with acting(actor, invitation.branch, Right.OWN):
        _close(invitation, otherwise=f"The link for {invitation.name} is no longer open. Check People.")
        audit(invitation.branch, actor=actor, action="invitation.withdraw", summary=f"No longer invited: {invitation}")


def accept(*, invitation: Invitation, user: User) -> None:
    """`user` is someone who has signed in, or a new login whose password is already set."""
    branch = invitation.branch
    with locked(branch):
        _close(invitation, otherwise=_(SPENT))
        role, inviter = Role(invitation.role), invitation.invited_by
        join_by_invitation(user=user, branch=branch, role=role, invited_by=inviter, invited_name=invitation.name)


def open_invitations(branch: Branch) -> QuerySet[Invitation]:
    owners = holders_of(branch, Right.OWN)
    return branch.invitations.filter(closed_at=None, expires_at__gt=branch.now(), invited_by__in=owners)


def find_open(secret: str) -> Invitation | None:
    found = Invitation.objects.filter(digest=digest_of(secret)).first()
    if found and open_invitations(found.branch).contains(found):
        return found
    return None


def end_invitations(branch: Branch, user: User, actor: User) -> None:
    """Otherwise an owner on their way out could keep a link with which to come back."""
    for invitation in branch.invitations.filter(invited_by=user, closed_at=None, expires_at__gt=branch.now()):
        invitation.closed_at = branch.now()
        invitation.save(update_fields=["closed_at"])
        summary = f"{user}'s invitation for {invitation} ended with their role as owner"
        audit(branch, actor=actor, action="invitation.withdraw", summary=summary)


def _close(invitation: Invitation, *, otherwise: str) -> None:
    branch = invitation.branch
    if not open_invitations(branch).filter(pk=invitation.pk).update(closed_at=branch.now()):
        raise ConflictError(otherwise)
