"""The admin site. A role at the branch opens it, and signing in is left to the main site."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from unfold.sites import UnfoldAdminSite

from planning.branches.access import Right
from restock.admin import entry
from restock.admin.entry_forms import FORMS
from restock.admin.menu import sections_for
from restock.web.navigation import OFFICE_TABS, Entry
from restock.web.request import BranchRequest


class RecordsSite(UnfoldAdminSite):  # type: ignore[misc]
    def has_permission(self, request: HttpRequest) -> bool:
        return Right.READ in getattr(request, "rights", ())

    def extra_urls(self) -> list[URLPattern]:
        sheets = [
            path(f"ledger/{name}/add/", self.admin_view(entry.enter), {"kind": kind}, name=f"ledger_{name}_add")
            for name, kind in FORMS.items()
        ]
        take_back = self.admin_view(entry.take_back)
        take_back_refund = self.admin_view(entry.take_refund_back)
        return [
            *sheets,
            path("ledger/fact/<int:pk>/take-back/", take_back, name="ledger_fact_retract"),
            path("house/refund/<int:pk>/take-back/", take_back_refund, name="house_refund_take_back"),
        ]

    def each_context(self, request: BranchRequest) -> dict[str, Any]:
        look = {
            "site_title": "ReStock",
            "site_header": "ReStock",
            "site_subheader": request.branch.name,
            "site_icon": static("mark.svg"),
            "site_favicons": [{"rel": "icon", "href": static("mark.svg")}],
            "styles": [static("css/tokens.css"), static("css/admin.css")],
            "show_history": False,
        }
        return {**super().each_context(request), **look}

    def get_sidebar_list(self, request: BranchRequest) -> list[dict[str, Any]]:
        def link(to: Entry) -> dict[str, Any]:
            active = to not in OFFICE_TABS and request.path.startswith(to.url)
            return {"title": to.label, "link": to.url, "active": active, "has_permission": True}

        sections = sections_for(request.rights)
        return [{"title": title, "items": [link(to) for to in entries]} for title, entries in sections.items()]

    def index(self, request: BranchRequest, extra_context: object = None) -> HttpResponse:
        return render(request, "admin/records/index.html", {"sections": sections_for(request.rights)})

    def app_index(self, request: HttpRequest, app_label: str, extra_context: object = None) -> HttpResponse:
        return redirect("admin:index")

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        return redirect_to_login(request.GET.get("next", reverse("admin:index")), settings.LOGIN_URL)

    def password_change(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        return redirect("password")


site = RecordsSite()
