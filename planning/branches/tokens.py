"""Bearer tokens for agents, tills and scripts."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from planning.branches.access import Right, branches_of, require
from planning.branches.edits import validate
from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.models import Branch, Purpose, Token, User
from planning.branches.revisions import audit, lock_every_branch

PREFIX = "restock_"
# Noting every use would make each read a write.
USE_NOTED_EVERY = timedelta(minutes=5)


@transaction.atomic
def create_token(*, actor: User, name: str, purpose: Purpose, branches: Sequence[Branch]) -> tuple[Token, str]:
    """The token and its secret, which cannot be read again."""
    if not branches:
        raise RefusedError("Choose at least one branch for the token.")
    secret = PREFIX + secrets.token_urlsafe(32)
    token = Token(user=actor, name=name.strip(), purpose=purpose, digest=digest_of(secret), created_at=timezone.now())
    validate(token)
    for branch in lock_every_branch():
        if branch in branches:
            require(actor, branch, Right.OWN)
            audit(branch, actor=actor, action="token.create", summary=f"Made the {purpose} token “{token}”")
    token.save()
    token.branches.set(branches)
    return token, secret


@transaction.atomic
def revoke_token(*, actor: User, token: Token) -> None:
    """An owner of any of its branches may. It stops working everywhere, at once."""
    scope = set(token.branches.all())
    branches = [branch for branch in lock_every_branch() if branch in scope]
    if not scope & set(branches_of(actor, Right.OWN)):
        raise NotAllowedError("Only an owner of one of its branches can revoke a token.")
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        for branch in branches:
            audit(branch, actor=actor, action="token.revoke", summary=f"Revoked the token “{token}”")


def authenticate(secret: str) -> Token | None:
    live = Token.objects.filter(digest=digest_of(secret), revoked_at=None, user__is_active=True)
    token, now = live.select_related("user").first(), timezone.now()
    if token and (token.last_used_at is None or token.last_used_at < now - USE_NOTED_EVERY):
        live.update(last_used_at=now)
    return token


def branches_in_reach(token: Token) -> QuerySet[Branch]:
    return branches_of(token.user).filter(tokens=token)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
