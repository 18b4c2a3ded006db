"""Data entry and the read-only audit console. Each module registers its pages with `site`."""

from restock.admin import catalogue, console, people, supply
from restock.admin.site import site

__all__ = ["catalogue", "console", "people", "site", "supply"]
