"""A branch's unbooked invoices, in a pile for each supplier."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache

from django.db.models import QuerySet

from planning.branches.models import Branch
from planning.catalogue.models import Supplier
from planning.invoices.models import Draft, State
from planning.invoices.proposing.descriptions import in_usual_case
from planning.invoices.selectors import waiting_drafts
from planning.invoices.senders import name_key, supplier_named


@dataclass(frozen=True)
class Pile:
    branch: Branch
    supplier: Supplier | None
    drafts: list[Draft]
    """The oldest first. One with no date is taken for the oldest."""

    @property
    def name(self) -> str:
        return self.supplier.name if self.supplier else in_usual_case(self.drafts[-1].supplier_name)

    @property
    def usable(self) -> list[Draft]:
        return [draft for draft in self.drafts if not why_unusable(draft)]

    def to_book(self) -> list[Draft]:
        """Those that are likely to be bills still, and not only a record of prices."""
        is_running = self.branch.orders.exists() or self.branch.receipts.exists() or self.branch.invoices.exists()
        return [draft for draft in self.drafts if draft.is_placed or (is_running and not draft.is_old)]


def unused_drafts(branch: Branch) -> QuerySet[Draft]:
    return waiting_drafts(branch).exclude(imports__in=branch.invoice_imports.filter(undone_at=None))


def piles_of(branch: Branch) -> list[Pile]:
    """An invoice whose sender could not be read is a pile by itself."""
    named = cache(supplier_named)
    found: dict[object, list[Draft]] = defaultdict(list)
    drafts = unused_drafts(branch).filter(state=State.OPEN).prefetch_related("lines", "files")
    for draft in sorted(drafts, key=lambda draft: (draft.date or date.min, draft.pk)):
        supplier = draft.supplier or named(draft.supplier_name)
        found[supplier or name_key(draft.supplier_name) or draft].append(draft)
    piles = (Pile(branch, key if isinstance(key, Supplier) else None, drafts) for key, drafts in found.items())
    return sorted(piles, key=lambda pile: pile.name.casefold())


def why_unusable(draft: Draft) -> str:
    if draft.failure:
        return draft.failure
    if draft.is_credit:
        return "A credit note gives no prices."
    if draft.currency and draft.home_total is None:
        return f"It is in {draft.currency}. Open it and say what it cost you."
    return "" if draft.lines.all() else "No lines could be read from it."
