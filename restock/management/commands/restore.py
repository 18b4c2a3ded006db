from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from restock.backups.archive import BackupError
from restock.backups.restoring import restore

LOST_TIME = """
Whatever was done after that is missing. Before anyone approves a plan:
  - ask each supplier what is on order, and enter what ReStock does not show as arranged outside the plan;
  - enter the deliveries, sales and waste since, or count the stock;
  - revoke again any token or role that was taken away since. Open invitations have been withdrawn."""
MISSING_DOCUMENTS = """
Invoices' files that are missing or damaged: {count:,}. Their figures are restored. A daily backup keeps the files
in the folder `documents` beside it. If you have that folder, copy it into {folder}."""


class Command(BaseCommand):
    help = "Load a backup into an empty SQLite or PostgreSQL database."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--nothing-since",
            action="store_true",
            help="for a move: ReStock was stopped before this backup, so no order can have been sent after it",
        )

    def handle(self, *_: str, file: Path, nothing_since: bool, **options: Any) -> None:
        try:
            restored = restore(file, nothing_since=nothing_since)
        except BackupError as error:
            raise CommandError(str(error)) from error
        manifest = restored.manifest
        self.stdout.write(f"Restored {manifest.rows:,} rows, as they were at {manifest.taken_at:%Y-%m-%d %H:%M} UTC.")
        if restored.missing_documents:
            self.stdout.write(MISSING_DOCUMENTS.format(count=restored.missing_documents, folder=settings.DATA_DIR))
        if not nothing_since:
            self.stdout.write(LOST_TIME)
        if restored.doubtful_orders:
            self.stdout.write("\nThese were waiting to be sent, and may have gone. Each is held until you have asked:")
            self.stdout.write("\n".join(f"  {order.branch}: {order}" for order in restored.doubtful_orders))
