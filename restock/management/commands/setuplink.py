from typing import Any

from django.core.management import BaseCommand, CommandError

from planning.branches.models import Branch
from restock.web.setup import setup_link


class Command(BaseCommand):
    help = "Print the link that sets up the restaurant, for a server whose output goes to a log."

    def handle(self, *_: str, **options: Any) -> None:
        if Branch.objects.exists():
            raise CommandError("The restaurant is already set up. Sign in, or use `restock changepassword USERNAME`.")
        self.stdout.write(setup_link())
