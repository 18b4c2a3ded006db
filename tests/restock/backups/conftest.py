from contextlib import contextmanager
from itertools import count

import environ
import pytest
from django.contrib.contenttypes.models import ContentType

from restock import environment
from tests.servers import using


@pytest.fixture
def elsewhere(transactional_db, tmp_path, monkeypatch):
    """Within `with elsewhere():` this thread uses a new SQLite file, or the PostgreSQL at the URL that it is given.

    `sqlite_file` is what the new file holds at first.
    """
    numbers = count()

    @contextmanager
    def switch(url=None, *, sqlite_file=None):
        with monkeypatch.context() as patch:
            patch.delenv("DATABASE_URL", raising=False)
            folder = environment.make_private(tmp_path / f"data{next(numbers)}")
            if sqlite_file:
                (folder / environment.SQLITE_FILE).write_bytes(sqlite_file)
            database = environ.Env.db_url_config(url) if url else environment.database(folder)
        try:
            with using(database):
                yield
        finally:
            ContentType.objects.clear_cache()

    return switch
