"""Every route of the site as real addresses in the busy kitchen, and a visitor who leaves no trace at them."""

import re
from copy import deepcopy
from dataclasses import dataclass

from django.contrib.auth.tokens import default_token_generator
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.db.models import Model
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils.http import urlsafe_base64_encode

from planning.books.models import Package
from planning.catalogue.models import Closure, Dish, Ingredient, KitchenUnit, Modifier, Offer, Supplier
from planning.proposals.models import ProposalKind
from planning.tills.vendors import offered
from restock import admin
from restock.tools.registry import TOOLS
from restock.web.books.figures import FILES
from restock.web.forecast import occasions
from restock.web.proposals import by_hand
from restock.web.reports.pages import TOPICS
from tests.kitchen import MON
from tests.restock.busy_kitchen import undone

SHARED = (Ingredient, KitchenUnit, Dish, Modifier, Supplier, Offer, Closure)
WRITE = re.compile(r'(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "(\w+)"')
# Django names neither its catch-all nor the old address of each change page.
UNNAMED = "admin:unnamed"


@dataclass(frozen=True)
class Door:
    name: str
    url: str
    is_the_branchs: bool = False
    """It names a row that no other branch shares."""
    json: object = None


def routes(patterns=None, namespace=""):
    """Name and pattern."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, f"{entry.namespace}:" if entry.namespace else namespace)
        else:
            yield namespace + (entry.name or "unnamed"), entry.pattern


def doors(kitchen):
    rows, queries, bodies = _arguments(kitchen), _queries(kitchen), _json(kitchen)
    for name, pattern in dict(routes()).items():
        if name in ("tool", UNNAMED):
            continue
        assert name in rows or not pattern.regex.groups, f"Say which of the kitchen's rows {name} takes."
        for arguments in rows.get(name, [()]):
            values = [_value(row, part) for row, part in zip(arguments, pattern.regex.groupindex, strict=True)]
            ours = any(isinstance(row, Model) and not isinstance(row, SHARED) for row in arguments)
            url = reverse(name, args=values, query=queries.get(name))
            yield Door(name, url, ours, bodies.get(name))
    yield Door(UNNAMED, f"/admin/catalogue/dish/{kitchen.soup.pk}/")
    yield Door(UNNAMED, "/admin/catalogue/dish")
    for name, tool in TOOLS.items():
        at = {"branch_id": kitchen.branch.pk} if "branch_id" in tool.schema["properties"] else {}
        ours = name not in ("list_branches", "show_section")
        yield Door(f"tool:{name}", reverse("tool", args=[name]), ours, kitchen.examples.get(name, {}) | at)


def _value(row, part):
    return getattr(row, "number" if part == "number" else "pk") if isinstance(row, Model) else row


def _arguments(k):
    """Route name to the arguments of each of its addresses."""
    branch, price = k.branch, k.proposals[ProposalKind.PRICE_CHANGE]
    reset = urlsafe_base64_encode(str(k.staff.pk).encode()), default_token_generator.make_token(k.staff)
    table = {
        "switch_branch api:stock api:prep api:plan api:post_tickets api:post_day": [branch],
        "api:plan_version": [(branch, k.version)],
        "setup": ["a-guess"],
        "password-reset": [reset],
        "join": [k.link],
        "invitation-withdraw": [k.invitation],
        "token-revoke": [k.agent],
        "plan-version plan-outlook plan-changes plan-gaps plan-approve plan-reject": [k.version],
        "plan-choose": [k.version.number],  # only compared with the newest
        "plan-line plan-line-packs": [k.line],
        "plan-folded plan-instead": [k.line.delivery],
        "plan-edit-undo": [k.line_edit],
        "plan-outage-lift": [k.outage],
        "assessment assessment-snapshot": [k.version.assessment],
        "instruction": [k.said],
        "review": [branch.reviews.first()],
        "order": [k.order, k.unsent, k.lost],
        "order-pdf order-confirm order-reopen order-settle order-amend order-receive": [k.order],
        "today-waiting today-received today-send": [k.order],
        "order-send order-take-back": [k.unsent],
        "delivery delivery-correct": [k.receipt],
        "delivery-return offer-update": [k.received],
        "invoice": k.branch.invoice_drafts.all(),
        "invoice-answer invoice-receive invoice-book invoice-place invoice-edit invoice-line-add": [k.draft],
        "first-invoices-check": [k.draft, k.old_invoice],
        "first-invoices-undo": [k.invoice_import],
        "invoice-line": [k.draft_line],
        "invoice-file": [k.draft_file],
        "invoice-page": [(k.draft_file, 1)],
        "credit return-correct": [k.credit],
        "settlement-correct": [k.settlement],
        "admin:house_refund_take_back": [k.refund],
        "held-approve held-drop": [k.held],
        "standing-stop standing-edit": [k.standing],
        "plan-pin plan-unpin stock-item count-unit waste-item waste-past-date": [k.veg],
        "item item-edit item-unit item-buying item-pack offer-add": [k.veg],
        "real-use-switch real-use-adopt freeze thaw freezer-waste": [k.veg],
        "batch batch-old prep-edit prep-made prep-count prep-assume": [k.sauce],
        "prep-label prep-undo": [k.batch],
        "dish dish-edit forecast-dish sold-out-dish": [k.soup],
        "modifier modifier-edit": [k.extra],
        "offer-edit": [k.crate],
        "unit-remove": [KitchenUnit.objects.get()],
        "merge": [(k.twin, k.veg)],
        "stocktake": [k.stocktake],
        "stock-undo admin:ledger_fact_retract": [k.wasted],
        "transfer": [k.transfer, k.lent, k.arrival.transfer],
        "transfer-correct": [k.lent],
        "arrival-correct": [k.arrival],
        "occasion-add": occasions.FORMS,
        "occasion-call-off": [k.booking],
        "report report-csv": TOPICS,
        "books-csv": FILES,
        "books-reopen": [k.closing],
        "books-accounts": Package.values,
        "books-export-file": [(k.export, 1)],
        "books-export-take-back": [k.export],
        "import": [k.imported, k.faulty_import],
        "import-answers import-confirm import-discard": [k.faulty_import],
        "import-undo": [k.imported],
        "import-template": ["sales"],
        "till-name till-name-parts": [branch.till_names.first()],
        "till-key": offered(),
        "till-locations": [k.till_key],
        "till-take-back": [k.past_location],
        "proposal": k.proposals.values(),
        "proposal-answer proposal-withdraw proposal-elasticity tool-cancel": [price],
        "proposal-order-back": [k.proposals[ProposalKind.PURCHASE_ORDER]],
        "proposal-new": by_hand.FORMS,
        "standing-approval-revoke": [k.standing_approval],
        "demo-play": ["promotion"],
        "demo-tour": [1],
        "admin:view_on_site": [(ContentType.objects.get_for_model(k.order).pk, k.order)],
        "admin:app_list": ["catalogue"],
    }
    for model in admin.site._registry:
        pages = (
            f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}" for page in ("change", "history", "delete")
        )
        table[" ".join(pages)] = [model.objects.earliest("pk")]
    return {
        name: [row if isinstance(row, tuple) else (row,) for row in rows]
        for names, rows in table.items()
        for name in names.split()
    }


def _queries(k):
    with_a_supplier = ("order-new", "order-arrange", "delivery-receive", "standing-start")
    return {
        **{name: {"supplier": k.grocer.pk} for name in with_a_supplier},
        "item-unit": {"unit": "g"},
        "instruction": {"as": "waste"},
        "admin:search": {"s": "e", "extended": 1},
        "admin:autocomplete": {"app_label": "catalogue", "model_name": "offer", "field_name": "ingredient"},
    }


def _json(k):
    return {
        "count-sync": [{"key": "a" * 32, "area": k.area.pk, "ingredient": k.veg.pk, "text": "2"}],
        "api:post_tickets": {"lines": [{"at": f"{MON}T09:45", "ticket": "18", "item": "Tea", "quantity": 1}]},
        "api:post_day": {"day": str(MON), "portions": {"Tea": 1}},
    }


class Visitor(Client):
    def __init__(self, user=None, token=None, branch=None):
        headers = {"Authorization": token and f"Bearer {token}", "X-Branch": branch and str(branch.pk)}
        headers = {name: value for name, value in headers.items() if value} | {"Idempotency-Key": "once"}
        super().__init__(raise_request_exception=False, headers=headers)
        if user:
            self.force_login(user)

    def knock(self, method, door, form=None):
        """The response, with the tables that were `written`. The database and the cookies are then put back."""
        written, cookies = set(), deepcopy(self.cookies)

        def watch(execute, sql, *rest):
            written.update(WRITE.findall(sql))
            return execute(sql, *rest)

        with undone(), connection.execute_wrapper(watch):
            if method == "GET":
                response = self.get(door.url)
            elif door.json is None:
                response = self.post(door.url, form)
            else:
                response = self.post(door.url, door.json, "application/json")
            response.body = response.getvalue()
        response.written, self.cookies = written, cookies
        return response
