"""Django behind ASGI, with each request answered from end to end on one of a few lasting threads."""

from concurrent.futures import ThreadPoolExecutor

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseBase

THREADS = 24


class ThreadedHandler(ASGIHandler):
    """Every view is synchronous. Django would start a thread for each request, and so a database session too."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._threads = ThreadPoolExecutor(THREADS, "request")

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self._answer, thread_sensitive=False, executor=self._threads)(request)

    def _answer(self, request: HttpRequest) -> HttpResponseBase:
        # Django's own signals for this are sent on another thread.
        close_old_connections()
        try:
            return self.get_response(request)
        finally:
            close_old_connections()
