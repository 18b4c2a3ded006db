"""How large a request may be, by its route. Django would write all of it to disk before it looked."""

from http import HTTPStatus

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.urls import reverse
from starlette.requests import HTTPConnection
from starlette.types import Message, Receive

from planning.imports.reading.limits import MEGABYTE, MOST_BYTES, TOO_LARGE
from restock.web.errors import PlainError

TOO_MANY_INVOICES = f"Nothing was saved. Send up to {MOST_BYTES // MEGABYTE} MB of invoices at a time."


class TooLargeError(Exception):
    def __init__(self, advice: str) -> None:
        self.trouble = PlainError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too large", advice)


async def within_limit(request: HTTPConnection, receive: Receive) -> Receive:
    """Raises `TooLargeError` at once for a length that is declared. What it returns does so as the limit is passed."""
    most, advice = await _limit_of(request)
    declared, size = request.headers.get("Content-Length", ""), 0
    if declared.isdecimal() and int(declared) > most:
        raise TooLargeError(advice)

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most:
            raise TooLargeError(advice)
        return message

    return counting


async def _limit_of(request: HTTPConnection) -> tuple[int, str]:
    usual = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    uploads = {reverse("imports"): TOO_LARGE, reverse("invoice-add"): TOO_MANY_INVOICES}
    if request.scope["method"] != "POST" or request.scope["path"] not in uploads:
        return usual, f"Nothing was saved. This address takes up to {usual / MEGABYTE:.1f} MB at a time."
    if await sync_to_async(_is_signed_in)(request.cookies.get(settings.SESSION_COOKIE_NAME)):
        return MOST_BYTES + usual, uploads[request.scope["path"]]  # the form's other fields come with the file
    return usual, "Nothing was saved. Sign in, then send the file again."


def _is_signed_in(session_key: str | None) -> bool:
    try:
        return SESSION_KEY in SessionStore(session_key)
    finally:
        connection.close()  # this thread ends with the request
