"""The log's two formats. Both blank out secrets, whichever library wrote the line."""

import json
import logging
import re
from collections.abc import Iterable
from datetime import UTC, datetime

BLANK = "[secret]"
SECRETS = re.compile(
    r"""
      (?P<link>/(?:setup|join|reset/[\w-]+)/)[\w-]+
    | (?P<query>[?&](?:ticket|token|key|next)=)[^&\s'"]+
    | (?P<header>Bearer\ )[^\s'"]+
    | (?P<address>://[^/\s:@]*:)[^/\s]+(?=@)
    | (?P<token>restock_)[\w-]{43}
    """,
    re.VERBOSE,
)
# A shorter one, such as a local model's key "none", would blank ordinary words.
SHORTEST_SECRET = 8


class Text(logging.Formatter):
    """For people. `secrets` are the settings' own, such as the mail password."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")
        self._secrets = [secret for secret in secrets if len(secret) >= SHORTEST_SECRET]

    def format(self, record: logging.LogRecord) -> str:
        return self.blanked(super().format(record))

    def blanked(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, BLANK)
        return SECRETS.sub(lambda found: found[str(found.lastgroup)] + BLANK, text)


class Json(Text):
    """One object a line. Of a record's extras only `fields` is kept: libraries put whole requests in the others."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": self.blanked(record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["traceback"] = self.blanked(self.formatException(record.exc_info))
        return json.dumps(entry)
