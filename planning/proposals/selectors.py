"""Reading proposals and standing approvals."""

from django.db.models import F, QuerySet

from planning.branches.models import Branch, User
from planning.house.two_approvers import still_valid
from planning.proposals.models import Proposal, StandingApproval, Status


def proposals_of(branch: Branch) -> QuerySet[Proposal]:
    """Newest first."""
    return branch.proposals.select_related("user", "closed_by").order_by("-id")


def open_proposals(branch: Branch) -> QuerySet[Proposal]:
    """Those that can still be decided, oldest first."""
    return proposals_of(branch).filter(status=Status.PENDING, expires_at__gt=branch.now()).order_by("id")


def first_approver(proposal: Proposal) -> User | None:
    approvals = still_valid(proposal.branch.first_approvals.filter(subject=proposal.subject))
    return approvals[0].actor if approvals else None


def standing_in_force(branch: Branch) -> QuerySet[StandingApproval]:
    """The first to expire comes first."""
    live = branch.standing_approvals.filter(revoked_at=None, expires_at__gt=branch.now(), uses__lt=F("most_uses"))
    return live.select_related("granted_by").order_by("expires_at", "id")
