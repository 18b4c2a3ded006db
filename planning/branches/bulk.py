"""Inserting many plain rows."""

from collections.abc import Sequence
from decimal import Decimal

from django.db import connection
from django.db.models import Model


def insert_rows(model: type[Model], columns: str, rows: Sequence[tuple[int | str | Decimal | None, ...]]) -> None:
    """For a history of sales or the lines of a large plan, where `bulk_create` would take several times as long."""
    if rows:
        table, places = connection.ops.quote_name(model._meta.db_table), ", ".join(["%s"] * len(rows[0]))
        with connection.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({places})", rows)
