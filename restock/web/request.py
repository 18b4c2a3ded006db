"""The request as a page's view receives it."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from planning.branches.access import Right
from planning.branches.models import Branch, User


class BranchRequest(HttpRequest):
    """From someone who is signed in and has a role at `branch`, whose time zone is active."""

    user: User
    branch: Branch
    branches: list[Branch]
    rights: set[Right]
    htmx: HtmxDetails
