"""Which branch a command is about, and who is running it."""

from django.core.management import CommandError

from planning.branches.access import Right, people_with
from planning.branches.models import Branch, User


def chosen_branch(name: str | None) -> Branch:
    branches = list(Branch.objects.all())
    if not branches:
        raise CommandError("No restaurant is set up yet. Run `restock serve`, and open the address that it prints.")
    found = [branch for branch in branches if name is None or branch.name.casefold() == name.casefold()]
    if len(found) != 1:
        raise CommandError(f"Name the branch with --branch: {', '.join(map(str, branches))}.")
    return found[0]


def chosen_user(username: str | None, branch: Branch, right: Right) -> User:
    """By default the branch's only owner. `right` is what the command will need."""
    found = User.objects.filter(username=username) if username else people_with(branch, Right.OWN)
    if len(found) != 1:
        able = people_with(branch, right).values_list("username", flat=True)
        raise CommandError(f"Say who is doing this with --user: {', '.join(able)}.")
    return found[0]
