"""The owner's page of invitations, and the page that a link opens."""

from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from planning.branches.access import Right, require
from planning.branches.errors import AlreadyMadeError
from planning.branches.models import Role
from restock import invitations
from restock.web.addresses import address_for_others, is_this_computer_only
from restock.web.forms import OptionallyKeyedForm, form_page, posted
from restock.web.languages import keep_language
from restock.web.middleware import move_to
from restock.web.request import BranchRequest
from restock.web.setup import OwnerForm

ROLES = "Auditors read. Staff also record. Managers also approve and edit. Owners also manage people."


class InvitationForm(OptionallyKeyedForm):
    name = forms.CharField(label="Who is it for?", max_length=100)
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role, initial=Role.STAFF, help_text=ROLES)


def invite(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.OWN)
    form = InvitationForm(posted(request))
    if not form.is_valid():
        return form_page(request, "invitations/list.html", form, waiting=invitations.open_invitations(request.branch))
    try:
        invitation, secret = invitations.invite(actor=request.user, branch=request.branch, **form.cleaned_data)
    except AlreadyMadeError as repeat:
        messages.info(request, str(repeat))
        return redirect("invitations")
    link = address_for_others(request) + reverse("join", args=[secret])
    context = {"invitation": invitation, "link": link, "opens_only_here": is_this_computer_only(link)}
    return render(request, "invitations/made.html", context)


@require_POST
def withdraw(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.OWN)
    invitation = get_object_or_404(request.branch.invitations, pk=pk)
    invitations.withdraw(actor=request.user, invitation=invitation)
    messages.success(request, f"The link for {invitation.name} no longer works.")
    return redirect("invitations")


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: BranchRequest, secret: str) -> HttpResponse:
    """Only a POST uses the link up, because messaging apps open links to preview them."""
    if not (invitation := invitations.find_open(secret)):
        return render(request, "invitations/spent.html", {"advice": _(invitations.SPENT)}, status=HTTPStatus.NOT_FOUND)
    is_new = not request.user.is_authenticated
    form = OwnerForm(posted(request)) if is_new else forms.Form(posted(request))
    if not form.is_valid():
        is_member = invitation.branch in request.branches
        return form_page(request, "invitations/join.html", form, invitation=invitation, is_member=is_member)
    user = form.save(commit=False) if isinstance(form, OwnerForm) else request.user
    invitations.accept(invitation=invitation, user=user)
    if is_new:
        keep_language(request, user)
        login(request, user)
    move_to(request, invitation.branch)
    messages.success(request, _("Welcome to %(branch)s.") % {"branch": invitation.branch})
    return redirect("/")


urlpatterns = [
    path("invitations/", invite, name="invitations"),
    path("invitations/<int:pk>/withdraw/", withdraw, name="invitation-withdraw"),
    path("join/<secret>/", join, name="join"),
]
