"""Bringing invoices in from a mailbox, over IMAP. What arrives is a draft, and the mail itself is left as it was."""
