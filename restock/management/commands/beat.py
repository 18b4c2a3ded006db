from typing import Any

from django.core.management import BaseCommand

from restock.management.supervising import BEAT, prepare, supervise


class Command(BaseCommand):
    help = "Run the scheduler by itself, beside workers that were started with --no-beat."

    def handle(self, *_: str, **options: Any) -> None:
        prepare()
        supervise([BEAT], name="scheduler")
