from django.urls import include, path

from restock import admin
from restock.admin.entry import sales_from_stock
from restock.api import site as api
from restock.web import errors

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/", api.urls()),
    path("stock/sales/", sales_from_stock, name="stock-sales"),
    path("", include("restock.web.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.fault
