from django.urls import path

from restock.web.stock import (
    counting,
    entries,
    item,
    overview,
    real_use,
    sold_out,
    transfer_correction,
    transfers,
    waste,
)

urlpatterns = [
    path("stock/", overview.stock, name="stock"),
    path("stock/items/<int:pk>/", item.item, name="stock-item"),
    path("stock/items/<int:pk>/as-written/", real_use.switch, name="real-use-switch"),
    path("stock/items/<int:pk>/adopt/", real_use.adopt, name="real-use-adopt"),
    path("stock/real-use/", real_use.overview, name="real-use"),
    path("stock/count/", counting.sheet, name="count"),
    path("stock/count/worker.js", counting.offline_worker, name="count-worker"),
    path("stock/count/sync/", counting.sync, name="count-sync"),
    path("stock/count/units/<int:pk>/", counting.define_unit, name="count-unit"),
    path("stock/count/finish/", counting.finish, name="count-finish"),
    path("stock/count/print/", counting.printable, name="count-print"),
    path("stock/counts/<int:pk>/", counting.findings, name="stocktake"),
    path("stock/waste/", waste.choose, name="waste"),
    path("stock/waste/<int:pk>/", waste.record, name="waste-item"),
    path("stock/waste/<int:pk>/past-date/", waste.discard, name="waste-past-date"),
    path("stock/sold-out/", sold_out.dishes, name="sold-out"),
    path("stock/sold-out/<int:pk>/", sold_out.mark, name="sold-out-dish"),
    path("stock/entries/<int:pk>/undo/", entries.undo, name="stock-undo"),
    path("stock/transfers/", transfers.transfers, name="transfers"),
    path("stock/transfers/new/", transfers.send, name="transfer-send"),
    path("stock/transfers/<int:pk>/", transfers.transfer, name="transfer"),
    path("stock/transfers/<int:pk>/correct/", transfer_correction.correct_sent, name="transfer-correct"),
    path("stock/arrivals/<int:pk>/correct/", transfer_correction.correct_arrived, name="arrival-correct"),
]
