from django.contrib import admin
from django.urls import path

import restock.admin  # noqa: F401

urlpatterns = [
    path("admin/", admin.site.urls),
]
