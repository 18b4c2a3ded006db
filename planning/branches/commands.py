"""Which branch a command is about."""

from django.core.management import CommandError

from planning.branches.models import Branch


def chosen_branch(name: str | None) -> Branch:
    branches = list(Branch.objects.all())
    if not branches:
        raise CommandError("No restaurant is set up yet. Run `restock serve`, and open the address that it prints.")
    found = [branch for branch in branches if name is None or branch.name.casefold() == name.casefold()]
    if len(found) != 1:
        raise CommandError(f"Name the branch with --branch: {', '.join(map(str, branches))}.")
    return found[0]
