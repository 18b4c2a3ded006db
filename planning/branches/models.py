from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from datetime import timezone as fixed_offset
from decimal import Decimal
from functools import cache
from typing import Any, Self
from zoneinfo import ZoneInfo, available_timezones

from babel.numbers import is_currency
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from engine.triggers import Trigger
from planning.branches.append_only import AppendOnly
from planning.branches.currency import note_currency
from planning.branches.fields import WeekdaysField, choices_of, percent_field

DAY = timedelta(days=1)
NOON = time(12)


class User(AbstractUser):
    last_branch = models.ForeignKey(
        "Branch", models.PROTECT, null=True, blank=True, related_name="+", help_text="The one that they last chose."
    )
    language = models.CharField(max_length=12, blank=True, default="")

    def __str__(self) -> str:
        return self.get_full_name() or self.username


# Listing them opens some 600 files.
_time_zones = cache(available_timezones)


def validate_time_zone(name: str) -> None:
    if name not in _time_zones():
        raise ValidationError(f"“{name}” is not a time zone. Use a name such as Europe/London.")


def validate_currency(code: str) -> None:
    if not is_currency(code):
        raise ValidationError(_("“%(code)s” is not a currency. Use a three-letter code such as EUR.") % {"code": code})


class Branch(models.Model):
    """One kitchen: the unit of stock, planning and locking. It is also the clock that its services read."""

    name = models.CharField(max_length=100, unique=True)
    address = models.TextField(blank=True, help_text="Printed on orders.")
    email = models.EmailField(blank=True, help_text="Where suppliers' replies go.")
    phone = models.CharField(max_length=40, blank=True)
    time_zone = models.CharField(max_length=60, validators=[validate_time_zone])
    currency = models.CharField(max_length=3, validators=[validate_currency])
    opens_at = models.TimeField(default=time(11))
    closes_at = models.TimeField(default=time(22))
    day_ends_at = models.TimeField(
        "business day ends at", default=time(4), help_text="Sales up to this time belong to the day before."
    )
    closed_weekdays = WeekdaysField("closed every", default=list, blank=True)
    country = models.CharField(max_length=2, blank=True, help_text="For public holidays, such as SG or GB.")
    subdivision = models.CharField(max_length=10, blank=True, help_text="The state or region, such as SCT.")
    reclaims_tax = models.BooleanField(
        "tax on purchases is reclaimed",
        default=True,
        help_text="As with VAT or GST when you are registered. If it is not, the month end counts it as a cost.",
    )
    prices_include_tax = models.BooleanField(
        "menu prices include tax",
        default=False,
        help_text="And so do the till's takings. Plans, margins and reports then take it off.",
    )
    sales_tax_percent = percent_field(
        "tax in menu prices, %", default=Decimal(0), help_text="The usual rate, such as 20. A dish can have its own."
    )
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    is_demo = models.BooleanField(default=False, editable=False)
    # Zero, except where a demo has traded days forward.
    clock_offset = models.DurationField(default=timedelta, editable=False)
    # By the server's clock. `planning.ledger.backfill` says what it is for.
    backfill_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "branches"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any], **options: Any) -> Self:
        branch = super().from_db(db, field_names, values, **options)
        if "currency" in field_names:
            note_currency(branch.currency)
        return branch

    def clean(self) -> None:
        if None not in (self.opens_at, self.closes_at, self.day_ends_at):
            opens, closes = self._local_service(date(2000, 1, 1))
            if closes <= opens:
                raise ValidationError({"day_ends_at": "The business day must end between closing and opening."})
        if self.sales_tax_percent is None:
            self.sales_tax_percent = Decimal(0)
        if self.prices_include_tax and not self.sales_tax_percent:
            raise ValidationError({"sales_tax_percent": "Give the rate of the tax that menu prices include."})
        if self.country:
            import holidays  # slow to load, and needed only here

            subdivisions = holidays.list_supported_countries().get(self.country)
            if subdivisions is None:
                raise ValidationError({"country": f"No public holidays are known for “{self.country}”."})
            if self.subdivision and self.subdivision not in subdivisions:
                raise ValidationError({"subdivision": f"Choose one of: {', '.join(subdivisions) or 'none'}."})

    @property
    def is_backfilling(self) -> bool:
        return self.backfill_until is not None and self.backfill_until > timezone.now()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def now(self) -> datetime:
        """At a fixed offset. Within one zone Python adds and compares by the wall clock, which repeats an hour."""
        now = (timezone.now() + self.clock_offset).astimezone(self.zone)
        return now.astimezone(fixed_offset(now.utcoffset() or timedelta()))

    def local(self, moment: datetime) -> datetime:
        """The wall-clock time without a zone, as the engine takes it."""
        return moment.astimezone(self.zone).replace(tzinfo=None)

    def moment(self, local: datetime) -> datetime:
        """One that has an offset of its own stays the same moment."""
        return local.astimezone(self.zone) if local.tzinfo else local.replace(tzinfo=self.zone)

    def business_day(self, moment: datetime) -> date:
        local = self.local(moment)
        return local.date() + (local - self._local_start(local.date())) // DAY * DAY

    def today(self) -> date:
        return self.business_day(self.now())

    def calendar_day(self) -> date:
        """What a use-by date is held against: it ends at midnight, whenever the business day does."""
        return self.now().date()

    def service(self, day: date) -> tuple[datetime, datetime]:
        """When the business day's service opens and closes."""
        opens, closes = self._local_service(day)
        return self.moment(opens), self.moment(closes)

    def day_end(self, day: date) -> datetime:
        return self.moment(self._local_start(day + DAY))

    def _local_start(self, day: date) -> datetime:
        """A day that ends in the morning ends on the next date; one that ends in the evening, on its own."""
        return datetime.combine(day if self.day_ends_at < NOON else day - DAY, self.day_ends_at)

    def _local_service(self, day: date) -> tuple[datetime, datetime]:
        start = self._local_start(day)
        opens, closes = (datetime.combine(start.date(), at) for at in (self.opens_at, self.closes_at))
        return opens if opens >= start else opens + DAY, closes if closes > start else closes + DAY


