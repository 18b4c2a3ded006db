from functools import cached_property

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from engine.backtest import Backtest
from planning.branches.models import Branch, User
from planning.plans.models import StoredSnapshot


class BacktestRun(models.Model):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="backtests")
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    requested_at = models.DateTimeField()
    snapshot = models.ForeignKey(StoredSnapshot, models.PROTECT, related_name="+")
    days = models.PositiveSmallIntegerField(validators=[MinValueValidator(7), MaxValueValidator(364)])
    own_pars = models.BooleanField(default=True, help_text="Where the branch has them. All others are tuned.")
    percent = models.PositiveSmallIntegerField(default=0)
    # The attempt is the lease's token. The lease is on the server's clock.
    attempt = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True, blank=True)
    finished = models.BooleanField(default=False)
    error = models.TextField(blank=True)
    result_json = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["branch"], condition=models.Q(finished=False), name="one_backtest_a_branch")
        ]

    def __str__(self) -> str:
        return f"Backtest of {self.days} days"

    @cached_property
    def result(self) -> Backtest | None:
        return Backtest.model_validate(self.result_json) if self.result_json else None
