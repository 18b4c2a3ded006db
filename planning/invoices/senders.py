"""Which supplier a printed name means."""

import re
from itertools import accumulate

from django.db.models import Q

from planning.catalogue.models import Supplier
from planning.invoices.models import Draft, State

COMPANY_WORDS = "the and co company ltd limited llc llp inc corp plc pte pty sdn bhd gmbh ag kg bv nv sa sas sarl srl"


def supplier_named(printed: str) -> Supplier | None:
    """The only one whose name it is or begins with, or else the only one that invoices in that name were saved to."""
    if not (words := _words(printed)):
        return None
    names = {supplier: own for supplier in Supplier.objects.all() if (own := name_key(supplier.name))}
    is_settled = Q(state=State.BOOKED) | Q(imports__isnull=False, imports__undone_at=None)
    booked = Draft.objects.filter(is_settled, supplier_name=printed).values("supplier")
    found = [supplier for supplier, own in names.items() if own == name_key(printed)]
    found = found or [supplier for supplier, own in names.items() if own in accumulate(words)]
    found = found or list(Supplier.objects.filter(pk__in=booked))
    return found[0] if len(found) == 1 else None


def name_key(name: str) -> str:
    """Without spaces, since OCR drops some and adds others."""
    return "".join(_words(name))


def _words(name: str) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"['’.]", "", name.casefold()))
    return [word for word in words if word not in COMPANY_WORDS.split()]
