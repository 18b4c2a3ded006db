"""Every write to drafts and invoices."""
