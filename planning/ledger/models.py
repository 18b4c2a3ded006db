from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from planning.branches import local
from planning.branches.append_only import AppendOnly
from planning.branches.fields import LARGEST, money_field, quantity_field
from planning.branches.models import Branch, User
from planning.branches.wording import plain, short_day
from planning.catalogue.models import Dish, Ingredient, Modifier
from planning.ledger.fact_kinds import FactKind as FactKind
from planning.ledger.fact_kinds import LotState, kind_choices
from planning.ledger.notes import shown_note

Kind = FactKind  # its name in release 0.1.0


class FactQuerySet(models.QuerySet["Fact"]):
    def in_force(self) -> "FactQuerySet":
        """Those that nobody has taken back."""
        return self.filter(retraction=None)

    standing = in_force  # its name in release 0.1.0


class Fact(local.ForTheReader, AppendOnly):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="facts")
    kind = models.CharField(max_length=20, choices=kind_choices)
    happened_at = models.DateTimeField()
    day = models.DateField("business day")
    recorded_at = models.DateTimeField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    key = models.CharField("idempotency key", max_length=200)
    # Tells a repeated request from another one that reuses its key.
    digest = models.CharField(max_length=64, editable=False)
    revision = models.PositiveBigIntegerField()
    note = models.TextField(blank=True)
    retracts = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="retraction")
    corrects = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="correction")
    rung_up = models.BooleanField(
        db_default=False, default=False, editable=False, help_text="Sales so far, as a till's ticket left them."
    )

    objects = FactQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "key"], name="fact_key_is_unique")]
        indexes = [
            models.Index(fields=["branch", "kind", "day"]),
            models.Index(fields=["branch", "day"]),
            # A till adds a fact with each ticket, and reading a year of trade must not walk through those.
            models.Index(fields=["branch", "kind", "day"], condition=models.Q(rung_up=False), name="facts_not_rung_up"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}, {local.short_day(self.day)}"

    @property
    def shown_note(self) -> str:
        return shown_note(self.note)

    @property
    def is_retracted(self) -> bool:
        return hasattr(self, "retraction")

    @property
    def entered_by(self) -> User:
        """Who received, sent or returned the goods. A correction's author only put the figures right."""
        fact = self
        while fact.corrects:
            fact = fact.corrects
        return fact.author


class StockLine(local.ForTheReader, AppendOnly):
    fact = models.ForeignKey(Fact, models.PROTECT, related_name="stock_lines")
    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="stock_lines")
    quantity = quantity_field(least=Decimal(-LARGEST), help_text="Negative in a correction, and for what a batch took.")
    use_by = models.DateField(null=True, blank=True)
    date_estimated = models.BooleanField(default=False)
    cost = money_field(null=True, blank=True, help_text="Of the whole line, where it is known.")
    ready_on = models.DateField(null=True, blank=True, help_text="Until this day it is still cooking or thawing.")
    state = models.CharField(max_length=10, choices=LotState, default=LotState.FRESH, db_default=LotState.FRESH)
    days_left = models.PositiveIntegerField(null=True, blank=True, help_text="Of its life, when it was frozen.")
    was_use_by = models.DateField(null=True, blank=True, help_text="Its date before it was frozen or thawed.")

    def __str__(self) -> str:
        return f"{local.recorded_amount(self.quantity, self.ingredient.unit)} {self.ingredient!s}"


class DishLine(local.ForTheReader, AppendOnly):
    fact = models.ForeignKey(Fact, models.PROTECT, related_name="dish_lines")
    dish = models.ForeignKey(Dish, models.PROTECT, related_name="dish_lines")
    portions = quantity_field(help_text="Zero where the fact only names the dish.")

    def __str__(self) -> str:
        return f"{local.figure(self.portions)} × {self.dish!s}" if self.portions else str(self.dish)


class ModifierLine(AppendOnly):
    """How many times a modifier was asked for on a dish."""

    fact = models.ForeignKey(Fact, models.PROTECT, related_name="modifier_lines")
    dish = models.ForeignKey(Dish, models.PROTECT, related_name="modifier_lines")
    modifier = models.ForeignKey(Modifier, models.PROTECT, related_name="modifier_lines")
    portions = quantity_field()

    def __str__(self) -> str:
        return f"{plain(self.portions)} × {self.dish} with {self.modifier}"


class Occasion(AppendOnly):
    """The terms of a promotion, an event or a booking. It starts on its fact's business day."""

    fact = models.OneToOneField(Fact, models.PROTECT, related_name="occasion")
    name = models.CharField(max_length=150)
    last_day = models.DateField()
    uplift_percent = models.IntegerField(default=0, validators=[MinValueValidator(-100), MaxValueValidator(1000)])
    replaces_trade = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Measure(models.TextChoices):
    TAKINGS = "takings"
    COVERS = "covers"


