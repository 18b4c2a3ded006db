"""Giving a colleague a new password."""

from planning.branches.access import Right, branches_of
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit


def set_password(*, actor: User, branch: Branch, user: User, password: str) -> None:
    """Whoever sets a password can use the login, so they must already own every branch that it opens."""
    with acting(actor, branch, Right.OWN):
        beyond = user.memberships.exclude(branch__in=branches_of(actor, Right.OWN)).exists()
        if beyond or (user.is_superuser and not actor.is_superuser):
            raise RefusedError(f"{user} has rights beyond your branches, so you cannot set their password.")
        user.set_password(password)
        user.save(update_fields=["password"])
        audit(
            branch, actor=actor, action="password.set", summary=f"{user} has a new password", detail={"user": user.pk}
        )
