from django.urls import path

from restock.web.prep import batch, label, listing

urlpatterns = [
    path("prep/", listing.page, name="prep"),
    path("prep/print/", listing.printable, name="prep-print"),
    path("prep/<int:pk>/", batch.card, name="batch"),
    path("prep/<int:pk>/made/", listing.made, name="prep-made"),
    path("prep/<int:pk>/count/", listing.count, name="prep-count"),
    path("prep/<int:pk>/assume/", listing.assume, name="prep-assume"),
    path("prep/batches/<int:pk>/undo/", listing.undo, name="prep-undo"),
    path("prep/batches/<int:pk>/label/", label.label, name="prep-label"),
    path("stock/batches/", listing.old_address, name="batches"),
    path("stock/batches/<int:pk>/", batch.card, name="batch-old"),
]