class DayTotal(AppendOnly):
    """The one figure that its fact's portions were estimated from."""

    fact = models.OneToOneField(Fact, models.PROTECT, related_name="day_total")
    measure = models.CharField(max_length=10, choices=Measure)
    figure = money_field(help_text="The takings, or the number of covers.")
    rate = quantity_field(
        least=Decimal("0.01"), help_text="The share of takings that is for the menu, or the dishes that a cover orders."
    )

    def __str__(self) -> str:
        return f"{self.get_measure_display()}: {plain(self.figure)}"


class SalesSettings(models.Model):
    branch = models.OneToOneField(Branch, models.PROTECT, related_name="+")
    weekly_pattern = models.JSONField(default=dict, help_text="By open weekday, a usual figure such as its covers.")
    estimates_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="The owner who has missing days estimated unasked."
    )

    def __str__(self) -> str:
        return f"Sales settings of {self.branch}"

    @classmethod
    def of(cls, branch: Branch) -> "SalesSettings":
        return cls.objects.filter(branch=branch).first() or cls(branch=branch)


class TransferQuerySet(models.QuerySet["Transfer"]):
    def in_force(self) -> "TransferQuerySet":
        return self.filter(sent__retraction=None)

    def on_the_way(self) -> "TransferQuerySet":
        return self.in_force().exclude(pk__in=TransferArrival.objects.in_force().values("transfer"))


class Transfer(AppendOnly):
    """Stock on its way between two branches. Neither can use it until it is received."""

    sent = models.OneToOneField(Fact, models.PROTECT, related_name="transfer")
    destination = models.ForeignKey(Branch, models.PROTECT, related_name="incoming_transfers")

    objects = TransferQuerySet.as_manager()

    def __str__(self) -> str:
        return f"From {self.sent.branch} to {self.destination}, {short_day(self.sent.day)}"

    @property
    def arrival(self) -> "TransferArrival | None":
        return next((row for row in self.arrivals.all() if not row.received.is_retracted), None)


class ArrivalQuerySet(models.QuerySet["TransferArrival"]):
    def in_force(self) -> "ArrivalQuerySet":
        return self.filter(received__retraction=None)


class TransferArrival(AppendOnly):
    """A transfer has at most one that is in force."""

    transfer = models.ForeignKey(Transfer, models.PROTECT, related_name="arrivals")
    received = models.OneToOneField(Fact, models.PROTECT, related_name="transfer_arrival")
    loss = money_field(help_text="The cost of what was sent and did not arrive.")

    objects = ArrivalQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.transfer}: received"


class SaleTimes(models.Model):
    """When the till rang up a day's sales. It follows the till's lines, and how many were sold stays with the facts."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="sale_times")
    day = models.DateField()
    minutes = models.JSONField(help_text="By dish, pairs of a minute of Unix time and the portions sold in it.")
    revision = models.PositiveBigIntegerField(help_text="The branch's, when they last changed.")
    quarter = models.IntegerField(
        db_default=0,
        default=0,
        help_text="0 is the whole day. Any other is a quarter hour of Unix time, with what tickets have changed since.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "day", "quarter"], name="one_set_of_times_a_quarter")]

    def __str__(self) -> str:
        return f"Times of sales on {short_day(self.day)}"


class RunningTotals(models.Model):
    """What a day's rung-up facts come to, so that they are not read one by one. It is derived, and no fact."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="running_totals")
    day = models.DateField()
    at = models.DateTimeField(help_text="Of the latest.")
    figures = models.JSONField(default=dict, help_text="By dish, or “dish/modifier”.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "day"], name="one_set_of_running_totals_a_day")]
        verbose_name_plural = "running totals"

    def __str__(self) -> str:
        return f"Running totals of {short_day(self.day)}"


class Checkpoint(models.Model):
    """Every ingredient's books as a business day began. It only saves replaying: deleting it loses nothing."""

    branch = models.ForeignKey(Branch, models.CASCADE, related_name="checkpoints")
    day = models.DateField()
    last_fact_id = models.PositiveBigIntegerField()
    terms = models.CharField(max_length=64, help_text="A digest of all besides the facts that the replay read.")
    position = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "day"], name="one_checkpoint_a_day")]

    def __str__(self) -> str:
        return f"Checkpoint of {short_day(self.day)}"


class SalesRate(models.Model):
    """How a dish sells at a branch, where only totals for weeks or months are known. It is derived, and no fact."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="sales_rates")
    dish = models.ForeignKey(Dish, models.PROTECT, related_name="+")
    portions = quantity_field(help_text="On an open day.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "dish"], name="one_sales_rate_a_dish")]

    def __str__(self) -> str:
        return f"{self.dish}: {self.portions} a day"
