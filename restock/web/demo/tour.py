"""The first-login tour. A cookie remembers that it is over, since the demo's logins are shared by its visitors."""

from datetime import timedelta

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from restock.web.request import BranchRequest

STEPS = [
    ("Welcome to the kitchen", "Today shows what needs you now: cut-offs, a plan to approve and deliveries due."),
    ("Every line explains itself", "Open Plan and touch a line to see its need, its stock and what is coming."),
    ("Approving spends nothing", "An approved order waits under Orders until you send it. Only a delivery adds stock."),
    ("Now change something", "A manager has buttons at the foot of Today that play a short delivery, and more."),
]


def show(request: BranchRequest, step: int) -> HttpResponse:
    if not 1 <= step <= len(STEPS):
        raise Http404
    title, text = STEPS[step - 1]
    return render(request, "demo/tour.html", {"step": step, "steps": len(STEPS), "title": title, "text": text})


@require_POST
def end(request: BranchRequest) -> HttpResponse:
    response = HttpResponse()
    response.set_cookie("toured", "yes", max_age=timedelta(days=365), httponly=True, samesite="Lax")
    return response
