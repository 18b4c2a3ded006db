import pytest
from django.db import DatabaseError, connection, transaction

from planning.branches.append_only import protected_models
from planning.branches.models import AuditEntry
from planning.ledger.models import DishLine, Fact, StockLine
from planning.plans.models import Approval, Decision, PlanDelivery, PlanLine, PlanVersion
from tests.kitchen import StirFry

pytestmark = pytest.mark.django_db
HISTORY = [Fact, StockLine, DishLine, PlanVersion, PlanDelivery, PlanLine, Decision, Approval, AuditEntry]
REWRITES = {
    "sqlite": ["REPLACE INTO {0} SELECT * FROM {0}"],
    "postgresql": ["TRUNCATE {0} CASCADE", "INSERT INTO {0} SELECT * FROM {0} ON CONFLICT (id) DO UPDATE SET id = 0"],
}


def test_raw_sql_cannot_change_or_delete_history():
    kitchen = StirFry()
    kitchen.plan()
    kitchen.send(*kitchen.approve())
    connection.check_constraints()
    filled = [model for model in protected_models() if model.objects.exists()]
    assert set(filled) >= set(HISTORY)
    for model in filled:
        rows = list(model.objects.order_by("id").values())
        for statement in ["UPDATE {0} SET id = id", "DELETE FROM {0}", *REWRITES[connection.vendor]]:
            with pytest.raises(DatabaseError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(statement.format(model._meta.db_table))
        assert list(model.objects.order_by("id").values()) == rows
