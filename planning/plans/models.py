"""The tables of policies, edits, assessments, versions and decisions."""

from decimal import Decimal
from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from agents.result import Failure, Result
from engine.answer import Outcome, Reason
from engine.assessment.contract import Candidate, Route
from engine.materiality.contract import Thresholds
from planning.branches.append_only import AppendOnly
from planning.branches.fields import choices_of, money_field, to_money
from planning.branches.models import Branch, Change, User
from planning.branches.wording import short_day
from planning.catalogue.models import Ingredient, Offer, Supplier
from planning.orders.models import NEVER_PLACED, Packs, PurchaseOrder
from planning.plans.call_models import RecordedCall as RecordedCall
from planning.plans.compressed import BodyField, decompress
from planning.plans.notice_models import MailedNotice as MailedNotice
from planning.plans.recent import Recent
from planning.plans.review_models import Review as Review

# The result for a branch with 300 ingredients takes about 15 MB.
RESULTS_IN_MEMORY = 8
RESULTS = Recent[Result](RESULTS_IN_MEMORY)
"""By digest."""


def _percent(name: str, default: int, help_text: str) -> "models.PositiveSmallIntegerField[int, int]":
    return models.PositiveSmallIntegerField(
        name, default=default, validators=[MaxValueValidator(50)], help_text=help_text
    )


class Policy(AppendOnly):
    """One version of how a branch plans. The newest is in force, and each run keeps the one that it used."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="policies")
    number = models.PositiveIntegerField(editable=False)
    objective = models.CharField(
        max_length=10,
        default="economic",
        choices=[
            ("economic", "Lose the least to waste, fees and running out"),
            ("cash", "Spend the least that covers the forecast, with nothing spare"),
        ],
    )
    days = models.PositiveSmallIntegerField(
        "days to plan", default=14, validators=[MinValueValidator(1), MaxValueValidator(21)]
    )
    budget = money_field(null=True, blank=True, help_text="The most that one plan may ask you to approve.")
    delivery_work = money_field(
        verbose_name="cost of a delivery in work",
        default=Decimal(0),
        blank=True,
        help_text="What your own time is worth for ordering, checking and putting away one delivery, say 20 minutes' "
        "wages. The higher it is, the fewer and larger the deliveries. It is never added to an order or the budget, "
        "and “Spend the least” ignores it.",
    )
    cover_percent = _percent("stock threshold, %", 10, "A smaller move in stock or demand leaves the plan standing.")
    price_percent = _percent("price threshold, %", 2, "A rival offer must be this much cheaper to matter.")
    keep_percent = _percent("saving threshold, %", 2, "A plan is replaced only by one that is this much better.")
    minutes_before_cutoff = models.PositiveSmallIntegerField(
        "minutes before a cut-off",
        default=120,
        validators=[MinValueValidator(5), MaxValueValidator(720)],
        help_text="When the full plan for that cut-off is made.",
    )
    time_limit_s = models.PositiveSmallIntegerField(
        "search time limit, seconds", default=60, validators=[MaxValueValidator(600)]
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "number"], name="policy_number_is_unique")]
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return f"Policy {self.number}"

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(cover=Decimal(self.cover_percent) / 100, price=Decimal(self.price_percent) / 100)


class Pin(models.Model):
    """The ingredient is bought from this supplier only."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="pins")
    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="+")
    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "ingredient"], name="one_pin_an_ingredient")]

    def __str__(self) -> str:
        return f"{self.ingredient} only from {self.supplier}"


class LineEdits(models.QuerySet["LineEdit"]):
    def unplaced(self) -> Self:
        """No order has fulfilled them. One that failed to go, or was taken back, does not count."""
        return self.filter(models.Q(order=None) | models.Q(order__status__in=NEVER_PLACED))


