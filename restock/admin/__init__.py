"""Data entry and the read-only audit console."""
