"""Telling a repeated request from another one that reuses its idempotency key. Every keyed write goes through here."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from typing import TypeVar

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from planning.branches.errors import ConflictError, RefusedError

LONGEST_KEY = 200

Row = TypeVar("Row", bound=Model)


def find_repeat(
    rows: QuerySet[Row], key: str, same: Callable[[Row], bool], *, column: str = "key", prefix: str = ""
) -> Row | None:
    """The row that an earlier request saved under `prefix + key`, or None if the key is new.

    `same` says whether that row is what this request asks for, and `ConflictError` is raised if it is not. Call it
    under the branch's lock, and before any check that the first request has itself made fail.
    """
    check_key(key)
    if earlier := rows.filter(**{column: prefix + key}).first():
        require_same(earlier, same(earlier))
    return earlier


def check_key(key: str) -> None:
    if not 0 < len(key) <= LONGEST_KEY or not key.isprintable():
        raise RefusedError(f"An idempotency key has 1 to {LONGEST_KEY} printable characters.")


def require_same(earlier: Model, is_same: bool) -> None:
    if not is_same:
        raise ConflictError(
            _("This was already saved with other figures (%(entry)s). Nothing more was saved. Start a new entry.")
            % {"entry": earlier}
        )


def has_values(**values: object) -> Callable[[Model], bool]:
    """A `same` for a row that stores the request's figures as they were given."""
    return lambda row: all(getattr(row, name) == value for name, value in values.items())


def request_digest(*terms: object) -> str:
    """For figures that are not stored as they were given. A row counts by its id, and 5 is the same as 5.00."""
    return text_digest(json.dumps(terms, default=_plain))


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _plain(term: object) -> object:
    if isinstance(term, Model):
        return term.pk
    if isinstance(term, Decimal):
        return str(term.normalize())
    if isinstance(term, date):
        return term.isoformat()
    if is_dataclass(term):
        # A field at its default is left out, so that adding one keeps the digests that are stored.
        given = ((field, getattr(term, field.name)) for field in fields(term))
        return {field.name: value for field, value in given if value != field.default}
    raise TypeError(f"{type(term).__name__} cannot be part of a digest")
