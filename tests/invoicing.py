"""Invoices for kitchen stories. They skip the reading of a page, which has tests of its own."""

import io
import itertools

from PIL import Image

from planning.invoices.models import Draft, Origin, State
from planning.invoices.services.intake import File, add_document
from tests.kitchen import key

_shades = itertools.count()


def photo():
    """A small picture that is like no other."""
    picture, shade = io.BytesIO(), next(_shades)
    Image.new("RGB", (60, 80), (255 - shade % 256, 255 - shade // 256 % 256, 255)).save(picture, "PNG")
    return picture.getvalue()


def draft_of(kitchen, *, name="invoice.png", **fields):
    added = add_document(**kitchen.as_staff, files=[File(name, photo())], origin=Origin.UPLOAD, key=key())
    Draft.objects.filter(pk=added.draft.pk).update(state=State.OPEN, **fields)
    return kitchen.branch.invoice_drafts.get(pk=added.draft.pk)
