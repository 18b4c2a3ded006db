"""What the prep pages say after an entry."""

from django.utils.translation import gettext as _

from planning.branches.local import recorded_amount, short_day
from planning.branches.models import Branch
from planning.ledger.journal import Item
from planning.prep.made import MadeBatch


def recorded(branch: Branch, batch: MadeBatch) -> str:
    if batch.day < branch.today():
        return _("Recorded for %(day)s: %(amount)s %(prep)s.") % (_terms(batch) | {"day": short_day(batch.day)})
    if batch.ready_on:
        terms = _terms(batch) | {"day": short_day(batch.ready_on)}
        return _("Started: %(amount)s %(prep)s, ready on %(day)s.") % terms
    return _("In stock: %(amount)s %(prep)s.") % _terms(batch)


def already_recorded(branch: Branch, batch: MadeBatch) -> str:
    terms = _terms(batch) | {"cook": batch.cook, "time": f"{branch.local(batch.at):%H:%M}"}
    return _("%(cook)s already recorded %(amount)s %(prep)s at %(time)s.") % terms


def counted(item: Item) -> str:
    terms = {"amount": recorded_amount(item.quantity, item.ingredient.unit), "prep": item.ingredient}
    return _("Counted: %(amount)s %(prep)s.") % terms


def _terms(batch: MadeBatch) -> dict[str, object]:
    return {"amount": recorded_amount(batch.quantity, batch.prep.unit), "prep": batch.prep}
