"""Data entry and the read-only audit console. Importing this makes it the project's admin site."""

from django.contrib import admin

from restock.admin import catalogue, console, people, supply
from restock.admin.site import site

__all__ = ["catalogue", "console", "people", "supply"]

admin.site = site
