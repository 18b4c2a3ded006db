from django.contrib import admin
from django.urls import include, path

import restock.admin  # noqa: F401
from restock.web import errors

urlpatterns = [
    path("admin/", admin.site.urls),
    path("", include("restock.web.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.fault
