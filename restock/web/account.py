"""Signing in and out, changing password, language or branch, and the "More" page that offers them."""

from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import include, path, reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from planning.branches.access import role_of
from planning.branches.models import Branch, User
from planning.branches.services import choose_language
from restock.web.languages import CHOSEN, keep_language
from restock.web.middleware import move_to
from restock.web.password_reset import plainly_worded
from restock.web.request import BranchRequest


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": gettext_lazy(
            "That username and password do not match. Capital letters count in the password."
        ),
    }

    def clean_username(self) -> str:
        """Capitals make no other username. Two logins from an older release may differ only by them, though."""
        typed: str = self.cleaned_data["username"]
        alike = list(User.objects.filter(username__iexact=typed).values_list("username", flat=True))
        return alike[0] if len(alike) == 1 else typed


class SignIn(views.LoginView):
    template_name = "login.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, first_branch=Branch.objects.first())

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        keep_language(self.request, form.get_user())
        return super().form_valid(form)


class ChangePassword(SuccessMessageMixin[Any], views.PasswordChangeView):
    template_name = "password.html"
    success_url = reverse_lazy("more")
    success_message = gettext_lazy("Your password is changed.")

    def get_form(self, form_class: Any = None) -> Any:
        return plainly_worded(super().get_form(form_class))


def more(request: BranchRequest) -> HttpResponse:
    return render(request, "more.html", {"role": role_of(request.user, request.branch)})


@require_POST
def switch_branch(request: BranchRequest, branch_id: int) -> HttpResponse:
    if not (branch := next((branch for branch in request.branches if branch.pk == branch_id), None)):
        raise Http404
    move_to(request, branch)
    return redirect("/")


@login_not_required
@require_POST
def switch_language(request: HttpRequest) -> HttpResponse:
    language, back = request.POST.get("language", ""), request.POST.get("next", "")
    if request.user.is_authenticated:
        choose_language(request.user, language)
    elif language in dict(settings.LANGUAGES):
        request.session[CHOSEN] = language
    return HttpResponseRedirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "/")


urlpatterns = [
    path("login/", SignIn.as_view(), name="login"),
    path("logout/", login_not_required(views.LogoutView.as_view()), name="logout"),
    path("password/", ChangePassword.as_view(), name="password"),
    path("", include("restock.web.password_reset")),
    path("", include("restock.web.invitations")),
    path("", include("restock.web.existing_users")),
    path("language/", switch_language, name="language"),
    path("more/", more, name="more"),
    path("branches/<int:branch_id>/switch/", switch_branch, name="switch_branch"),
]
