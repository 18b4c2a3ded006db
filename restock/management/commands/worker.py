from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from restock.celery import PROMPT_QUEUE, QUEUES
from restock.management.supervising import BEAT, prepare, supervise

ALONE = ["--without-gossip", "--without-mingle", "--without-heartbeat"]


class Command(BaseCommand):
    help = "Make plans in processes of their own, beside a `restock serve` that has REDIS_URL set."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--concurrency", type=int, default=2, help="assessments at once, or tasks at once with --queue; default 2")
        add("--queue", choices=QUEUES, help="take only this queue; default: each, in processes of its own")
        add("--no-beat", action="store_true", help="leave the scheduling to `restock beat` or another worker")

    def handle(self, *_: str, concurrency: int, queue: str | None, no_beat: bool, **options: Any) -> None:
        if concurrency < 1:
            raise CommandError("--concurrency is at least 1.")
        prepare()
        # No pool serves two queues, so neither a backtest nor a slow mail server can take an assessment's place.
        pools = {queue: concurrency} if queue else dict.fromkeys(QUEUES, 1) | {PROMPT_QUEUE: concurrency}
        workers = [
            ["worker", f"--queues={name}", f"--concurrency={size}", f"--hostname={name}@%h", *ALONE]
            for name, size in pools.items()
        ]
        supervise(workers if no_beat else [*workers, BEAT], name="worker")
