"""Claiming an empty installation."""

from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from planning.branches.edits import validate
from planning.branches.errors import ConflictError
from planning.branches.models import Branch, User
from planning.branches.services import open_branch


@transaction.atomic
def claim_installation(*, owner: User, branch: Branch) -> Branch:
    """Store the first login, whose password is already set, and its branch. Of two racing claims, one succeeds."""
    # There is no branch to lock yet, so claims queue on a row that every migrated database has.
    ContentType.objects.select_for_update().get(app_label=Branch._meta.app_label, model=Branch._meta.model_name)
    if Branch.objects.exists():
        raise ConflictError("This restaurant has just been set up. Sign in instead.")
    validate(owner)
    owner.save()
    return open_branch(owner=owner, branch=branch)
