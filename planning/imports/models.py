from decimal import Decimal

from django.db import models

from planning.branches.fields import money_field
from planning.branches.models import Branch, User
from planning.catalogue.models import Dish, Modifier
from planning.imports.reading.kinds import KINDS, WORKBOOK
from planning.imports.reading.limits import LONGEST_ID, LONGEST_NAME
from planning.imports.report import Report


class State(models.TextChoices):
    CHECKING = "checking"
    STOPPED = "stopped", "Needs attention"
    READY = "ready", "Ready to import"
    SAVING = "saving", "Importing"
    APPLYING = "applying", "Importing"
    DONE = "done", "Imported"
    UNDOING = "undoing"
    UNDONE = "undone"


READING = (State.CHECKING, State.SAVING)
# It is committed, and its days are on their way into the ledger or out of it.
APPLYING = (State.APPLYING, State.UNDOING)
WORKING = (*READING, *APPLYING)
WAITING = (State.STOPPED, State.READY)


class Import(models.Model):
    """One file. While it is being worked on, the row is also the job."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="imports")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    kind = models.CharField(max_length=20, choices=[(name, name.capitalize()) for name in (*KINDS, WORKBOOK)])
    filename = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    key = models.CharField("idempotency key", max_length=200)
    at = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    answers_json = models.JSONField(default=dict)
    report_json = models.JSONField(default=dict)
    trail = models.JSONField(default=list, help_text="What it changed, for undoing it.")
    percent = models.PositiveSmallIntegerField(default=0)
    attempt = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["branch", "key"], name="import_key_is_unique")]

    def __str__(self) -> str:
        return self.filename

    @property
    def report(self) -> Report:
        return Report.model_validate(self.report_json)


class Upload(models.Model):
    """A file's bytes, until it is imported. They are in the database so that any worker can reach them."""

    job = models.OneToOneField(Import, models.CASCADE, related_name="upload")
    compressed = models.BinaryField()

    def __str__(self) -> str:
        return str(self.job)


class TillName(models.Model):
    """What a branch's till calls a dish or a modifier. One that is neither matched nor ignored is waiting."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="till_names")
    is_modifier = models.BooleanField()
    key = models.TextField()
    label = models.CharField(max_length=2 * LONGEST_NAME + 3)
    dish = models.ForeignKey(Dish, models.PROTECT, null=True, blank=True, related_name="+")
    modifier = models.ForeignKey(Modifier, models.PROTECT, null=True, blank=True, related_name="+")
    parts = models.JSONField(
        default=list, blank=True, help_text="If it is more than one portion of a dish: each dish's id, and how many."
    )
    is_mix = models.BooleanField(default=False, help_text="Each sale is one of the parts, whose portions are shares.")
    price = money_field(null=True, blank=True, help_text="What one sold at on average, while it waited.")
    ignored = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "is_modifier", "key"], name="till_name_is_unique")]

    def __str__(self) -> str:
        return self.label

    @property
    def is_waiting(self) -> bool:
        return not (self.dish_id or self.modifier_id or self.parts or self.ignored)

    @property
    def portions(self) -> dict[int, Decimal]:
        """What one sale of it is, by dish id."""
        return {self.dish_id: Decimal(1)} if self.dish_id else {pk: Decimal(count) for pk, count in self.parts}


class TillItem(models.Model):
    """A connected till's own id for a dish or a modifier, which outlasts a change of name."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="till_items")
    source = models.CharField(max_length=LONGEST_ID)
    is_modifier = models.BooleanField()
    item_id = models.CharField(max_length=LONGEST_ID)
    name = models.ForeignKey(TillName, models.PROTECT, related_name="items")
    price = money_field(null=True, blank=True, help_text="On the till's menu.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["branch", "source", "is_modifier", "item_id"], name="till_item_is_unique")
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.item_id})"


