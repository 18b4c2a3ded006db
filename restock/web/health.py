"""What a supervisor or a load balancer asks."""

from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from restock.readiness import troubles


@login_not_required
def alive(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    found = troubles()
    status = HTTPStatus.SERVICE_UNAVAILABLE if found else HTTPStatus.OK
    return HttpResponse("\n".join(found or ["ready"]) + "\n", content_type="text/plain", status=status)


urlpatterns = [path("healthz", alive, name="healthz"), path("readyz", ready, name="readyz")]