class LineEdit(models.Model):
    """A manager's own line, or own quantity for one, which every later plan keeps. 0 drops the line."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="line_edits")
    offer = models.ForeignKey(Offer, models.PROTECT, related_name="+")
    arrives = models.DateField()
    packs = models.PositiveIntegerField(validators=[MaxValueValidator(10**6)])
    planned_packs = models.PositiveIntegerField(help_text="What the plan had before the edit.")
    order = models.ForeignKey(PurchaseOrder, models.PROTECT, null=True, blank=True, related_name="line_edits")

    objects = LineEdits.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "offer", "arrives"], name="one_edit_a_line")]

    def __str__(self) -> str:
        item, day = self.offer.ingredient, short_day(self.arrives)
        line = f"× {self.offer.pack} {item} from {self.offer.supplier} on {day}"
        if not self.packs and not self.planned_packs:
            return f"No {item} from {self.offer.supplier} on {day}"
        return f"{self.packs} {line}" if self.packs else f"Drop {self.planned_packs} {line}"

    @property
    def placed_in(self) -> PurchaseOrder | None:
        return self.order if self.order and self.order.status not in NEVER_PLACED else None

    @property
    def packs_to_buy(self) -> int | None:
        """The packs that later plans must hold, or None if the edit no longer binds them.

        An edit that cut a line gives 0 once it is sent, so that no plan buys the rest back. That lasts only while the
        order is still expected as it was sent.
        """
        if not (order := self.placed_in):
            return self.packs
        sent = order.lines.filter(ingredient=self.offer.ingredient_id)
        intact = all((line.packs_to_come, line.due) == (line.packs, self.arrives) for line in sent)
        return 0 if intact and self.packs < self.planned_packs else None


class SalesMonth(AppendOnly):
    """A month of a snapshot's sales, stored once however many snapshots hold it."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="sales_months")
    digest = models.CharField(max_length=64)
    sales = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "digest"], name="sales_month_is_unique")]

    def __str__(self) -> str:
        return self.digest


class SnapshotPart(AppendOnly):
    """One long field of a snapshot, such as its offers, stored once however many snapshots hold it."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="snapshot_parts")
    digest = models.CharField(max_length=64)
    compressed = models.BinaryField(help_text="The field's JSON, through zlib.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "digest"], name="snapshot_part_is_unique")]

    def __str__(self) -> str:
        return self.digest


class StoredSnapshot(AppendOnly):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="snapshots")
    revision = models.PositiveBigIntegerField()
    # Text, because PostgreSQL's JSON type reorders keys, and the same snapshot must give the same answer.
    body = BodyField(help_text="The snapshot's JSON, without its sales.")
    sales_digests = models.JSONField()
    compressed = models.BinaryField(null=True, help_text="The JSON of the fields that are not parts, through zlib.")
    parts = models.JSONField(null=True, help_text="Each long field's name, to the digest of its part.")

    def __str__(self) -> str:
        return f"Snapshot at revision {self.revision}"

    def decompressed(self) -> str:
        assert self.compressed
        digests = self.parts or {}
        found = SnapshotPart.objects.filter(branch=self.branch_id, digest__in=digests.values())
        parts = dict(found.values_list("digest", "compressed"))
        long_fields = "".join(f',"{name}":{decompress(parts[digest])}' for name, digest in sorted(digests.items()))
        return f"{decompress(self.compressed).removesuffix('}')}{long_fields}}}"


class StoredResult(AppendOnly):
    """Kept apart from its run, which is read far more often and is a thousandth of the size."""

    digest = models.CharField(max_length=64, unique=True)
    body = BodyField(help_text="The result's JSON.")
    compressed = models.BinaryField(null=True, help_text="The result's JSON, through zlib.")

    def __str__(self) -> str:
        return self.digest

    def decompressed(self) -> str:
        assert self.compressed
        return decompress(self.compressed)


def read_result(digest: str) -> Result:
    return RESULTS.get(digest, lambda: Result.model_validate_json(StoredResult.objects.get(digest=digest).body))


class Execution(models.TextChoices):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    SUPERSEDED = "superseded", "Overtaken by newer facts"
    FAILED = "failed"
    EXPIRED = "expired", "Its worker went silent"


class Assessment(models.Model):
    """One attempt at the waiting changes. Its id is the attempt's token: only a run still `RUNNING` can publish."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="assessments")
    changes = models.ManyToManyField(Change, related_name="assessments")
    revision = models.PositiveBigIntegerField()
    policy = models.ForeignKey(Policy, models.PROTECT, related_name="+")
    snapshot = models.ForeignKey(StoredSnapshot, models.PROTECT, null=True, related_name="+")
    status = models.CharField(max_length=12, choices=Execution, default=Execution.RUNNING)
    # The lease is on the server's clock; the other times are on the branch's.
    lease_until = models.DateTimeField()
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    route = models.CharField(max_length=10, blank=True, choices=choices_of(Route))
    outcome = models.CharField(max_length=30, blank=True, choices=choices_of(Outcome))
    reason = models.CharField(max_length=30, blank=True, choices=choices_of(Reason) + choices_of(Failure))
    stored_result = models.ForeignKey(StoredResult, models.PROTECT, to_field="digest", null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["branch"], condition=models.Q(status="running"), name="one_run_a_branch"),
            models.CheckConstraint(
                condition=models.Q(status="succeeded") ^ models.Q(outcome=""), name="only_success_has_an_outcome"
            ),
        ]
        indexes = [models.Index(fields=["branch", "-id"])]

    def __str__(self) -> str:
        return f"Assessment {self.pk}"

    @property
    def result(self) -> Result | None:
        return read_result(self.stored_result_id) if self.stored_result_id else None


