"""Taking back a row that is appended like a fact, and is none."""

from django.db import models
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.append_only import AppendOnly
from planning.branches.models import User


class Reversal(local.ForTheReader, AppendOnly):
    """The row that it names stays on record, and stops counting."""

    reason = models.TextField(blank=True)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        words = _("Taken back by %(person)s") % {"person": self.actor}
        return f"{words}: {self.reason}" if self.reason else words
