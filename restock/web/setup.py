"""The page on which whoever started the server becomes the first owner."""

from zoneinfo import available_timezones

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from planning.branches.first_owner import claim_installation
from planning.branches.models import Branch, User
from restock.web.forms import posted

CHOOSE = ("", "Choose…")


def setup_link() -> str:
    return (settings.LOCAL_URL or settings.BASE_URL) + reverse("setup", args=[_token()])


def _token() -> str:
    """Made from the secret key, so every web process agrees on it. It opens nothing once a branch exists."""
    return salted_hmac("restock.setup", "", algorithm="sha256").hexdigest()[:32]


def _time_zones() -> list[tuple[str, str]]:
    places = (name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return [CHOOSE, *((name, name.replace("_", " ")) for name in sorted([*places, "UTC"]))]


def _currencies() -> list[tuple[str, str]]:
    in_use = {code for territory in get_global("territory_currencies") for code in get_territory_currencies(territory)}
    return [CHOOSE, *((code, f"{code} · {get_currency_name(code, locale='en')}") for code in sorted(in_use))]


class RestaurantForm(forms.ModelForm[Branch]):
    time_zone = forms.ChoiceField(choices=_time_zones, help_text="Cut-offs and counts are in this time.")
    currency = forms.ChoiceField(choices=_currencies)

    class Meta:
        model = Branch
        fields = ["name", "time_zone", "currency", "opens_at", "closes_at", "day_ends_at", "closed_weekdays"]
        labels = {"name": "Restaurant name"}
        widgets = dict.fromkeys(["opens_at", "closes_at", "day_ends_at"], forms.TimeInput({"type": "time"}, "%H:%M"))


class OwnerForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["first_name", "username", "email"]
        labels = {"first_name": gettext_lazy("Your name")}
        help_texts = {
            "username": gettext_lazy("What you sign in with. No spaces."),
            "email": gettext_lazy("Optional. Notices go here."),
        }

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        del self.fields["username"].widget.attrs["autofocus"]
        self.fields["password1"].help_text = gettext_lazy("At least 8 characters, and not a common one.")
        self.fields["password2"].label, self.fields["password2"].help_text = gettext_lazy("Password again"), ""


@login_not_required
@never_cache
@sensitive_post_parameters()
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if Branch.objects.exists():
        messages.info(request, "This restaurant is already set up.")
        return redirect("/")
    if not constant_time_compare(token, _token()):
        raise PermissionDenied("That is not the set-up link. Copy the whole link that `restock serve` printed.")

    restaurant, owner = RestaurantForm(posted(request)), OwnerForm(posted(request))
    if restaurant.is_valid() and owner.is_valid():
        user = owner.save(commit=False)
        branch = claim_installation(owner=user, branch=restaurant.save(commit=False))
        login(request, user)
        messages.success(request, f"{branch} is set up, and you are its owner.")
        return redirect("/")
    return render(request, "setup.html", {"restaurant": restaurant, "owner": owner})


urlpatterns = [path("setup/<token>/", set_up, name="setup")]
