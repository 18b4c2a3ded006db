"""The tool that only a page has: showing the manager a part of the site."""

from typing import Literal

from django.urls import reverse

from engine.values import Frozen
from restock.tools.contract import Caller


class SectionQuery(Frozen):
    section: Literal["today", "plan", "orders", "stock", "forecast", "menu", "reports", "proposals", "branches"]


class Section(Frozen):
    showing: str
    address: str


def show_section(caller: Caller, asked: SectionQuery) -> Section:
    """Show the manager a section of ReStock in this tab. Calls that are waiting go on waiting."""
    return Section(showing=asked.section, address=reverse(asked.section))
