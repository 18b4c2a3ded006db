from django.db import models

from planning.branches.models import Branch, User
from planning.tills.interface import Location, Vendor
from planning.tills.vendors import VENDORS


class Account(models.Model):
    """A key that has passed its test. It is deleted once no branch uses it."""

    vendor = models.CharField(max_length=20)
    owner = models.ForeignKey(
        User, models.PROTECT, related_name="+", help_text="Who pasted it. Sales are in their name."
    )
    encrypted_key = models.TextField(editable=False)
    encrypted_kept = models.TextField(editable=False)
    locations_json = models.JSONField(default=list)
    added_at = models.DateTimeField(help_text="On the server's clock.")

    def __str__(self) -> str:
        return f"{VENDORS[self.vendor].label} key"

    @property
    def locations(self) -> list[Location]:
        return [Location(**each) for each in self.locations_json]


class Problem(models.TextChoices):
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    OWNER_LEFT = "owner_left"
    FAILING = "failing"


class Connection(models.Model):
    """One location of a till, read into one branch."""

    branch = models.OneToOneField(Branch, models.PROTECT, related_name="+")
    account = models.ForeignKey(
        Account, models.PROTECT, null=True, related_name="connections", help_text="Empty once its owner has left."
    )
    vendor = models.CharField(max_length=20)
    location = models.CharField(max_length=100)
    location_name = models.CharField(max_length=200)
    connected_at = models.DateTimeField()
    first_day = models.DateField(help_text="Sales before it are not read.")

    # The position, on the branch's clock. Every ticket that was last changed between the first two has been saved.
    read_from = models.DateTimeField()
    read_until = models.DateTimeField()
    reread_at = models.DateTimeField(help_text="When the last days were last read again, for late tickets.")
    menu_read_at = models.DateTimeField(null=True)
    menu_version = models.CharField(max_length=100, blank=True)
    reading_json = models.JSONField(null=True, help_text="The reading that is under way, with its next page.")
    closed_from = models.DateField(null=True)
    closed_until = models.DateField(null=True)
    last_sale_at = models.DateTimeField(null=True)
    orders_ahead_json = models.JSONField(
        default=dict, help_text="By id, each order for later: when it is for, and when it was last changed."
    )

    problem = models.CharField(max_length=20, choices=Problem, blank=True)
    cause = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    # The attempt is the lease's token. Both times are on the server's clock.
    due_at = models.DateTimeField()
    attempt = models.PositiveBigIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vendor", "location"], name="one_branch_a_till_location")]

    def __str__(self) -> str:
        return f"{self.till.label} ({self.location_name})"

    @property
    def till(self) -> Vendor:
        return VENDORS[self.vendor]

    @property
    def source(self) -> str:
        """It outlasts a disconnection, so reading the same location again doubles nothing."""
        return f"{self.vendor}:{self.location}"

    @property
    def has_history(self) -> bool:
        return self.branch.business_day(self.read_from) < self.first_day


class PastLocation(models.Model):
    """A location that a branch no longer reads. Its sales count until they are taken back, and then it is deleted."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="+")
    source = models.CharField(max_length=200, help_text="As on its tickets.")
    label = models.CharField(max_length=250)
    taken_back_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="While a worker voids its sales in their name."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "source"], name="past_location_is_unique")]

    def __str__(self) -> str:
        return self.label
