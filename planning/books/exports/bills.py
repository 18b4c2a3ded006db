"""Booked invoices in an accounts package's terms, and which of them have still to go."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.db.models import Max, QuerySet
from django.db.models.functions import Abs

from planning.books.figures import Heading, Terms
from planning.books.models import Accounts, DateOrder, ExportedBill, Package
from planning.books.month_end import closed_terms
from planning.books.months import Month
from planning.books.purchases import heading_of
from planning.branches.models import DAY, Branch
from planning.branches.tax import cost_to_kitchen
from planning.branches.wording import plain, some_of
from planning.invoices.models import Invoice, InvoiceLine
from planning.invoices.selectors import booked_invoices
from planning.reports.table import total

NO_TAX, UNSTATED = "none", "unstated"
LONGEST_NUMBER = {Package.XERO: 255, Package.QUICKBOOKS: 21}


@dataclass(frozen=True)
class Row:
    account: str
    tax_name: str
    description: str
    net: Decimal
    tax: Decimal


@dataclass(frozen=True)
class Bill:
    """As the supplier billed it. A credit note's amounts are negative."""

    invoice: Invoice
    supplier: str
    number: str
    day: str
    due: str
    rows: list[Row]

    @property
    def total(self) -> Decimal:
        return total(row.net + row.tax for row in self.rows)

    @property
    def as_sent(self) -> list[str]:
        return [self.supplier, self.number, self.day, f"{self.total:f}"]


def tax_key(branch: Branch, rate: Decimal | None, tax: Decimal) -> str:
    """Tax that is not reclaimed goes into the amount, so the package is told of none."""
    if not branch.reclaims_tax:
        return NO_TAX
    if rate is None:
        return UNSTATED if tax else NO_TAX
    return plain(rate)


def tax_keys(branch: Branch) -> list[str]:
    """Those that the branch's invoices have had, lowest rate first. A closed month may have reclaimed its tax."""
    now = Terms.now(branch)
    taxed = max((now, *closed_terms(branch, now).values()), key=lambda terms: terms.reclaims_tax).as_branch()
    lines = InvoiceLine.objects.filter(invoice__branch=branch, invoice__reversal=None).order_by()
    taxes = lines.values_list("tax_rate").annotate(most=Max(Abs("tax")))
    rows = sorted(taxes, key=lambda row: (row[0] is None, row[0]))
    return list(dict.fromkeys([NO_TAX, *(tax_key(taxed, rate, tax) for rate, tax in rows)]))


def tax_label(key: str) -> str:
    return {NO_TAX: "No tax", UNSTATED: "Tax with no rate stated"}.get(key, f"Tax at {key}%")


def _in_force(branch: Branch, package: str) -> QuerySet[ExportedBill]:
    return ExportedBill.objects.filter(export__branch=branch, export__package=package, export__reversal=None)


def to_void(branch: Branch, package: str) -> list[ExportedBill]:
    """Exported and taken back since, with no export to say so yet."""
    gone = _in_force(branch, package)
    told = gone.filter(is_void=True).values("invoice")
    taken_back = gone.filter(is_void=False, invoice__reversal__isnull=False).exclude(invoice__in=told)
    return list(taken_back.select_related("export", "invoice__supplier", "invoice__reversal").order_by("id"))


class Waiting:
    """What an export would hold now, and what must be named before it can be made."""

    def __init__(self, accounts: Accounts, until: date) -> None:
        self._accounts, self._branch = accounts, accounts.branch
        self._now = Terms.now(self._branch)
        self._closed = closed_terms(self._branch, self._now)
        self._lacking: dict[str, None] = {}
        gone = _in_force(self._branch, accounts.package).values("invoice")
        invoices = booked_invoices(self._branch, accounts.first_day or date.min, until).exclude(pk__in=gone)
        self.bills = [self._bill(invoice) for invoice in invoices]
        self.to_void = to_void(self._branch, accounts.package)

    @property
    def has_credits(self) -> bool:
        return any(bill.total < 0 for bill in self.bills)

    @property
    def obstacle(self) -> str:
        if not self._lacking:
            return ""
        return f"{self._accounts.get_package_display()} needs {', '.join(self._lacking)}."

    def _bill(self, invoice: Invoice) -> Bill:
        """A bill that is dated in a closed month goes by that month's settings, however late it is exported."""
        accounts, groups = self._accounts, defaultdict(list)
        terms = self._closed.get(Month.of(invoice.date), self._now)
        taxed = terms.as_branch()
        for line in invoice.lines.all():
            heading = heading_of(terms, line.kind, line.ingredient_id)
            groups[self._account(heading), self._tax_name(taxed, line)].append(line)
        dates = "%d/%m/%Y" if accounts.date_order == DateOrder.DAY_FIRST else "%m/%d/%Y"
        due = invoice.due or invoice.date + (0 if invoice.is_credit else accounts.days_to_pay) * DAY
        return Bill(
            invoice=invoice,
            supplier=_one_line(accounts.supplier_names.get(str(invoice.supplier_id)) or invoice.supplier.name),
            # The end of a long number is what tells it from the next.
            number=(_one_line(invoice.number) or f"RS-{invoice.pk}")[-LONGEST_NUMBER[Package(accounts.package)] :],
            day=invoice.date.strftime(dates),
            due=due.strftime(dates),
            rows=[self._row(taxed, account, tax_name, lines) for (account, tax_name), lines in groups.items()],
        )

    def _row(self, taxed: Branch, account: str, tax_name: str, lines: list[InvoiceLine]) -> Row:
        net, tax = total(line.net for line in lines), total(line.tax for line in lines)
        amount = cost_to_kitchen(taxed, net, tax)
        description = some_of(dict.fromkeys(_one_line(line.description) for line in lines))
        return Row(account, tax_name, description or "Goods", amount, net + tax - amount)

    def _account(self, heading: Heading) -> str:
        if not (code := self._accounts.codes.get(heading, "")):
            self._lacking[f"an account for “{heading.label}”"] = None
        return str(code)

    def _tax_name(self, taxed: Branch, line: InvoiceLine) -> str:
        accounts, key = self._accounts, tax_key(taxed, line.tax_rate, line.tax)
        # QuickBooks has no tax codes where its tax is switched off, as it is for purchases in the United States.
        is_off = accounts.package == Package.QUICKBOOKS and not accounts.tax_names
        if key not in accounts.tax_names and not (is_off and (key == NO_TAX or not line.tax)):
            self._lacking[f"a name for “{tax_label(key)}”"] = None
        return str(accounts.tax_names.get(key, ""))


def _one_line(text: str) -> str:
    return " ".join(text.split())
