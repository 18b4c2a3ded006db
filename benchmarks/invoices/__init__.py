"""Made-up invoices from known orders, to measure the reader."""
