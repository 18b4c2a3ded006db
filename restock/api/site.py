"""The API's root: who may call it, and how it refuses."""

from functools import partial
from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver
from ninja import NinjaAPI
from ninja.security import HttpBearer

from planning.branches.errors import ConflictError, NotAllowedError, RefusedError
from planning.branches.models import Token
from planning.branches.tokens import authenticate
from restock.api.routes import router

STATUSES: dict[type[Exception], HTTPStatus] = {
    ConflictError: HTTPStatus.CONFLICT,
    RefusedError: HTTPStatus.UNPROCESSABLE_ENTITY,
    NotAllowedError: HTTPStatus.FORBIDDEN,
    Http404: HTTPStatus.NOT_FOUND,
    RequestDataTooBig: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
}


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        return authenticate(token)


api = NinjaAPI(title="ReStock", version="1", auth=Bearer(), urls_namespace="api")
api.add_router("/branches", router)


def _refuse(request: HttpRequest, error: Exception, *, status: HTTPStatus) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=status)


for kind, status in STATUSES.items():
    api.add_exception_handler(kind, partial(_refuse, status=status))


def urls() -> tuple[list[URLPattern | URLResolver], str, str]:
    """A token stands in for the site's sign-in. The description of the API is open to all."""
    patterns, app, namespace = api.urls
    for pattern in patterns:
        assert isinstance(pattern, URLPattern)
        login_not_required(pattern.callback)
    return patterns, app, namespace
