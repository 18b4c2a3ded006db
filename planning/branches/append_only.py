"""Tables whose rows the database itself refuses to change or delete."""

from collections.abc import Iterator

from django.apps import apps
from django.db import connections, models


class AppendOnly(models.Model):
    class Meta:
        abstract = True


def protect_tables(using: str = "default", **_: object) -> None:
    """Create the triggers. This runs after every migration, because SQLite drops them when it rebuilds a table."""
    connection = connections[using]
    statements = _postgresql_triggers if connection.vendor == "postgresql" else _sqlite_triggers
    with connection.cursor() as cursor:
        existing = connection.introspection.table_names(cursor)
        for model in protected_models():
            if model._meta.db_table in existing:
                for statement in statements(model):
                    cursor.execute(statement)


def protected_models() -> list[type[AppendOnly]]:
    return [model for model in apps.get_models() if issubclass(model, AppendOnly) and not model._meta.proxy]


def _postgresql_triggers(model: type[AppendOnly]) -> Iterator[str]:
    yield """
        CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is append-only', ERRCODE = 'restrict_violation';
        END $$"""
    yield f"""
        CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "{model._meta.db_table}"
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"""


def _sqlite_triggers(model: type[AppendOnly]) -> Iterator[str]:
    table = model._meta.db_table
    # INSERT OR REPLACE deletes the row that it collides with, and fires no delete trigger.
    collides = " OR ".join(
        f'EXISTS (SELECT 1 FROM "{table}" WHERE {" AND ".join(f"`{column}` = NEW.`{column}`" for column in key)})'
        for key in _unique_keys(model)
    )
    for event, condition in (("UPDATE", "1"), ("DELETE", "1"), ("INSERT", collides)):
        name = f"{table}_refuse_{event.lower()}"
        yield f'DROP TRIGGER IF EXISTS "{name}"'
        yield f"""
            CREATE TRIGGER "{name}" BEFORE {event} ON "{table}" WHEN {condition}
            BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"""


def _unique_keys(model: type[AppendOnly]) -> list[list[str]]:
    columns = {field.name: str(field.column) for field in model._meta.fields}
    keys = [[columns[field.name]] for field in model._meta.fields if field.unique]
    return keys + [[columns[name] for name in constraint.fields] for constraint in model._meta.total_unique_constraints]
