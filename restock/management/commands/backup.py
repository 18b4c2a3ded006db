from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from restock.backups.archive import BackupError
from restock.backups.taking import back_up


class Command(BaseCommand):
    help = "Write everything to one file. ReStock may go on running."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="an earlier backup of that name is replaced")

    def handle(self, *_: str, file: Path, **options: Any) -> None:
        try:
            manifest = back_up(file)
        except BackupError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f"Backed up {manifest.rows:,} rows to {file}. Keep a copy on another machine.")
