from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from planning.branches.models import Branch
from planning.branches.revisions import locked
from planning.ledger.verifying import differences


class Command(BaseCommand):
    help = "Replay the whole ledger, and report any difference from the stock that is shown."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--mend", action="store_true", help="drop the checkpoints of a branch that differs")

    def handle(self, *_: str, **options: Any) -> None:
        differing = 0
        for branch in Branch.objects.all():
            # Most branches agree, and so never hold up a writer.
            if found := list(differences(branch)):
                with locked(branch):
                    if (found := list(differences(branch))) and options["mend"]:
                        branch.checkpoints.all().delete()
            differing += bool(found)
            self.stdout.write("\n".join(f"{branch}: {line}" for line in found or ["stock agrees with the ledger"]))
        if differing and not options["mend"]:
            raise CommandError("The ledger is what counts. `restock verify --mend` derives stock from it again.")
