from django.db import models

from planning.branches.models import Branch, User
from planning.catalogue.models import Supplier
from planning.invoices.models import Draft


class InvoiceImport(models.Model):
    """One supplier's invoices, taken into the catalogue."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="invoice_imports")
    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="+")
    drafts = models.ManyToManyField(Draft, related_name="imports")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    summary = models.CharField(max_length=200)
    trail = models.JSONField(default=list, help_text="What it changed in the catalogue, as an import of a file has it.")
    undo_json = models.JSONField(default=dict, help_text="What else it changed.")
    undone_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.supplier}: {self.summary}"
