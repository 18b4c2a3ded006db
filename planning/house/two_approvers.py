"""Above an owner's threshold, a plan or a proposal needs two different people."""

from decimal import Decimal

from django.db.models import QuerySet

from planning.branches.access import Right, rights_of
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import audit
from planning.house.models import FirstApproval
from planning.house.selectors import rules_of


def needs_two(branch: Branch, worth: Decimal | None) -> bool:
    """What cannot be valued is never taken to be under the threshold."""
    threshold = rules_of(branch).two_approvers_above
    return threshold is not None and (worth is None or worth > threshold)


def still_valid(approvals: QuerySet[FirstApproval]) -> list[FirstApproval]:
    """The yes of someone who may no longer approve does not count."""
    found = approvals.select_related("actor", "branch")
    return [first for first in found if Right.MANAGE in rights_of(first.actor, first.branch)]


def approvers(branch: Branch, actor: User, *, subject: str, worth: Decimal | None, name: str) -> list[User]:
    """Under the lock: those whose yes carries the subject, with `actor` last. With too few, this yes is kept."""
    if not needs_two(branch, worth):
        return [actor]
    earlier = [first.actor for first in still_valid(branch.first_approvals.filter(subject=subject))]
    if others := [person for person in earlier if person != actor]:
        return [others[0], actor]
    if earlier:
        raise RefusedError("You have given the first of two approvals. The second must come from someone else.")
    first = branch.first_approvals.create(subject=subject, actor=actor, at=branch.now())
    audit(branch, actor=actor, action="approval.first", summary=f"{name}: {first}", detail={"subject": subject})
    return []
