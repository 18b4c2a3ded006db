"""Each page's module lists its own addresses in `urlpatterns`."""

from django.urls import include, path

urlpatterns = [
    path("", include("restock.web.health")),
    path("", include("restock.web.installing")),
    path("", include("restock.web.account")),
    path("", include("restock.web.setup")),
    path("", include("restock.web.plans.urls")),
    path("", include("restock.web.instructions.pages")),
    path("", include("restock.web.reviews.pages")),
    path("", include("restock.web.orders.urls")),
    path("", include("restock.web.invoices.urls")),
    path("", include("restock.web.stock.urls")),
    path("", include("restock.web.freezer.urls")),
    path("", include("restock.web.prep.urls")),
    path("", include("restock.web.forecast.urls")),
    path("", include("restock.web.reports.pages")),
    path("", include("restock.web.books.urls")),
    path("", include("restock.web.imports.urls")),
    path("", include("restock.web.tills.pages")),
    path("", include("restock.web.first_invoices.pages")),
    path("", include("restock.web.mailboxes.pages")),
    path("", include("restock.web.demo.urls")),
    path("", include("restock.web.menu.urls")),
    path("", include("restock.web.proposals.urls")),
    path("", include("restock.web.console.urls")),
]
