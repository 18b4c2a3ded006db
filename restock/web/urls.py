"""Each page's module lists its own addresses in `urlpatterns`."""

from django.urls import include, path

urlpatterns = [
    path("", include("restock.web.health")),
    path("", include("restock.web.account")),
]
