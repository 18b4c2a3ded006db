"""What the pages that correct an entry share. Each also has the form `parts/take_back.html`."""

from django import forms
from django.contrib import messages
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches.errors import ConflictError
from planning.ledger.corrections import counted_since, require_in_force
from planning.ledger.models import Fact
from restock.web.forms import KeyedForm
from restock.web.request import BranchRequest

LONGEST_REASON = 200


class CorrectionForm(KeyedForm):
    reason = forms.CharField(
        label=gettext_lazy("What was wrong, if you want to say"), required=False, max_length=LONGEST_REASON
    )


def reason_to_take_back(request: BranchRequest) -> str | None:
    """None unless that is the form that was sent."""
    return request.POST.get("why", "")[:LONGEST_REASON].replace("\0", "") if "take_back" in request.POST else None


def is_past_correcting(request: BranchRequest, fact: Fact) -> bool:
    """After a second tap, or someone else's correction. The next page is told why."""
    try:
        require_in_force(fact)
    except ConflictError as error:
        messages.warning(
            request, _("Nothing more was saved. %(error)s") % {"error": error} if request.POST else str(error)
        )
        return True
    return False


def announce(request: BranchRequest, done: str, fact: Fact) -> None:
    messages.success(request, f"{done} {counted_since(fact)}".strip())
