"""Working on a backtest, under a lease that passes to another worker if this one goes silent."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from engine.backtest import Backtest, BacktestError, run_backtest
from engine.snapshot import Snapshot
from planning.backtests.models import BacktestRun
from planning.plans.archive import load_snapshot

LEASE = timedelta(minutes=2)
MOST_ATTEMPTS = 3
OURS = "ReStock could not finish the backtest. That is a failure of ours, and the server's log has more."

logger = logging.getLogger(__name__)


class _LeaseLostError(Exception):
    pass


def replay(snapshot: Snapshot, *, days: int, own_pars: bool, progress: Callable[[int, int], None]) -> Backtest:
    pars = {item.id: item.par.maximum or item.par.minimum for item in snapshot.ingredients if item.par and own_pars}
    return run_backtest(snapshot, days=days, pars=pars, progress=progress)


def unattended() -> QuerySet[BacktestRun]:
    return BacktestRun.objects.filter(Q(lease_until=None) | Q(lease_until__lt=timezone.now()), finished=False)


def work(run_id: int) -> None:
    with transaction.atomic():
        if not unattended().filter(pk=run_id).update(attempt=F("attempt") + 1, lease_until=timezone.now() + LEASE):
            return
        run = BacktestRun.objects.get(pk=run_id)
    mine = BacktestRun.objects.filter(pk=run_id, attempt=run.attempt)

    def progress(done: int, steps: int) -> None:
        if not mine.update(percent=100 * done // steps, lease_until=timezone.now() + LEASE):
            raise _LeaseLostError

    if run.attempt > MOST_ATTEMPTS:
        mine.update(finished=True, error=OURS)
        return
    try:
        result = replay(load_snapshot(run.snapshot), days=run.days, own_pars=run.own_pars, progress=progress)
        mine.update(finished=True, result_json=result.model_dump(mode="json"))
    except _LeaseLostError:
        logger.warning("Backtest %s has passed to another worker", run_id)
    except BacktestError as error:
        mine.update(finished=True, error=str(error))
    except Exception:
        logger.exception("Backtest %s failed", run_id)
        mine.update(finished=True, error=OURS)
