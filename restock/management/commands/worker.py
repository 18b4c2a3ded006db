from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from restock.celery import QUEUES, app
from restock.database import is_migrated, migrate


class Command(BaseCommand):
    help = "Make plans in a process of their own, beside a `restock serve` that has REDIS_URL set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--concurrency", type=int, default=2, help="tasks at once; default 2")
        parser.add_argument("--queue", choices=QUEUES, help="take only this queue; default: both")
        parser.add_argument("--no-beat", action="store_true", help="leave the scheduling to another worker")

    def handle(self, *_: str, concurrency: int, queue: str | None, no_beat: bool, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("A worker needs REDIS_URL. Without Redis, `restock serve` makes the plans itself.")
        if concurrency < 1:
            raise CommandError("--concurrency is at least 1.")
        if not is_migrated():
            migrate()
        connection.close()  # the pool's processes must not inherit it

        worker_ready.connect(self._announce, weak=False)
        arguments = ["--quiet", "worker", f"--concurrency={concurrency}", f"--queues={queue or ','.join(QUEUES)}"]
        arguments += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        raise SystemExit(app.start(arguments if no_beat else [*arguments, "--beat"]))

    def _announce(self, **_: object) -> None:
        self.stdout.write("The worker is ready. Ctrl-C stops it.")
        self.stdout.flush()
