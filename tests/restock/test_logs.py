import json
import logging
import sys

import pytest

from restock.logs import Json, Text

TOKEN = "restock_" + "saffron-_" * 4 + "saffron"


def record_of(line):
    try:
        raise ValueError(line)
    except ValueError:
        record = logging.LogRecord("django.request", logging.ERROR, "", 0, "Failed: %s", (line,), sys.exc_info())
    record.request = line
    return record


@pytest.mark.parametrize("formatter", [Text, Json])
@pytest.mark.parametrize(
    "line",
    [
        "Internal Server Error: /setup/saffron/",
        "Forbidden (CSRF cookie not set.): /join/saffron-x_1/",
        "https://restock.example.com/reset/MQ/cx1-saffron/",
        "/login/?next=%2Fjoin%2Fsaffron%2F",
        "/agents/bell?ticket=1:saffron&ticket=2:saffron",
        "{'Authorization': 'Bearer saffron'}",
        f"No such token: {TOKEN}",
        "Cannot connect to redis://:saffron@cache:6379/0",
        "postgres://chef:p@saffron@db/restock",
        'The key saffron"é was refused',
    ],
)
def test_no_secret_reaches_the_log_in_a_message_or_a_traceback(formatter, line):
    written = formatter(['saffron"é']).format(record_of(line))
    assert "saffron" not in written
    assert written.count("[secret]") >= 2


def test_a_json_line_is_one_object_and_ordinary_words_are_kept():
    written = Json(["none", ""]).format(record_of("none of\nrestock_heartbeat at http://127.0.0.1:8000/orders/3/"))
    assert "\n" not in written
    entry = json.loads(written)
    assert entry["message"] == "Failed: none of\nrestock_heartbeat at http://127.0.0.1:8000/orders/3/"
    assert (entry["level"], entry["logger"]) == ("ERROR", "django.request")
    assert "ValueError" in entry["traceback"]