class PlanVersion(AppendOnly):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    assessment = models.OneToOneField(Assessment, models.PROTECT, related_name="version")
    published_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "number"], name="version_number_is_unique")]

    def __str__(self) -> str:
        return f"Version {self.number}"


class PlanDelivery(AppendOnly):
    """One supplier's lines with one arrival date. Approved, it becomes one order."""

    version = models.ForeignKey(PlanVersion, models.PROTECT, related_name="deliveries")
    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="+")
    arrives = models.DateField()
    order_by = models.DateTimeField()
    goods = money_field(help_text="What its lines cost.")
    delivery_fee = money_field()
    emergency_fee = money_field()

    class Meta:
        ordering = ["order_by", "arrives", "id"]
        verbose_name_plural = "plan deliveries"

    def __str__(self) -> str:
        return f"{self.supplier} for {short_day(self.arrives)}"

    @property
    def fees(self) -> Decimal:
        return to_money(self.delivery_fee + self.emergency_fee)

    @property
    def total(self) -> Decimal:
        return to_money(self.goods + self.fees)

    @property
    def order(self) -> PurchaseOrder | None:
        """None until it is approved."""
        return self.approval.order if hasattr(self, "approval") else None


class PlanLine(Packs, AppendOnly):
    delivery = models.ForeignKey(PlanDelivery, models.PROTECT, related_name="lines")

    class Meta(Packs.Meta):
        pass


class Confirmation(AppendOnly):
    """The version was published at this revision, or found to stand at it."""

    version = models.ForeignKey(PlanVersion, models.PROTECT, related_name="confirmations")
    revision = models.PositiveBigIntegerField()
    at = models.DateTimeField()
    basis = models.ForeignKey(
        Assessment, models.PROTECT, related_name="+", help_text="The last run in which the engine worked it out."
    )

    def __str__(self) -> str:
        return f"{self.version} stands at revision {self.revision}"

    @property
    def candidate(self) -> Candidate:
        assert self.basis.result
        assert self.basis.result.candidate
        return self.basis.result.candidate


class Decision(AppendOnly):
    version = models.ForeignKey(PlanVersion, models.PROTECT, related_name="decisions")
    approved = models.BooleanField()
    reason = models.TextField(blank=True)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    revision = models.PositiveBigIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.version} {'approved' if self.approved else 'rejected'} by {self.actor}"


class Approval(AppendOnly):
    """A delivery that a decision covers. A later version with the very same delivery inherits both."""

    delivery = models.OneToOneField(PlanDelivery, models.PROTECT, related_name="approval")
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="approvals")
    order = models.ForeignKey(PurchaseOrder, models.PROTECT, related_name="approvals")

    def __str__(self) -> str:
        return f"{self.delivery}: {self.decision}"
