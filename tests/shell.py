"""Small pages that exercise the site's shell, whatever the product's own pages do. Use with `pytest.mark.urls`."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template import RequestContext, Template
from django.urls import path
from django.utils import timezone

from planning.branches.errors import ConflictError, NotAllowedError, RefusedError
from planning.branches.models import Branch, Membership, User
from planning.branches.services import open_branch
from restock import urls
from restock.urls import handler400, handler403, handler404, handler500  # noqa: F401

PASSWORD = "two kilos of leeks"
FAILURES = {
    "conflict": ConflictError,
    "refused": RefusedError,
    "forbidden": NotAllowedError,
    "fault": ZeroDivisionError,
}
PAGE = """{% extends "base.html" %}{% block title %}Bench{% endblock %}{% block content %}
    <h1>Bench</h1>
    <div id="card" hx-target="#answer">
      <p id="answer"></p>
      {% for act in acts %}<button class="button" hx-post="/bench/{{ act }}/">{{ act }}</button>{% endfor %}
      <button class="button" hx-get="/bench/" hx-select="#card" hx-target="#card" hx-swap="outerHTML">refresh</button>
      <details id="why"><summary>Why</summary>{% chart stock "Leeks" %}</details>
    </div>
    <form method="post" action="/bench/where/">{% csrf_token %}<button class="button">plain form</button></form>
    {% countdown cut_off %}
{% endblock %}"""


def branch_with_owner(name="Quay", owner=None, time_zone="Asia/Singapore"):
    owner = owner or User.objects.create_user("olive", password=PASSWORD)
    return open_branch(owner=owner, branch=Branch(name=name, time_zone=time_zone, currency="SGD")), owner


def member(branch, role):
    return Membership.objects.create(branch=branch, role=role, user=User.objects.create_user(role)).user


def set_up_form(**changes):
    restaurant = {"name": "Quay", "time_zone": "Asia/Singapore", "currency": "SGD"}
    hours = {"opens_at": "11:00", "closes_at": "22:00", "day_ends_at": "04:00"}
    return restaurant | hours | {"username": "olive", "password1": PASSWORD, "password2": PASSWORD} | changes


def bench(request):
    context = {
        "acts": [*FAILURES, "save", "stale", "where"],
        "cut_off": request.branch.now() + timedelta(minutes=125, seconds=50),
        "stock": {"labels": ["Mon", "Tue"], "unit": "kg", "series": [{"label": "Leeks", "data": ["4.5", None]}]},
    }
    return HttpResponse(Template(PAGE).render(RequestContext(request, context)))


def act(request, name):
    if name in FAILURES:
        raise FAILURES[name](f"The <b>leeks</b> say {name}.")
    if name == "where":
        return HttpResponse(f"{request.branch} in {timezone.get_current_timezone_name()}")
    if name == "stale":
        return HttpResponse("A fresh card", status=409)
    messages.success(request, "Saved 2 × leeks.")
    return redirect("/bench/") if name == "leave" else HttpResponse("Done")


urlpatterns = [path("", bench), path("bench/", bench), path("bench/<name>/", act), *urls.urlpatterns]