class Role(models.TextChoices):
    AUDITOR = "auditor", pgettext_lazy("role", "Auditor")
    STAFF = "staff", pgettext_lazy("role", "Staff")
    MANAGER = "manager", pgettext_lazy("role", "Manager")
    OWNER = "owner", pgettext_lazy("role", "Owner")


class Membership(models.Model):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "user"], name="one_role_a_branch")]
        verbose_name, verbose_name_plural = "person", "people"

    def __str__(self) -> str:
        return f"{self.user}, {self.role} at {self.branch}"


class AuditEntry(AppendOnly):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="audit_entries")
    at = models.DateTimeField()
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", help_text="Empty for ReStock itself.")
    action = models.CharField(max_length=60)
    summary = models.TextField()
    detail = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    revision = models.PositiveBigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["branch", "-id"])]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return self.summary


class Change(models.Model):
    """One entry in the queue: something that the plan has to be checked against."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="changes")
    revision = models.PositiveBigIntegerField()
    trigger = models.CharField(max_length=30, choices=choices_of(Trigger))
    summary = models.TextField()
    ingredient_ids = models.JSONField(default=list, help_text="Those that a sent order fell short of.")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField()
    assessed = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["branch"], condition=models.Q(assessed=False), name="changes_waiting")]

    def __str__(self) -> str:
        return self.summary


class Purpose(models.TextChoices):
    AGENT = "agent", "An AI agent: reads and proposes"
    TILL = "till", "A till: reads and posts sales"
    SCRIPT = "script", "A script: only reads"


class Token(models.Model):
    """Lets a program act for its user, at some branches. It can never do more than the user still can."""

    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=100)
    purpose = models.CharField(max_length=10, choices=Purpose)
    branches = models.ManyToManyField(Branch, related_name="tokens")
    # The secret is shown once and never stored. It is random enough that a plain hash of it is safe.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
