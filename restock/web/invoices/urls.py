from django.urls import path

from restock.web.invoices import adding, answering, documents, editing, finishing, invoice, listing, placing, wordings

urlpatterns = [
    path("invoices/", listing.invoices, name="invoices"),
    path("invoices/add/", adding.add, name="invoice-add"),
    path("invoices/type/", adding.type_one, name="invoice-type"),
    path("invoices/wording/", wordings.wordings, name="invoice-wordings"),
    path("invoices/<int:pk>/", invoice.show, name="invoice"),
    path("invoices/<int:pk>/answer/", answering.answer, name="invoice-answer"),
    path("invoices/<int:pk>/receive/", finishing.receive, name="invoice-receive"),
    path("invoices/<int:pk>/book/", finishing.book, name="invoice-book"),
    path("invoices/<int:pk>/deliveries/", placing.place, name="invoice-place"),
    path("invoices/<int:pk>/edit/", editing.headings, name="invoice-edit"),
    path("invoices/<int:pk>/lines/add/", editing.add_line, name="invoice-line-add"),
    path("invoices/lines/<int:pk>/", editing.edit_line, name="invoice-line"),
    path("invoices/files/<int:pk>/", documents.download, name="invoice-file"),
    path("invoices/files/<int:pk>/<int:page>.jpg", documents.picture, name="invoice-page"),
]
