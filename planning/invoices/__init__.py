"""Suppliers' invoices and credit notes: reading them, matching them to deliveries, and booking them."""
