from django.urls import path

from restock.web.freezer import moving, overview

urlpatterns = [
    path("stock/freezer/", overview.freezer, name="freezer"),
    path("stock/freezer/<int:pk>/freeze/", moving.freeze, name="freeze"),
    path("stock/freezer/<int:pk>/thaw/", moving.thaw, name="thaw"),
    path("stock/freezer/<int:pk>/waste/", moving.discard, name="freezer-waste"),
]
