"""Starting a backtest. It changes nothing that a plan relies on."""

from django.db import transaction

from planning.backtests.models import BacktestRun
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit, wake
from planning.plans.archive import store_snapshot
from planning.plans.freezing import freeze

TASK = "slow.backtests.work"


def start_backtest(*, actor: User, branch: Branch, days: int, own_pars: bool = True) -> BacktestRun:
    """If one is already running at the branch, that one is returned."""
    with acting(actor, branch, Right.MANAGE):
        if running := branch.backtests.filter(finished=False).first():
            return running
        run = BacktestRun(branch=branch, requested_by=actor, requested_at=branch.now(), days=days, own_pars=own_pars)
        run.snapshot = store_snapshot(branch, freeze(branch))
        validate(run)
        run.save()
        audit(branch, actor=actor, action="backtest.start", summary=str(run), detail={"backtest": run.pk})
        transaction.on_commit(lambda: wake(TASK, run.pk))
        return run
