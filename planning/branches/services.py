"""Opening branches and giving people their roles."""

from django.db import transaction

from agents.triggers import Trigger
from planning.branches.access import Right, branches_of
from planning.branches.edits import describe_edit, edited_fields, validate
from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.models import Branch, Membership, Role, User
from planning.branches.revisions import acting, audit, revise


@transaction.atomic
def open_branch(*, owner: User, branch: Branch) -> Branch:
    """Anyone may open the first branch; only an owner may open another."""
    first = Branch.objects.first()
    if first and not branches_of(owner, Right.OWN).exists():
        raise NotAllowedError("Only an owner can open another branch.")
    if first and first.currency != branch.currency:
        raise RefusedError(f"Branches share one catalogue, and its prices are in {first.currency}.")
    validate(branch)
    branch.save()
    Membership.objects.create(branch=branch, user=owner, role=Role.OWNER)
    audit(branch, actor=owner, action="branch.open", summary=f"Opened {branch}")
    return branch


def edit_branch(*, actor: User, branch: Branch, **values: object) -> None:
    with acting(actor, branch, Right.OWN):
        for name, value in values.items():
            setattr(branch, name, value)
        validate(branch)
        edits = edited_fields(branch)
        if "currency" in edits and Branch.objects.count() > 1:
            raise RefusedError("Branches share one catalogue, so they keep one currency.")
        if edits:
            summary = describe_edit(branch, edits)
            branch.save()
            revise(branch, actor=actor, trigger=Trigger.POLICY, action="branch.edit", summary=summary, detail=edits)


def add_person(*, actor: User, branch: Branch, user: User, role: Role) -> Membership:
    """Store a new login, whose password is already set, with its role."""
    with acting(actor, branch, Right.OWN):
        validate(user)
        user.save()
        return grant_role(actor=actor, branch=branch, user=user, role=role)


def grant_role(*, actor: User, branch: Branch, user: User, role: Role) -> Membership:
    with acting(actor, branch, Right.OWN):
        membership, _ = Membership.objects.update_or_create(branch=branch, user=user, defaults={"role": role})
        _require_an_owner(branch)
        audit(branch, actor=actor, action="role.grant", summary=f"{user} is now {role}", detail={"user": user.pk})
        return membership


def revoke_role(*, actor: User, branch: Branch, user: User) -> None:
    with acting(actor, branch, Right.OWN):
        Membership.objects.filter(branch=branch, user=user).delete()
        _require_an_owner(branch)
        audit(branch, actor=actor, action="role.revoke", summary=f"{user} has no role now", detail={"user": user.pk})


def _require_an_owner(branch: Branch) -> None:
    if not branch.memberships.filter(role=Role.OWNER).exists():
        raise RefusedError(f"{branch} needs an owner. Make someone else an owner first.")
