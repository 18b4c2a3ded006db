from django.urls import path

from restock.web.books import accounts, closing, exports, figures, tax

urlpatterns = [
    path("books/", figures.cost, name="books"),
    path("books/stock/", figures.stock, name="books-stock"),
    path("books/register/", figures.register, name="books-register"),
    path("books/unmatched/", figures.unmatched, name="books-unmatched"),
    path("books/<slug:slug>.csv", figures.download, name="books-csv"),
    path("books/sales/", closing.sales, name="books-sales"),
    path("books/close/", closing.close, name="books-close"),
    path("books/closings/<int:pk>/reopen/", closing.reopen, name="books-reopen"),
    path("books/exports/", exports.overview, name="books-exports"),
    path("books/exports/<int:number>/files/<int:place>/", exports.download, name="books-export-file"),
    path("books/exports/<int:number>/take-back/", exports.take_back, name="books-export-take-back"),
    path("books/accounts/<slug:package>/", accounts.edit, name="books-accounts"),
    path("books/tax/", tax.edit, name="books-tax"),
]
