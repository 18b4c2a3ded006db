"""Error pages. Each says what happened and what to do next."""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_htmx.http import reswap
from django_stubs_ext import StrOrPromise

from planning.branches import busy
from restock import disk
from restock.web.languages import language_of


@dataclass(frozen=True)
class PlainError:
    """One that is told without the session or the database, to a page, a script or a part of a page."""

    status: HTTPStatus
    title: StrOrPromise
    advice: StrOrPromise
    retry_seconds: int | None = None

    def response(self, path: str, headers: Mapping[str, str]) -> HttpResponse:
        response = self._told(path, headers)
        if self.retry_seconds:
            response["Retry-After"] = self.retry_seconds
        return response

    def _told(self, path: str, headers: Mapping[str, str]) -> HttpResponse:
        if path.startswith("/api/"):
            return JsonResponse({"detail": self.advice}, status=self.status)
        if "HX-Request" in headers:
            toasts = json.dumps([{"level": "error", "text": str(self.advice)}])
            return reswap(HttpResponse(status=self.status, headers={"X-Toasts": toasts}), "none")
        return _plain_page(self.status, str(self.title), str(self.advice))


DISK_FULL = PlainError(
    HTTPStatus.INSUFFICIENT_STORAGE,
    gettext_lazy("The disk is full"),
    format_lazy("{} {}", gettext_lazy("That was not saved."), gettext_lazy(disk.FULL)),
)
BUSY = PlainError(
    HTTPStatus.SERVICE_UNAVAILABLE, gettext_lazy("ReStock is busy"), gettext_lazy(busy.BUSY), busy.RETRY_SECONDS
)


def explain(request: HttpRequest, status: HTTPStatus, title: str, advice: str) -> HttpResponse:
    """A whole page, or for HTMX a toast over the page as it stands."""
    if getattr(request, "htmx", False):
        messages.error(request, advice)
        return reswap(HttpResponse(status=status), "none")
    came_from = request.headers.get("Referer", "")
    back = came_from if url_has_allowed_host_and_scheme(came_from, request.get_host()) else ""
    return render(request, "error.html", {"title": title, "advice": advice, "back": back}, status=status)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    """In the person's language, even if the page that they asked for is English."""
    with translation.override(language_of(request)):
        advice = str(exception) or _("Your role does not cover this. Ask an owner.")
        return explain(request, HTTPStatus.FORBIDDEN, _("That is not yours to do"), advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _(
        "There is nothing at this address. If someone sent you the link, check that you are in the right branch."
    )
    return explain(request, HTTPStatus.NOT_FOUND, _("Not found"), advice)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("Nothing was saved. Reload the page and try again. ReStock needs cookies to be allowed.")
    return explain(request, HTTPStatus.FORBIDDEN, _("This page has expired"), advice)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django takes a session that it could not save for one that was ended.
    if busy.is_busy(exception):
        return BUSY.response(request.path, request.headers)
    if isinstance(exception, DisallowedHost):
        advice = "Whoever runs ReStock can allow this address by setting RESTOCK_BASE_URL to it."
        return _plain_page(HTTPStatus.BAD_REQUEST, "ReStock does not answer at this address", advice)
    advice = _("It was too large, or damaged on the way. Nothing was saved. Go back and try again.")
    return _plain_page(HTTPStatus.BAD_REQUEST, _("That request could not be read"), advice)


def fault(request: HttpRequest) -> HttpResponse:
    if busy.is_busy(sys.exception()):
        return BUSY.response(request.path, request.headers)
    if disk.is_full(sys.exception()):
        return DISK_FULL.response(request.path, request.headers)
    advice = _("Check whether your last step was saved, then try again. The cause is in the server's log.")
    return _plain_page(HTTPStatus.INTERNAL_SERVER_ERROR, _("Something went wrong on our side"), advice)


def _plain_page(status: HTTPStatus, title: str, advice: str) -> HttpResponse:
    """Rendered without the request, since its session or the database may be what failed."""
    return HttpResponse(render_to_string("error.html", {"title": title, "advice": advice}), status=status)
