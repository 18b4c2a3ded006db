"""What tax does to a branch's figures. Offers, orders and stock are always held without it."""

from decimal import Decimal

from planning.branches.fields import to_money
from planning.branches.models import Branch

TAX_SETTINGS = ("reclaims_tax", "prices_include_tax", "sales_tax_percent")


def cost_to_kitchen(branch: Branch, net: Decimal, tax: Decimal) -> Decimal:
    """Tax on a purchase is a cost only to a kitchen that cannot reclaim it."""
    return net if branch.reclaims_tax else net + tax


def net_of_tax(branch: Branch, charged: Decimal, percent: Decimal | None = None) -> Decimal:
    """What the kitchen keeps of a menu price or of takings. `percent` is a dish's own rate, if it has one."""
    rate = branch.sales_tax_percent if percent is None else percent
    return to_money(charged * 100 / (100 + rate)) if branch.prices_include_tax and rate else charged
