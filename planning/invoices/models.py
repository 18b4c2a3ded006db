"""A document is read into a draft, which anyone who receives may correct. A manager books it as an invoice."""

from decimal import Decimal
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches import local
from planning.branches.append_only import AppendOnly
from planning.branches.currency import MOST_PLACES
from planning.branches.fields import LARGEST, LARGEST_MONEY, MoneyField, money_field, percent_field, quantity_field
from planning.branches.models import Branch, User
from planning.branches.reversals import Reversal
from planning.catalogue.models import Ingredient, Offer, Supplier
from planning.orders.models import PurchaseOrder, Receipt, ReceiptLine, Settlement

DOCUMENTS = "documents"
# A draft whose key begins with this was added for its items and prices, and was probably paid long ago.
OLD = "old:"


def _within(most: int) -> list[Any]:
    return [MinValueValidator(-most), MaxValueValidator(most)]


def _booked_amount() -> "models.DecimalField[Any, Decimal]":
    """In the branch's currency. It is negative on a credit note, and for a discount."""
    field: Any = MoneyField(max_digits=15, decimal_places=MOST_PLACES, validators=_within(LARGEST_MONEY))
    return field  # type: ignore[no-any-return]


def _printed_amount() -> "models.DecimalField[Any, Decimal | None]":
    """In the document's currency, which may have more places than the branch's."""
    limits = _within(LARGEST_MONEY)
    return models.DecimalField(max_digits=15, decimal_places=MOST_PLACES, validators=limits, null=True, blank=True)


class Document(models.Model):
    """A file as it was given. Its bytes are at `path`: `documents/<digest[:2]>/<digest>` in the data directory.

    `digest` is their SHA-256. A file is whole before its row exists, and is never changed or deleted, so a backup can
    copy the files that its rows name without a lock. Branches that hold the same bytes share one file. The web server
    and every worker need the same data directory. `storage.py` reads and writes the files.
    """

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="documents")
    digest = models.CharField(max_length=64)
    media_type = models.CharField(max_length=40)
    size = models.PositiveIntegerField(help_text="In bytes.")
    pages = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "digest"], name="document_is_stored_once")]

    def __str__(self) -> str:
        return self.digest[:12]

    @property
    def path(self) -> Path:
        return self.path_of(self.digest)

    @staticmethod
    def path_of(digest: str) -> Path:
        return Path(settings.DATA_DIR) / DOCUMENTS / digest[:2] / digest


class Origin(models.TextChoices):
    CAMERA = "camera", gettext_lazy("Photographed")
    UPLOAD = "upload", gettext_lazy("Uploaded")
    MAIL = "mail", gettext_lazy("E-mailed")
    TYPED = "typed", gettext_lazy("Typed in")


class State(models.TextChoices):
    READING = "reading", "Being read"
    OPEN = "open", "To check"
    BOOKED = "booked"
    DISCARDED = "discarded"


class Kind(models.TextChoices):
    GOODS = "goods", "Stock"
    OTHER = "other", "Not stock"
    FEE = "fee"
    DISCOUNT = "discount"


