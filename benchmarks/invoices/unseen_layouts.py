"""Layouts that are kept apart from those that the reader was developed against."""

from benchmarks.invoices.layouts import Layout

UNSEEN: dict[str, Layout] = {}
