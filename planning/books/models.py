from functools import cached_property

from django.core.validators import MaxValueValidator
from django.db import models

from planning.books.figures import Figures
from planning.books.months import Month
from planning.branches.append_only import AppendOnly
from planning.branches.fields import money_field
from planning.branches.models import Branch, User
from planning.branches.reversals import Reversal
from planning.invoices.models import Invoice


class Closing(AppendOnly):
    """Those in force at a branch are for an unbroken run of months."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="closings")
    first_day = models.DateField()
    figures_json = models.JSONField(editable=False)
    left_open = models.JSONField(default=list, editable=False, help_text="The warnings that it was closed in spite of.")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Closing of {self.month}"

    @property
    def month(self) -> Month:
        return Month(self.first_day)

    @cached_property
    def figures(self) -> Figures:
        return Figures.model_validate(self.figures_json)


class Reopening(Reversal):
    closing = models.OneToOneField(Closing, models.PROTECT, related_name="reversal")


class StatedSales(AppendOnly):
    """A month's net sales by the till's own report. The latest for a month holds."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="stated_sales")
    first_day = models.DateField()
    net = money_field(null=True, blank=True, help_text="Empty goes back to the sales that ReStock holds.")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "stated sales"

    def __str__(self) -> str:
        return f"Net sales of {Month(self.first_day)}"


class Package(models.TextChoices):
    XERO = "xero", "Xero"
    QUICKBOOKS = "quickbooks", "QuickBooks Online"


class DateOrder(models.TextChoices):
    DAY_FIRST = "day", "Day first: 31/12/2027"
    MONTH_FIRST = "month", "Month first: 12/31/2027"


class Accounts(models.Model):
    """What things are called in a branch's accounts package."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="accounts")
    package = models.CharField(max_length=12, choices=Package)
    date_order = models.CharField(max_length=5, choices=DateOrder)
    codes = models.JSONField(default=dict, blank=True, help_text="The account, by heading.")
    tax_names = models.JSONField(default=dict, blank=True, help_text="By `exports.bills.tax_key`.")
    supplier_names = models.JSONField(default=dict, blank=True, help_text="By id, where it differs from ReStock's.")
    days_to_pay = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(365)])
    first_day = models.DateField(null=True, blank=True, help_text="Bills dated earlier are never exported.")
    tracking = models.CharField(max_length=100, blank=True, help_text="Xero's tracking category for branches.")
    location = models.CharField(max_length=100, blank=True, help_text="This branch's option or location.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "package"], name="one_set_of_accounts_a_package")]
        verbose_name = verbose_name_plural = "accounts"

    def __str__(self) -> str:
        return f"{self.get_package_display()} at {self.branch}"


class Export(AppendOnly):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="exports")
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=200, editable=False)
    package = models.CharField(max_length=12, choices=Package)
    until = models.DateField(help_text="It holds bills dated up to this day.")
    files_json = models.JSONField(editable=False, help_text="Each as it was made, so that it can be downloaded again.")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["branch", "number"], name="export_number_is_unique"),
            models.UniqueConstraint(fields=["branch", "key"], name="export_key_is_unique"),
        ]

    def __str__(self) -> str:
        return f"Export {self.number} to {self.get_package_display()}"


class ExportedBill(AppendOnly):
    export = models.ForeignKey(Export, models.PROTECT, related_name="bills")
    invoice = models.ForeignKey(Invoice, models.PROTECT, related_name="exported")
    is_void = models.BooleanField(default=False, help_text="The export told the bookkeeper that it was taken back.")
    as_sent = models.JSONField(help_text="Its supplier, number, date and total, as the package was given them.")

    def __str__(self) -> str:
        return f"{self.invoice} in {self.export}"


class ExportReversal(Reversal):
    export = models.OneToOneField(Export, models.PROTECT, related_name="reversal")
