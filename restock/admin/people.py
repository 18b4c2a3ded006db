"""What owners set: the branch, its people and its policy."""

from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.admin import register
from django.contrib.auth import password_validation, update_session_auth_hash
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.html import escape
from unfold import widgets

from planning.branches import services
from planning.branches.access import Right, rights_of
from planning.branches.models import Branch, Membership, Role, User
from planning.branches.people import edit_person
from planning.branches.tax import TAX_SETTINGS
from planning.branches.tokens import live_tokens
from planning.branches.wording import some_of
from planning.plans.models import Policy
from planning.plans.selectors import policy_of
from planning.plans.services.steering import set_policy
from restock.admin.base import RecordForm, Records
from restock.admin.site import site
from restock.web.invitations import ROLES
from restock.web.request import BranchRequest

NO_ROLE = "none"


@register(Branch, site=site)
class BranchAdmin(Records):
    to_view = to_edit = Right.OWN
    branch_lookup = "pk"
    offers_only_save = True
    list_display = ("name", "time_zone", "currency")

    def get_changeform_initial_data(self, request: BranchRequest) -> dict[str, Any]:
        return model_to_dict(request.branch, ["time_zone", "currency", "country", "subdivision", *TAX_SETTINGS])

    def store(self, request: BranchRequest, row: Branch, entered: dict[str, Any]) -> None:
        if row.pk:
            services.edit_branch(actor=request.user, branch=row, **entered)
        else:
            services.open_branch(owner=request.user, branch=row)

    def response_add(self, request: BranchRequest, obj: Branch, post_url_continue: object = None) -> HttpResponse:
        self.message_user(request, f"{obj} is open. Switch to it by the branch's name at the top of the page.")
        return redirect("admin:index")


class RoleForm(RecordForm):
    new_role = forms.ChoiceField(
        label="Role",
        choices=[*Role.choices, (NO_ROLE, "No role: they have left")],
        initial=Role.STAFF,
        widget=widgets.UnfoldAdminSelectWidget,
        help_text=ROLES,
    )
    name = forms.CharField(required=False, max_length=150, widget=widgets.UnfoldAdminTextInputWidget)
    email = forms.EmailField(
        required=False, widget=widgets.UnfoldAdminEmailInputWidget, help_text="For notices and resets."
    )
    language = forms.ChoiceField(
        required=False,
        choices=[("", "As they choose"), *settings.LANGUAGES],
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="For the pages that staff use. They can change it under More.",
    )
    password = forms.CharField(
        label="New password",
        required=False,
        strip=False,
        validators=[password_validation.validate_password],
        widget=widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
        help_text="Leave it empty for someone who keeps their password.",
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["new_role"] = self.instance.role or Role.STAFF
        if self.instance.pk:
            user = self.instance.user
            self.initial = {
                **self.initial,
                "name": user.get_full_name(),
                "email": user.email,
                "language": user.language,
            }
            if tokens := live_tokens().filter(user=user, branches=self.instance.branch):
                names = some_of(f"“{token}”" for token in tokens)
                self.fields["new_role"].help_text += escape(f" If they leave, their tokens end here for good: {names}.")


class NewPersonForm(RoleForm):
    username = forms.CharField(
        widget=widgets.UnfoldAdminTextInputWidget({"autocapitalize": "none", "autocomplete": "off"}),
        help_text="One that nobody has had before.",
    )
    new_role = forms.ChoiceField(
        label="Role", choices=Role.choices, widget=widgets.UnfoldAdminSelectWidget, help_text=ROLES
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        password = self.fields["password"]
        password.label, password.required, password.help_text = "Password", True, ""


@register(Membership, site=site)
class PeopleAdmin(Records):
    to_view = to_edit = Right.OWN
    offers_only_save = True
    list_select_related = ("user",)
    list_before_template = "invitations/offer.html"
    list_display = ("user", "username", "role")
    search_fields = ("user__username", "user__first_name", "user__last_name", "user__email")

    def username(self, row: Membership) -> str:
        return row.user.username

    def get_fields(self, request: BranchRequest, obj: object = None) -> tuple[str, ...]:
        fields = ("name", "email", "new_role", "language", "password")
        return fields if obj else ("username", *fields)

    def get_form(self, request: BranchRequest, obj: Any = None, **options: Any) -> Any:
        return super().get_form(request, obj, form=RoleForm if obj else NewPersonForm, **options)

    def store(self, request: BranchRequest, row: Membership, entered: dict[str, Any]) -> None:
        role = None if entered["new_role"] == NO_ROLE else Role(entered["new_role"])
        if not row.pk and role:
            user = User(username=entered["username"], first_name=entered["name"], email=entered["email"])
            user.language = entered["language"]
            user.set_password(entered["password"])
            saved = services.add_person(actor=request.user, branch=request.branch, user=user, role=role)
            row.pk, row.user, row.branch, row.role = saved.pk, user, request.branch, role
            return
        login = {field: entered[field] for field in ("name", "email", "password", "language")}
        done = edit_person(actor=request.user, branch=request.branch, user=row.user, role=role, **login)
        if entered["password"]:
            update_session_auth_hash(request, row.user)
        self.message_user(request, " ".join(f"{line.rstrip('.')}." for line in done or ["Nothing was changed"]))

    def response_change(self, request: BranchRequest, obj: Membership) -> HttpResponse:
        """`store` has said what happened. Someone who has left has no page, and an owner may have stepped down."""
        return redirect(
            "admin:branches_membership_changelist" if Right.OWN in rights_of(request.user, request.branch) else "/"
        )


class PolicyForm(RecordForm):
    def clean_delivery_work(self) -> Decimal:
        return self.cleaned_data["delivery_work"] or Decimal(0)


@register(Policy, site=site)
class PolicyAdmin(Records):
    """Adding one starts from the policy in force. Past versions never change."""

    to_edit, form = Right.OWN, PolicyForm
    exclude = ("branch",)
    list_display = ("__str__", "objective", "days", "budget", "delivery_work")
    search_fields = ("number", "objective")
    ordering = ("-number",)

    def has_change_permission(self, request: BranchRequest, obj: object = None) -> bool:
        return False

    def get_changeform_initial_data(self, request: BranchRequest) -> dict[str, Any]:
        return model_to_dict(policy_of(request.branch))

    def store(self, request: BranchRequest, row: Policy, entered: dict[str, Any]) -> None:
        saved = set_policy(actor=request.user, branch=request.branch, **entered)
        row.pk, row.number = saved.pk, saved.number
