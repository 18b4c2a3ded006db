"""An owner's edit to one person: their name, login and role together."""

from django.conf import settings

from planning.branches.access import Right
from planning.branches.models import Branch, Role, User
from planning.branches.passwords import require_within_reach, set_email, set_password
from planning.branches.revisions import acting, audit
from planning.branches.services import choose_language, grant_role, revoke_role


def edit_person(
    *,
    actor: User,
    branch: Branch,
    user: User,
    role: Role | None,
    name: str,
    email: str,
    password: str,
    language: str = "",
) -> list[str]:
    """Gives what the audit trail says of it, which names all that ended with their role.

    With no `role` they have left. An empty `name`, `password` or `language` stays as it is.
    """
    with acting(actor, branch, Right.OWN):
        before = branch.audit_entries.order_by("id").values_list("id", flat=True).last() or 0
        if name and name != user.get_full_name():
            _rename(actor, branch, user, name)
        if email != user.email:
            set_email(actor=actor, branch=branch, user=user, email=email)
        if password:
            set_password(actor=actor, branch=branch, user=user, password=password)
        if language and language != user.language:
            choose_language(user, language)
            summary = f"{user} now reads ReStock in {dict(settings.LANGUAGES)[language]}"
            audit(branch, actor=actor, action="language.set", summary=summary, detail={"user": user.pk})
        if role is None:
            revoke_role(actor=actor, branch=branch, user=user)
        elif not branch.memberships.filter(user=user, role=role).exists():
            grant_role(actor=actor, branch=branch, user=user, role=role)
        return list(branch.audit_entries.filter(id__gt=before).order_by("id").values_list("summary", flat=True))


def _rename(actor: User, branch: Branch, user: User, name: str) -> None:
    require_within_reach(actor, user, "name")
    summary = f"{user} ({user.username}) is now called {name}"
    user.first_name, user.last_name = name, ""
    user.save(update_fields=["first_name", "last_name"])
    audit(branch, actor=actor, action="name.set", summary=summary, detail={"user": user.pk})
