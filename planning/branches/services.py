"""Opening branches and giving people their roles."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches.access import Right, branches_of, rights_of, role_of
from planning.branches.currency import note_currency
from planning.branches.delegations import end_delegations
from planning.branches.edits import describe_edit, edited_fields, validate
from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.models import AuditEntry, Branch, Membership, Role, User
from planning.branches.revisions import acting, audit, revise

REVOKED = "role.revoke"


@transaction.atomic
def open_branch(*, owner: User, branch: Branch) -> Branch:
    """Anyone may open the first branch; only an owner may open another."""
    first = Branch.objects.first()
    if first and not branches_of(owner, Right.OWN).exists():
        raise NotAllowedError("Only an owner can open another branch.")
    if first and first.currency != branch.currency:
        raise RefusedError(f"Branches share one catalogue, and its prices are in {first.currency}.")
    validate(branch)
    _require_a_name_of_its_own(branch)
    branch.save()
    note_currency(branch.currency)
    Membership.objects.create(branch=branch, user=owner, role=Role.OWNER)
    audit(branch, actor=owner, action="branch.open", summary=f"Opened {branch}")
    return branch


def edit_branch(*, actor: User, branch: Branch, **values: object) -> None:
    with acting(actor, branch, Right.OWN):
        for name, value in values.items():
            setattr(branch, name, value)
        validate(branch)
        edits = edited_fields(branch)
        if "name" in edits:
            _require_a_name_of_its_own(branch)
        if "currency" in edits and Branch.objects.count() > 1:
            raise RefusedError("Branches share one catalogue, so they keep one currency.")
        if edits:
            summary = describe_edit(branch, edits)
            branch.save()
            note_currency(branch.currency)
            revise(branch, actor=actor, trigger=Trigger.POLICY, action="branch.edit", summary=summary, detail=edits)


def add_person(*, actor: User, branch: Branch, user: User, role: Role) -> Membership:
    """Store a new login, whose password is already set, with its role."""
    with acting(actor, branch, Right.OWN):
        save_new_login(user)
        return grant_role(actor=actor, branch=branch, user=user, role=role)


def save_new_login(user: User) -> None:
    """A name stays its first holder's even after they leave, since the records name them by it."""
    name = User.normalize_username(user.username)
    if User.objects.filter(username__iexact=name).exclude(pk=user.pk).exists():
        raise RefusedError(
            f"The username “{name}” is taken. Choose another for a new person. If it is the same person, "
            "use “Bring in a colleague, or rehire someone” under People."
        )
    validate(user)
    user.save()


def people_to_bring_in(owner: User, branch: Branch) -> QuerySet[User]:
    """Those with no role here who work at another of the owner's branches, or who once left one."""
    owned = branches_of(owner, Right.OWN)
    left = AuditEntry.objects.filter(branch__in=owned, action=REVOKED).values_list("detail__user", flat=True)
    known = User.objects.filter(Q(memberships__branch__in=owned) | Q(pk__in=list(left)), is_active=True)
    return known.exclude(memberships__branch=branch).distinct().order_by("first_name", "username")


def bring_in(*, actor: User, branch: Branch, user: User, role: Role) -> Membership:
    """Share a colleague with this branch, or rehire someone. Their login stays as it is."""
    with acting(actor, branch, Right.OWN):
        if not people_to_bring_in(actor, branch).contains(user):
            raise RefusedError(f"{user} has a role at {branch} already, or has never worked at a branch of yours.")
        return grant_role(actor=actor, branch=branch, user=user, role=role)


def join_by_invitation(*, user: User, branch: Branch, role: Role, invited_by: User, invited_name: str) -> Membership:
    """It is done on the inviter's authority. `user` has signed in, or is a new login whose password is already set."""
    with acting(invited_by, branch, Right.OWN):
        if not user.pk:
            save_new_login(user)
        elif role_of(user, branch):
            raise RefusedError(f"You already have a role at {branch}. Pass the link on to {invited_name}.")
        membership = set_role(branch, user, role, actor=user)
        summary = f"{user} is now {role}, by {invited_by}'s invitation for {invited_name}"
        audit(branch, actor=user, action="invitation.accept", summary=summary, detail={"user": user.pk})
        return membership


def grant_role(*, actor: User, branch: Branch, user: User, role: Role) -> Membership:
    with acting(actor, branch, Right.OWN):
        membership = set_role(branch, user, role, actor=actor)
        _require_an_owner(branch)
        audit(branch, actor=actor, action="role.grant", summary=f"{user} is now {role}", detail={"user": user.pk})
        return membership


def revoke_role(*, actor: User, branch: Branch, user: User) -> None:
    with acting(actor, branch, Right.OWN):
        Membership.objects.filter(branch=branch, user=user).delete()
        _require_an_owner(branch)
        audit(branch, actor=actor, action=REVOKED, summary=f"{user} has no role now", detail={"user": user.pk})
        end_delegations(branch, user, actor=actor, kept=rights_of(user, branch))


def set_role(branch: Branch, user: User, role: Role, *, actor: User) -> Membership:
    """Under the lock. Only what rests on a right held both before and after goes on, so nothing ever comes back."""
    before = rights_of(user, branch)
    membership, _ = Membership.objects.update_or_create(branch=branch, user=user, defaults={"role": role})
    end_delegations(branch, user, actor=actor, kept=before & rights_of(user, branch))
    return membership


def usual_branch(user: User, branches: Sequence[Branch]) -> Branch:
    """Of those that they reach: the one that they last chose, or else the first that they joined."""
    reached = {branch.pk: branch for branch in branches}
    if user.last_branch_id in reached:
        return reached[user.last_branch_id]
    joined = user.memberships.order_by("pk").values_list("branch", flat=True) if len(reached) > 1 else ()
    return reached[next((pk for pk in joined if pk in reached), min(reached))]


def choose_language(user: User, language: str) -> None:
    if language not in dict(settings.LANGUAGES):
        raise RefusedError(_("ReStock does not have that language."))
    user.language = language
    user.save(update_fields=["language"])


def remember_branch(user: User, branch: Branch) -> None:
    user.last_branch = branch
    user.save(update_fields=["last_branch"])


def _require_an_owner(branch: Branch) -> None:
    if not branch.memberships.filter(role=Role.OWNER).exists():
        raise RefusedError(f"{branch} needs an owner. Make someone else an owner first.")


def _require_a_name_of_its_own(branch: Branch) -> None:
    """A branch is never deleted, so one opened twice by a slip would stay."""
    if other := Branch.objects.filter(name__iexact=branch.name).exclude(pk=branch.pk).first():
        raise RefusedError(f"There is a branch called {other} already.")
