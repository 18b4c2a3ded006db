"""Pasting a key, and choosing a branch for each of its locations."""

from typing import Any

from django import forms

from planning.branches.access import Right, branches_of
from planning.branches.models import Branch
from planning.tills.interface import Location, Vendor
from planning.tills.models import Account, Connection
from restock.web.forms import AS_TYPED

# What comes along when a key is copied from a message or a sample request: quotes, and spaces that cannot be seen.
WRAPPING = "\"'`“”‘’ \u200b\u2060\ufeff"


class KeyForm(forms.Form):
    """A password box is never filled in again, so a secret is not sent back with a refusal."""

    def __init__(self, vendor: Vendor, data: Any) -> None:
        super().__init__(data)
        for field in vendor.key_fields:
            box = forms.PasswordInput(AS_TYPED) if field.is_secret else forms.TextInput(AS_TYPED)
            self.fields[field.name] = forms.CharField(
                label=field.label, help_text=field.hint, widget=box, max_length=4000
            )
        self._lists = [field.name for field in vendor.key_fields if field.is_list]

    def key(self) -> dict[str, str]:
        typed = {name: text.strip(WRAPPING).removeprefix("Bearer ") for name, text in self.cleaned_data.items()}
        return typed | {name: " ".join(typed[name].replace(",", " ").replace(";", " ").split()) for name in self._lists}


class LocationsForm(forms.Form):
    def __init__(self, account: Account, here: Branch, data: Any) -> None:
        super().__init__(data)
        owned = branches_of(account.owner, Right.OWN)
        connected = Connection.objects.filter(vendor=account.vendor, branch__in=owned)
        chosen = dict(connected.values_list("location", "branch"))
        self._locations = {f"location-{number}": each for number, each in enumerate(account.locations)}
        for name, location in self._locations.items():
            self.fields[name] = forms.ModelChoiceField(
                owned,
                label=location.name,
                help_text=location.time_zone and f"Its time zone is {location.time_zone}.",
                required=False,
                empty_label="Leave as it is" if location.id in chosen else "Do not connect",
                initial=chosen.get(location.id, here.pk if len(self._locations) == 1 else None),
            )

    def branches(self) -> dict[Location, Branch]:
        return {self._locations[name]: branch for name, branch in self.cleaned_data.items() if branch}
