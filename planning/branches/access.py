"""Who may do what, branch by branch."""

from enum import Enum, auto

from django.db.models import Q, QuerySet
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy

from planning.branches.errors import NotAllowedError
from planning.branches.models import Branch, Membership, Role, User


class Right(Enum):
    READ = auto()
    RECORD = auto()
    MANAGE = auto()
    SEE_PAY = auto()
    OWN = auto()


RIGHTS = {
    Role.AUDITOR: {Right.READ},
    Role.STAFF: {Right.READ, Right.RECORD},
    Role.MANAGER: {Right.READ, Right.RECORD, Right.MANAGE, Right.SEE_PAY},
    Role.OWNER: set(Right),
}
REFUSALS = {
    Right.READ: gettext_lazy("Your role at %(branch)s does not let you see this branch. Ask an owner."),
    Right.RECORD: gettext_lazy(
        "Your role at %(branch)s does not let you record counts, sales, waste and deliveries. Ask an owner."
    ),
    Right.MANAGE: gettext_lazy(
        "Your role at %(branch)s does not let you approve plans, send orders and edit the catalogue. Ask an owner."
    ),
    Right.SEE_PAY: gettext_lazy("Your role at %(branch)s does not let you see what people are paid. Ask an owner."),
    Right.OWN: gettext_lazy("Your role at %(branch)s does not let you manage people and policy. Ask an owner."),
}


def role_of(user: User, branch: Branch) -> Role | None:
    """A superuser owns every branch."""
    if not user.is_active:
        return None
    if user.is_superuser:
        return Role.OWNER
    roles = Membership.objects.filter(user=user, branch=branch).values_list("role", flat=True)
    return next(map(Role, roles), None)


def rights_of(user: User, branch: Branch) -> set[Right]:
    role = role_of(user, branch)
    return RIGHTS[role] if role else set()


def require(user: User, branch: Branch, right: Right) -> None:
    if right not in rights_of(user, branch):
        raise NotAllowedError(lazy(_refusal, str)(branch, right))


def _refusal(branch: Branch, right: Right) -> str:
    """Put into words when it is shown: the page that refuses may be English, and the one that says so is not."""
    return REFUSALS[right] % {"branch": branch}


def branches_of(user: User, right: Right = Right.READ) -> QuerySet[Branch]:
    if not user.is_active:
        return Branch.objects.none()
    if user.is_superuser:
        return Branch.objects.all()
    return Branch.objects.filter(memberships__user=user, memberships__role__in=_roles_with(right))


def people_with(branch: Branch, right: Right) -> QuerySet[User]:
    return User.objects.filter(is_active=True, memberships__branch=branch, memberships__role__in=_roles_with(right))


def holders_of(branch: Branch, right: Right) -> QuerySet[User]:
    """`people_with`, and the superusers."""
    return User.objects.filter(Q(pk__in=people_with(branch, right)) | Q(is_active=True, is_superuser=True))


def _roles_with(right: Right) -> list[Role]:
    return [role for role, rights in RIGHTS.items() if right in rights]