class TillTicket(models.Model):
    """A connected till's ticket as it is now. One that moves to another day leaves an empty row on the first."""

    # The constraint's index begins with the branch, and a row is added with every ticket.
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="till_tickets", db_index=False)
    source = models.CharField(max_length=LONGEST_ID)
    ticket_id = models.CharField(max_length=LONGEST_ID)
    number = models.CharField(max_length=LONGEST_ID)
    day = models.DateField()
    until = models.DateTimeField(help_text="The latest time that it has had on this day.")
    updated_at = models.DateTimeField(help_text="By the till's clock.")
    lines = models.JSONField(help_text="As in an extract, but without the ticket's number.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["branch", "source", "ticket_id", "day"], name="till_ticket_is_unique")
        ]
        indexes = [models.Index(fields=["branch", "day", "number"], name="till_ticket_number")]

    def __str__(self) -> str:
        return f"Ticket {self.number} of {self.day}"


class Extract(models.Model):
    """What one file says about one business day, or one post to the API about one ticket."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="extracts")
    day = models.DateField()
    source = models.ForeignKey(Import, models.PROTECT, null=True, related_name="extracts")
    key = models.CharField("idempotency key", max_length=200, blank=True)
    digest = models.CharField(max_length=64, blank=True)
    ticket = models.CharField(
        max_length=LONGEST_NAME, blank=True, db_default="", default="", help_text="Empty if it may hold several."
    )
    from_opening = models.BooleanField()
    to_closing = models.BooleanField()
    until = models.DateTimeField()
    replaces = models.BooleanField(default=False, help_text="It stands for all that was sold in the time it covers.")
    replaces_from = models.IntegerField(null=True, help_text="A minute of Unix time. Empty is the start of the day.")
    replaces_until = models.IntegerField(null=True, help_text="The first minute left as it is. Empty is the day's end.")
    # A list of `overlaps.Line`. A row for each would make a year's import ten times slower, and nothing queries them.
    lines = models.JSONField()

    class Meta:
        indexes = [
            models.Index(fields=["branch", "day", "ticket"], name="extract_ticket"),
            models.Index(fields=["branch", "key"]),
        ]

    def __str__(self) -> str:
        return f"{self.day} from {self.source or 'the till'}"

    @property
    def is_posted(self) -> bool:
        """The file of a preview may not be saved, and then has no id."""
        return not (self.source_id or self.source)


class PendingExtract(models.Model):
    """A day of a long file that has not reached the ledger yet. It counts for nothing until it becomes an extract."""

    job = models.ForeignKey(Import, models.CASCADE, related_name="pending")
    day = models.DateField()
    lines = models.PositiveIntegerField()
    packed = models.BinaryField(help_text="The extract, as compressed JSON.")

    def __str__(self) -> str:
        return f"{self.day} from {self.job}"


class Feed(models.TextChoices):
    """Where a day's sales are from. With one feed they are the sum of its tickets, so a ticket needs no others read."""

    NOTHING = "nothing"
    POSTS = "posts", "Posts to the API"
    LIVE = "live", "A connected till"
    OTHER = "other", "Files, or several feeds"


class TillDay(models.Model):
    """A business day's extracts with their overlaps removed, and what the ledger has been told of it."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="till_days")
    day = models.DateField()
    until = models.DateTimeField(null=True, help_text="Empty once the whole day is known.")
    sold = models.JSONField(default=dict, help_text="By an item's name, or “item/modifier”.")
    recorded = models.JSONField(default=dict, help_text="By dish, or “dish/modifier”.")
    fact_ids = models.JSONField(default=list, help_text="Without those that are rung up.")
    feed = models.CharField(max_length=10, choices=Feed, db_default="other", default="other")
    is_read = models.BooleanField(db_default=False, default=False, help_text="A connected till has given all of it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "day"], name="one_till_day_a_day")]

    def __str__(self) -> str:
        return str(self.day)


class Summary(models.Model):
    """What one file says was sold over several days."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="summaries")
    source = models.ForeignKey(Import, models.PROTECT, related_name="summaries")
    first_day = models.DateField()
    last_day = models.DateField()
    sold = models.JSONField(help_text="By an item's name, or “item/modifier”.")

    class Meta:
        verbose_name_plural = "summaries"

    def __str__(self) -> str:
        return f"{self.first_day} to {self.last_day} from {self.source}"