class Draft(local.ForTheReader, models.Model):
    """An invoice or a credit note as it was read or typed. It counts for nothing until it is booked.

    Figures are as printed, in its own currency, except that what a credit note gives back is positive.
    """

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="invoice_drafts")
    key = models.CharField(max_length=200, editable=False)
    origin = models.CharField(max_length=10, choices=Origin)
    note = models.TextField(blank=True, help_text="Where it came from, such as a mail's sender and subject.")
    added_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    added_at = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State)
    attempt = models.PositiveIntegerField(default=0, editable=False)
    lease_until = models.DateTimeField(null=True, blank=True, editable=False)
    # It moves on whenever the figures may have, so that a form or a worker can tell what it began with.
    edition = models.PositiveIntegerField(default=0, editable=False)
    is_edited = models.BooleanField(default=False, editable=False, help_text="A person has changed its figures.")
    reading_json = models.JSONField(null=True, blank=True, editable=False, help_text="The `Reading`, unedited.")
    failure = models.TextField(blank=True, help_text="Why it could not be read.")

    supplier = models.ForeignKey(Supplier, models.PROTECT, null=True, blank=True, related_name="+")
    supplier_name = models.CharField(max_length=150, blank=True, help_text="As printed.")
    is_credit = models.BooleanField(default=False)
    number = models.CharField(max_length=60, blank=True)
    invoice_key = models.CharField(max_length=60, blank=True, editable=False)
    date = models.DateField(null=True, blank=True)
    due = models.DateField(null=True, blank=True)
    currency = models.CharField(max_length=3, blank=True, help_text="Empty is the branch's.")
    home_total = money_field(null=True, blank=True, help_text="What a total in another currency cost in the branch's.")
    lines_include_tax = models.BooleanField(default=False)
    taxes_json = models.JSONField(default=list, blank=True, help_text="A list of the reader's `Tax`.")
    total = _printed_amount()
    references = models.JSONField(default=list, blank=True)
    doubts = models.JSONField(default=list, blank=True)

    # What it is for. Until a person has said, that is worked out each time it is shown.
    is_placed = models.BooleanField(default=False)
    order = models.ForeignKey(PurchaseOrder, models.PROTECT, null=True, blank=True, related_name="+")
    receipts = models.ManyToManyField(Receipt, blank=True, related_name="+")
    answers = models.JSONField(default=dict, blank=True, help_text="What people have said about its differences.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["branch", "key"], name="invoice_draft_key_is_unique")]
        indexes = [models.Index(fields=["branch", "state"])]

    def __str__(self) -> str:
        sender = self.supplier or self.supplier_name
        return _("%(title)s from %(supplier)s") % {"title": self.title, "supplier": sender} if sender else self.title

    @property
    def title(self) -> str:
        return _title(self.is_credit, self.number)

    @property
    def is_old(self) -> bool:
        return self.key.startswith(OLD)


class DraftFile(models.Model):
    """Several photos are one invoice's pages, in the order of their ids."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="files")
    document = models.ForeignKey(Document, models.PROTECT, related_name="uses")
    name = models.CharField(max_length=150, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["draft", "document"], name="file_is_in_a_draft_once")]

    def __str__(self) -> str:
        return self.name


class Meaning(models.Model):
    """What a supplier's line is in this kitchen. It holds no figure in the item's unit, which may yet change."""

    code = models.CharField(max_length=60, blank=True)
    description = models.CharField(max_length=300)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.GOODS)
    ingredient = models.ForeignKey(Ingredient, models.PROTECT, null=True, blank=True, related_name="+")
    offer = models.ForeignKey(Offer, models.PROTECT, null=True, blank=True, related_name="+")
    one_is = models.CharField(max_length=60, blank=True, help_text="What a quantity of 1 holds, such as 2.5 kg.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.description


class DraftLine(Meaning):
    """It has an ingredient only if a person chose one. Otherwise it is matched each time that it is shown."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="lines")
    is_chosen = models.BooleanField(default=False, help_text="A person has said what it is.")
    is_on_the_whole = models.BooleanField(default=False, help_text="Otherwise a discount is on the line above it.")
    quantity = quantity_field(null=True, blank=True, least=Decimal(-LARGEST))
    unit = models.CharField(max_length=30, blank=True)
    pack = models.CharField(max_length=60, blank=True)
    packs = quantity_field(null=True, blank=True, least=Decimal(-LARGEST))
    unit_price = quantity_field(null=True, blank=True, least=Decimal(-LARGEST))
    amount = models.DecimalField(max_digits=15, decimal_places=MOST_PLACES, validators=_within(LARGEST_MONEY))
    tax_rate = percent_field("tax, %", null=True)
    doubts = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["id"]


class Wording(Meaning):
    """Learned from each booked line, so that the supplier's next invoice needs no matching. Branches share it."""

    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="+")
    key = models.CharField(max_length=400, editable=False)

    class Meta:
        ordering = ["description", "id"]
        constraints = [models.UniqueConstraint(fields=["supplier", "key"], name="wording_is_unique")]


class InvoiceQuerySet(models.QuerySet["Invoice"]):
    def in_force(self) -> "InvoiceQuerySet":
        return self.filter(reversal=None)


class Invoice(local.ForTheReader, AppendOnly):
    """A booked invoice or credit note, as the supplier billed it. What is claimed back is in `orders.Credit`."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="invoices")
    draft = models.ForeignKey(Draft, models.PROTECT, related_name="invoices")
    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="+")
    is_credit = models.BooleanField(default=False)
    number = models.CharField(max_length=60, blank=True)
    invoice_key = models.CharField(max_length=60, blank=True, editable=False)
    date = models.DateField()
    due = models.DateField(null=True, blank=True)
    net = _booked_amount()
    tax = _booked_amount()
    currency = models.CharField(max_length=3, blank=True, help_text="Only if it was billed in another currency.")
    foreign_total = _printed_amount()
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    booked_at = models.DateTimeField()
    undo_json = models.JSONField(
        default=dict, blank=True, editable=False, encoder=DjangoJSONEncoder, help_text="What booking it changed."
    )

    objects = InvoiceQuerySet.as_manager()

    class Meta:
        ordering = ["date", "id"]
        indexes = [models.Index(fields=["branch", "date"])]

    def __str__(self) -> str:
        return _("%(title)s from %(supplier)s") % {"title": self.title, "supplier": self.supplier}

    @property
    def title(self) -> str:
        return _title(self.is_credit, self.number)

    @property
    def total(self) -> Decimal:
        return Decimal(self.net + self.tax)


class InvoiceLine(AppendOnly):
    """The lines add up to the invoice's net and tax exactly. What covers two deliveries has a line for each."""

    invoice = models.ForeignKey(Invoice, models.PROTECT, related_name="lines")
    kind = models.CharField(max_length=10, choices=Kind)
    description = models.CharField(max_length=300)
    ingredient = models.ForeignKey(Ingredient, models.PROTECT, null=True, blank=True, related_name="+")
    net = _booked_amount()
    tax = _booked_amount()
    tax_rate = percent_field("tax, %", null=True)
    # The delivery that it bills, or that a credit note's claim is on. A fee has a delivery and no line of it.
    receipt = models.ForeignKey(Receipt, models.PROTECT, null=True, blank=True, related_name="invoice_lines")
    receipt_line = models.ForeignKey(ReceiptLine, models.PROTECT, null=True, blank=True, related_name="invoice_lines")
    settlement = models.ForeignKey(Settlement, models.PROTECT, null=True, blank=True, related_name="invoice_lines")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.description


class InvoiceReversal(Reversal):
    invoice = models.OneToOneField(Invoice, models.PROTECT, related_name="reversal")


def _title(is_credit: bool, number: str) -> str:
    return ((_("Credit note %(number)s") if is_credit else _("Invoice %(number)s")) % {"number": number}).strip()
