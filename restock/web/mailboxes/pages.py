"""The Mailbox page: how reading is going, what became of each message, and the form that connects one."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from planning.branches.access import Right, require
from planning.mailboxes.imap import PORT, Login
from planning.mailboxes.services import DAYS_BACK, connect_mailbox, disconnect_mailbox, read_mailbox_now
from planning.mailboxes.status import mailbox_of, trouble_with
from restock.web.forms import AS_TYPED, WholeNumber, form_page, posted, refusals_on
from restock.web.request import BranchRequest

A_PAGE = 30
HOW_FAR_BACK = {0: "Today", DAYS_BACK: "A week ago", 30: "A month ago", 90: "Three months ago"}


class MailboxForm(forms.Form):
    """The password is asked for every time, so a saved one is never shown, nor sent to another server."""

    host = forms.CharField(
        label="Mail server",
        max_length=253,
        widget=forms.TextInput(AS_TYPED),
        help_text="Your provider calls it the IMAP server. Gmail's is imap.gmail.com.",
    )
    port = WholeNumber(min_value=1, max_value=65535, initial=PORT, help_text=f"Nearly always {PORT}.")
    username = forms.CharField(
        label="User name", max_length=254, widget=forms.TextInput(AS_TYPED), help_text="Usually the whole address."
    )
    password = forms.CharField(
        max_length=500,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Gmail and many others need an app password, which you make in the account's security settings.",
    )
    folder = forms.CharField(max_length=200, initial="INBOX", widget=forms.TextInput(AS_TYPED))
    days_back = forms.TypedChoiceField(
        label="Start with mail from", choices=list(HOW_FAR_BACK.items()), coerce=int, initial=DAYS_BACK
    )


@require_safe
def show(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    if not (mailbox := mailbox_of(request.branch)):
        return HttpResponseClientRefresh() if request.htmx else render(request, "mailboxes/mailbox.html")
    page = Paginator(mailbox.messages.all(), A_PAGE).get_page(request.GET.get("page"))
    context = {"mailbox": mailbox, "trouble": trouble_with(mailbox), "page": page}
    return render(request, "mailboxes/state.html" if request.htmx else "mailboxes/mailbox.html", context)


@sensitive_post_parameters()
@sensitive_variables()
def connect(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.OWN)
    saved = mailbox_of(request.branch)
    initial = {name: getattr(saved, name) for name in ("host", "port", "username", "folder") if saved}
    form = MailboxForm(posted(request), initial=initial | ({"days_back": 0} if saved else {}))
    if form.is_valid():
        with refusals_on(form):
            days_back = form.cleaned_data.pop("days_back")
            login = Login(**form.cleaned_data)
            connect_mailbox(actor=request.user, branch=request.branch, login=login, days_back=days_back)
            messages.success(request, "The mailbox passed its test, and is connected.")
            return redirect("mailbox")
    return form_page(request, "mailboxes/connect.html", form, saved=saved)


@require_POST
def read_now(request: BranchRequest) -> HttpResponse:
    read_mailbox_now(actor=request.user, branch=request.branch)
    messages.success(request, "The mailbox will be read in a few seconds.")
    return redirect("mailbox")


@require_POST
def disconnect(request: BranchRequest) -> HttpResponse:
    disconnect_mailbox(actor=request.user, branch=request.branch)
    messages.success(request, "The mailbox is disconnected, and its password is deleted. Its invoices stay.")
    return redirect("mailbox")


urlpatterns = [
    path("mailbox/", show, name="mailbox"),
    path("mailbox/connect/", connect, name="mailbox-connect"),
    path("mailbox/read/", read_now, name="mailbox-read"),
    path("mailbox/disconnect/", disconnect, name="mailbox-disconnect"),
]
