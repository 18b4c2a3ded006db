"""The backup that a server takes by itself each day, and the older ones that it clears away."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from planning.branches.models import Branch
from restock.backups.archive import PARTIAL, BackupError
from restock.backups.taking import back_up
from restock.models import DailyBackup

NAMES = "daily-????-??-??.restock"
BETWEEN_TRIES = timedelta(hours=1)
OVERDUE = timedelta(days=2)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class BackupState:
    last: DailyBackup | None
    """The latest that was made."""
    failure: str
    """Of a try since then."""
    overdue: bool


def state() -> BackupState:
    now = timezone.now()
    tries = DailyBackup.objects.filter(tried_at__lte=now)
    last, latest = tries.exclude(path="").last(), tries.last()
    return BackupState(last, latest.failure if latest else "", bool(last and last.tried_at < now - OVERDUE))


def back_up_if_due() -> None:
    now = timezone.now()
    if not (settings.BACKUPS_KEPT and Branch.objects.filter(is_demo=False).exists() and _claim(now)):
        return
    path, todays = settings.BACKUP_DIR / f"daily-{now.date()}.restock", DailyBackup.objects.filter(day=now.date())
    try:
        # Not its parents: if they are missing, a disk is not mounted.
        path.parent.mkdir(mode=0o700, exist_ok=True)
        back_up(path, documents_beside=True)
        todays.update(path=str(path), failure="")
        DailyBackup.objects.filter(day__lt=now.date()).delete()
        _prune(path)
    except (BackupError, OSError) as error:
        failure = f"{error.filename} cannot be written: {error.strerror}." if isinstance(error, OSError) else str(error)
        logger.error("The daily backup failed: %s", failure)
        todays.update(failure=failure)


def _claim(now: datetime) -> bool:
    """Of several workers, one takes it. A try that failed or was killed is made again later."""
    todays, is_new = DailyBackup.objects.get_or_create(day=now.date(), defaults={"tried_at": now})
    if is_new or todays.path:
        return is_new
    return bool(DailyBackup.objects.filter(pk=todays.pk, tried_at__lt=now - BETWEEN_TRIES).update(tried_at=now))


def _prune(newest: Path) -> None:
    """Only once a new one is whole, and only files that are named as these are."""
    earlier = sorted(set(newest.parent.glob(NAMES)) - {newest}, reverse=True)
    for path in [*earlier[settings.BACKUPS_KEPT - 1 :], *newest.parent.glob(f"{NAMES}.*{PARTIAL}")]:
        path.unlink(missing_ok=True)
