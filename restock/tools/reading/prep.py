"""The prep list."""

from restock.prep_readings import PrepReading, read_prep
from restock.tools.contract import AtBranch, Caller
from restock.tools.replies import Page, Paged


class PrepQuery(AtBranch, Paged):
    pass


def list_prep(caller: Caller, asked: PrepQuery) -> Page[PrepReading]:
    """The prep list: for each prep that is made in batches, what is on hand, what is needed until it can next be made,
    how much to start, and which ingredients are lacking. By station, in the order of making.
    """
    return Page[PrepReading].of(read_prep(caller.branch(asked)), asked, lambda reading: reading)
