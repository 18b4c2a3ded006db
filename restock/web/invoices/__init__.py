"""Invoices: adding them, checking them against their deliveries, and booking them."""
