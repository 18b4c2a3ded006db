"""A forgotten password: asking for a link by mail, and choosing a new password through it."""

from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.core.cache import cache
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path, reverse_lazy
from django.utils.translation import gettext_lazy

from planning.branches.models import User
from planning.branches.passwords import lift_lock_out
from planning.branches.revisions import wake
from restock.tasks import RESET_TASK
from restock.web.forms import form_page, posted
from restock.web.request import BranchRequest

# The form is open to anyone, who must not be able to flood a colleague's inbox.
BETWEEN_MAILS = timedelta(minutes=5)


class AddressForm(forms.Form):
    email = forms.EmailField(
        label=gettext_lazy("Your e-mail address"), widget=forms.EmailInput({"autocomplete": "email"})
    )


@login_not_required
def ask(request: BranchRequest) -> HttpResponse:
    """A worker sends the mail, so that the mail server's delay does not tell which addresses have a login."""
    form = AddressForm(posted(request))
    if not (settings.MAIL_CONFIGURED and form.is_valid()):
        return form_page(request, "password_reset/ask.html", form, can_mail=settings.MAIL_CONFIGURED)
    for user in User.objects.filter(email__iexact=form.cleaned_data["email"], is_active=True):
        if user.has_usable_password() and cache.add(f"reset/{user.pk}", True, BETWEEN_MAILS.total_seconds()):
            wake(RESET_TASK, user.pk)
    return render(request, "password_reset/asked.html", {"email": form.cleaned_data["email"]})


def plainly_worded(form: forms.Form) -> forms.Form:
    form.fields["new_password1"].help_text = gettext_lazy("At least 8 characters, and not a common one.")
    form.fields["new_password2"].label, form.fields["new_password2"].help_text = gettext_lazy("New password again"), ""
    return form


class ChoosePassword(SuccessMessageMixin[Any], views.PasswordResetConfirmView):
    template_name = "password_reset/choose.html"
    success_url = reverse_lazy("login")
    success_message = gettext_lazy("Your password is changed. Sign in with it.")

    def get_form(self, form_class: Any = None) -> Any:
        return plainly_worded(super().get_form(form_class))

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lock_out(form.user.username)
        return super().form_valid(form)


urlpatterns = [
    path("password/forgotten/", ask, name="password-forgotten"),
    path("reset/<uidb64>/<token>/", ChoosePassword.as_view(), name="password-reset"),
]
