import secrets
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import DatabaseError, connection

from planning.branches.models import Branch
from planning.demo.restaurant import COOK, open_demo
from planning.plans.worker import assess_branch
from restock.database import migrate
from restock.management.serving import ServingCommand

# Easy to copy from a terminal to a phone: no capitals, and no letter that passes for a digit.
PASSWORD_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Command(ServingCommand):
    help = "Try ReStock on a sample restaurant, which is kept apart from your own data."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--reset", action="store_true", help="throw away what was done in the demo, and start over")
        kind = parser.add_mutually_exclusive_group()
        kind.add_argument("--full", action="store_true", help="a kitchen with preps and a freezer, kept apart too")
        kind.add_argument("--chain", action="store_true", help="three branches with tickets and shifts, kept apart too")
        # The command line picks the data folder by the whole word.
        parser.allow_abbrev = False

    def prepare(self, options: dict[str, Any]) -> list[str]:
        if _holds_a_real_restaurant():
            raise CommandError(f"{settings.DATA_DIR} holds a real restaurant. Set RESTOCK_DATA_DIR to another folder.")
        self.say("Opening the sample restaurant and making its plan...")
        if options["reset"]:
            _erase()
        migrate()
        password = "-".join("".join(secrets.choice(PASSWORD_LETTERS) for _ in range(4)) for _ in range(3))
        demo = open_demo(password=password, chain=options["chain"], full=options["full"])
        # The other branches' plans are made by the workers, once the site is up.
        assess_branch(demo.branch.pk)
        logins = (name if name == role else f"{name} ({role})" for name, role in demo.logins.items())
        return [
            *self.whereabouts("The ReStock demo"),
            "",
            f"  Username: {', '.join(logins)}",
            f"  Password: {password}",
            "",
            f"Its data is in {settings.DATA_DIR}, and `--reset` starts it over.",
            f"Sign in as {COOK} to see the kitchen in Spanish."
            if options["full"]
            else "`restock demo --full` adds preps, a freezer, an invoice to check and a cook who reads Spanish.",
        ]


def _holds_a_real_restaurant() -> bool:
    try:
        return set(Branch.objects.values_list("is_demo", flat=True)) == {False}
    except DatabaseError:
        return False  # no tables yet


def _erase() -> None:
    connection.close()
    file = Path(connection.settings_dict["NAME"])
    for journal in file.parent.glob(f"{file.name}-*"):
        journal.unlink()
    file.write_bytes(b"")  # an empty file is an empty database, and it keeps its permissions
