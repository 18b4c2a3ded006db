"""What every page can rely on: a signed-in person, their branch, and messages that reach them."""

import json
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.sessions.backends.base import UpdateError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from planning.branches.access import branches_of, rights_of
from planning.branches.busy import unless_busy
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.models import Branch
from planning.branches.services import remember_branch, usual_branch
from restock.web import errors
from restock.web.request import BranchRequest

BRANCH_KEY = "branch"
# Proxies refuse responses whose headers pass 4 kB.
LONGEST_TOAST = 500

View = Callable[..., HttpResponse]


class Middleware:
    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: BranchRequest) -> HttpResponse:
        return self.get_response(request)


class SignInMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # A redirect would put the sign-in page inside a card, or throw away a half-filled form.
        if getattr(request, "htmx", False):
            return HttpResponse(status=HTTPStatus.UNAUTHORIZED)
        return super().handle_no_permission(request, view_func)


class BranchMiddleware(Middleware):
    def __call__(self, request: BranchRequest) -> HttpResponse:
        request.branches = list(branches_of(request.user)) if request.user.is_authenticated else []
        request.rights = set()
        if not request.branches:
            return self.get_response(request)

        request.branch = _current_branch(request)
        request.rights = rights_of(request.user, request.branch)
        # HTMX sends the token from its cookie, so a page with no form of its own must still set that.
        get_token(request)
        with timezone.override(request.branch.zone):
            response = self.get_response(request)
        # The back button must not bring back a plan that has been replaced, or a fragment in place of a page.
        patch_vary_headers(response, ["HX-Request"])
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    def process_view(self, request: BranchRequest, view: View, *_arguments: object) -> HttpResponse | None:
        if not getattr(view, "login_required", True):
            return None
        if not request.branches:
            return render(
                request, "no_branch.html", {"is_set_up": Branch.objects.exists()}, status=HTTPStatus.FORBIDDEN
            )
        if _branch_on_screen(request) not in ("", str(request.branch.pk)):
            return errors.forbidden(
                request, PermissionError(_("You no longer have a role at the branch on this page."))
            )
        return None


def move_to(request: BranchRequest, branch: Branch) -> None:
    """On this device, and wherever they next sign in."""
    request.session[BRANCH_KEY] = branch.pk
    remember_branch(request.user, branch)


def _current_branch(request: BranchRequest) -> Branch:
    reached = {str(branch.pk): branch for branch in request.branches}
    if branch := reached.get(_branch_on_screen(request)):
        # The page that follows a save names no branch, and must show the one at which it was saved.
        if "_branch" in request.POST and len(reached) > 1 and request.session.get(BRANCH_KEY) != branch.pk:
            request.session[BRANCH_KEY] = branch.pk
        return branch
    if branch := reached.get(str(request.session.get(BRANCH_KEY))):
        return branch
    branch = usual_branch(request.user, request.branches)
    if len(reached) > 1:
        _stay_at(request, branch)
    return branch


def _stay_at(request: BranchRequest, branch: Branch) -> None:
    """So that a switch on their phone does not move the kitchen's tablet. A page never waits for it."""
    was_modified = request.session.modified
    request.session[BRANCH_KEY] = branch.pk
    # The session may have been ended meanwhile, which the next request finds out.
    with suppress(UpdateError), unless_busy():
        request.session.save()
    request.session.modified = was_modified


def _branch_on_screen(request: HttpRequest) -> str:
    """A page names its branch, so a switch in another tab cannot send its count to the wrong kitchen."""
    return request.headers.get("X-Branch") or request.POST.get("_branch", "")


class FeedbackMiddleware(Middleware):
    """Answers the refusals that a view leaves uncaught, and carries messages to pages that do not reload."""

    def __call__(self, request: BranchRequest) -> HttpResponse:
        response = self.get_response(request)
        leaves_the_page = any(header in response for header in ("Location", "HX-Redirect", "HX-Refresh"))
        if request.htmx and not leaves_the_page:
            toasts = [
                {"level": message.level_tag, "text": Truncator(str(message)).chars(LONGEST_TOAST)}
                for message in messages.get_messages(request)
            ]
            if toasts:
                response["X-Toasts"] = json.dumps(toasts)
        return response

    def process_exception(self, request: BranchRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, ConflictError):
            return errors.explain(request, HTTPStatus.CONFLICT, _("Something changed first"), str(exception))
        if isinstance(exception, RefusedError):
            return errors.explain(request, HTTPStatus.UNPROCESSABLE_ENTITY, _("That could not be done"), str(exception))
        return None
