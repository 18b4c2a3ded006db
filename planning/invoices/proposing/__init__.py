"""Suppliers, items, packs and prices, proposed from invoices that have been read and not booked.

`piles.py` sorts the drafts by supplier, `products.py` says what one pile would add, and `services.py` saves what a
manager has checked. Nothing here books an invoice, so no stock and no debt comes of it.
"""
