from django.urls import path

from restock.web.console import branches, calls, page

urlpatterns = [
    path("agents/", page.console, name="console"),
    path("agents/tokens/", page.tokens, name="tokens"),
    path("agents/tokens/<int:pk>/revoke/", page.revoke, name="token-revoke"),
    path("agents/tools/", calls.listing, name="tools"),
    path("agents/tools/<str:name>/", calls.call, name="tool"),
    path("agents/proposals/<int:pk>/withdraw/", calls.withdraw, name="tool-cancel"),
    path("branches/", branches.overview, name="branches"),
]
