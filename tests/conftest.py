import os

import pytest
from django.db import connection

from planning.branches.append_only import protected_models


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Django empties the tables after a transactional test, then sends post_migrate, which restores the triggers."""
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def drop_triggers_and_flush(self, statements):
        tables = [model._meta.db_table for model in protected_models()]
        if self.connection.vendor == "postgresql":
            drops = [f'DROP TRIGGER IF EXISTS append_only ON "{table}"' for table in tables]
        else:
            drops = [f'DROP TRIGGER IF EXISTS "{table}_refuse_delete"' for table in tables]
        flush(self, [*drops, *statements])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", drop_triggers_and_flush)
        yield


def _fail_a_skip_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))
