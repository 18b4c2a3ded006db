"""Every route, tried by everyone. A new route needs a line in RULES, and one in walk.py if it takes arguments.

test_two_approvers.py tries each route to a change above the two-approver amount.
"""

from http import HTTPStatus

import pytest
from django.template.backends.django import Template

from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.models import Purpose, Role
from planning.branches.services import bring_in, grant_role, revoke_role
from planning.branches.tokens import create_token
from restock.tools import registry
from restock.tools.contract import Caller
from tests.kitchen import MON
from tests.restock.busy_kitchen import SECRET, kitchen, undone
from tests.restock.walk import Visitor, doors, routes

__all__ = ["kitchen"]
pytestmark = pytest.mark.django_db

# The key that a route asks for, or "for GET/for POST". A method that it does not serve gives 405 and needs none.
RULES = {
    "open": """healthz readyz language login logout setup join password-forgotten password-reset count-worker
        manifest offline offline-worker admin:login api:openapi-json api:openapi-view""",
    "read": """more password switch_branch branches checklist today demo-tour demo-tour-end console tools
        plan plan-poll plan-choose plan-outlook plan-changes plan-gaps plan-folded
        plan-line plan-versions plan-version assessments assessment assessment-snapshot
        prep prep-print prep-label freezer
        real-use reviews orders orders-past order order-pdf delivery credits standing-orders
        stock stock-item stocktake count-print transfers forecast forecast-accuracy forecast-dish backtest-progress
        reports report report-csv import-template menu dish preps modifiers modifier items item-pack recipe-line
        books books-stock books-register books-unmatched books-csv books-export-file
        items-csv proposals proposal proposal-tray standing-approvals
        invoices invoice-file invoice-page tool:list_invoices
        admin:index admin:app_list admin:search admin:autocomplete admin:jsi18n admin:logout admin:unnamed
        admin:password_change admin:password_change_done
        tool:get_business_snapshot tool:list_branches tool:list_menu tool:list_stock tool:list_customer_orders
        tool:get_dish_performance tool:list_shifts tool:list_staff tool:list_suppliers tool:list_offers tool:get_plan
        tool:list_prep tool:list_proposals tool:list_audit_log tool:show_section""",
    "read/record": "instruction transfer",
    "read/manage": "books-exports review credit backtest item invoice invoice-wordings",
    "record": """today-count today-waste today-sales today-closed today-estimate plan-now ask day-total
        today-waste-all today-waiting today-received spot-counts
        invoice-add invoice-type invoice-answer invoice-receive invoice-place invoice-edit invoice-line invoice-line-add
        order-receive delivery-receive delivery-return count count-sync count-finish
        prep-made prep-count prep-undo freeze thaw freezer-waste
        waste waste-item waste-past-date sold-out sold-out-dish batches batch batch-old stock-undo transfer-send
        stock-sales
        admin:ledger_count_add admin:ledger_sales_add admin:ledger_waste_add admin:ledger_correction_add
        admin:ledger_closed_add admin:ledger_fact_retract""",
    "manage": """plan-approve plan-reject plan-line-packs plan-edit-undo plan-pin plan-unpin plan-outage-lift
        invoice-book plan-instead real-use-switch real-use-adopt
        order-new order-take-back order-reopen held-approve held-drop
        delivery-correct return-correct settlement-correct transfer-correct arrival-correct
        admin:house_refund_take_back order-send today-send
        order-settle order-confirm order-amend order-arrange offer-update standing-start standing-stop
        count-unit occasion-add occasion-call-off dish-guesses usual-week demo demo-play
        imports import import-answers import-confirm import-discard import-undo till-names till-name till-name-parts
        till till-retry mailbox mailbox-read
        books-close books-sales books-export-take-back
        first-invoices first-invoices-add first-invoices-check first-invoices-undo
        prep-assume dish-add dish-edit prep-add prep-edit modifier-add modifier-edit item-add item-edit item-buying
        item-unit standing-edit
        offer-add offer-edit unit-remove duplicates merge
        proposal-new proposal-answer proposal-withdraw proposal-elasticity proposal-order-back
        standing-approval-grant standing-approval-revoke
        tool:propose_price_change tool:propose_menu_availability tool:propose_stock_correction
        tool:propose_purchase_order tool:propose_refund tool:propose_shift_change""",
    "own": """estimating tokens token-revoke invitations invitation-withdraw bring-in
        books-reopen books-accounts books-tax
        till-key till-locations till-disconnect till-take-back mailbox-connect mailbox-disconnect""",
    "proposer": "tool:wait_for_decision tool-cancel",
    "token": "api:branches api:stock api:prep api:plan api:plan_version",
    "till": "api:post_tickets api:post_day",
    "unused": "api:api-root admin:view_on_site",
}
# The keys to see, add and change a model's rows in the admin. Nobody deletes one.
ADMIN_RULES = {
    "read manage manage": """catalogue_ingredient catalogue_dish catalogue_modifier catalogue_supplier catalogue_offer
        catalogue_storagearea catalogue_buyingrule house_shift""",
    "read nobody nobody": """ledger_fact plans_assessment plans_planversion plans_decision orders_purchaseorder
        orders_receipt branches_auditentry house_customerorder house_refund proposals_proposal""",
    "read own nobody": "plans_policy",
    "manage manage manage": "house_staffmember",
    "own own own": "branches_branch branches_membership house_houserules",
}
KEYS = {
    "anonymous": "open",
    "auditor": "open read",
    "staff": "open read record",
    "manager": "open read record manage proposer",
    "owner": "open read record manage own",
    "agent": "open token",
    "till": "open token till",
    "outsider who names the branch": "open",
    "leaver, with their old session and token": "open",
    "rehire as staff, with their old token": "open read record",
}
# Being here is noted by these, whatever the answer.
BOOKKEEPING = {"django_session", "branches_token"}
# A tool says the same of someone else's branch or proposal as of one that does not exist.
NOT_THEIRS = ("You reach no branch", "You made no proposal")
REFUSALS = (*NOT_THEIRS, "does not let you", "cannot propose", "There is no tool")


@pytest.fixture(autouse=True)
def _no_traceback_for_each_refusal(caplog):
    caplog.set_level("ERROR", "django.request")


def locks():
    """Route name to the key for each method."""
    rules = {name: rule for rule, names in RULES.items() for name in names.split()}
    for rule, models in ADMIN_RULES.items():
        see, add, change = rule.split()
        pages = {"changelist": see, "history": see, "add": add, "change": f"{see}/{change}", "delete": "nobody"}
        rules |= {f"admin:{model}_{page}": key for model in models.split() for page, key in pages.items()}
    return {name: {"GET": rule.split("/")[0], "POST": rule.split("/")[-1]} for name, rule in rules.items()}


def visitor(kitchen, who):
    if who in Purpose.values:
        return Visitor(token=kitchen.token(Purpose(who))[1])
    if who.startswith(("leaver", "rehire")):
        return former_owner(kitchen, rehired=who.startswith("rehire"))
    if who.startswith("outsider"):
        return Visitor(kitchen.outsider, token=token_next_door(kitchen, Purpose.TILL)[1], branch=kitchen.branch)
    return Visitor(getattr(kitchen, who, None))


def former_owner(kitchen, *, rehired):
    person = kitchen.staff
    grant_role(actor=kitchen.owner, branch=kitchen.branch, user=person, role=Role.OWNER)
    _, secret = create_token(actor=person, name="Old", purpose=Purpose.TILL, branches=[kitchen.branch])
    browser = Visitor(person, token=secret, branch=kitchen.branch)
    revoke_role(actor=kitchen.owner, branch=kitchen.branch, user=person)
    if rehired:
        bring_in(actor=kitchen.owner, branch=kitchen.branch, user=person, role=Role.STAFF)
    return browser


def token_next_door(kitchen, purpose):
    return create_token(actor=kitchen.outsider, name="Theirs", purpose=purpose, branches=[kitchen.next_door])


def filled_in(k):
    """Good enough for every view that reads its form before its service asks who is calling."""
    return {
        "key": "k" * 32,
        "day": MON,
        "use_by": MON,
        "ingredient": k.veg.pk,
        "name": "pot",
        "reason": "Because",
        "act": "ignore",
        "days": 14,
        "supplier": k.grocer.pk,
        "method": "phone",
        "arrived": "yes",
        "verdict": "reject",
        "seen": 1,
        **dict.fromkeys(["packs", "value", "quantity", "elasticity", f"ingredient-{k.veg.pk}", f"dish-{k.soup.pk}"], 1),
        f"line-{k.transfer.sent.stock_lines.get().pk}": 1,
    }


def answer(response):
    status, goes_to = response.status_code, response.get("Location", "")
    if response.exc_info:
        return f"broken by {response.exc_info[1]!r}"
    if status == HTTPStatus.METHOD_NOT_ALLOWED:
        return "not served"
    # The admin sends people back to its first page, with a message, from a row that it cannot find.
    if status == HTTPStatus.NOT_FOUND or (
        goes_to == "/admin/" and "messages" in response.cookies and not response.written
    ):
        return "not found"
    in_words = status == HTTPStatus.UNPROCESSABLE_ENTITY and any(
        words.encode() in response.body for words in NOT_THEIRS
    )
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) or "login/?next=" in goes_to or in_words:
        return "refused"
    return "let in"


def walk(kitchen, person):
    form, rules = filled_in(kitchen), locks()
    for door in doors(kitchen):
        for method, key in rules[door.name].items():
            yield door, method, key, person.knock(method, door, form)


def test_every_route_has_a_rule_and_every_rule_a_route():
    names = {name for name, _ in routes()} - {"tool"} | {f"tool:{name}" for name in registry.TOOLS}
    assert names == locks().keys()


@pytest.mark.slow
@pytest.mark.parametrize("who", KEYS)
def test_a_door_opens_to_its_key_alone_and_whoever_is_refused_changes_nothing(kitchen, who, monkeypatch):
    is_member, faults = "read" in KEYS[who], []
    if is_member:
        # Drawing pages is most of the cost, and members may read them. test_text_stays_text.py draws every one.
        monkeypatch.setattr(Template, "render", lambda *_, **__: "")
    for door, method, key, response in walk(kitchen, visitor(kitchen, who)):
        got, written = answer(response), response.written - BOOKKEEPING
        wanted = {"let in" if key in KEYS[who].split() else "refused", "not served"}
        if door.name == "admin:login":
            wanted = {"refused"}  # it only points to the site's own sign-in
        elif key == "unused" or (door.name.startswith("api:") and who.startswith("outsider")):
            wanted |= {"not found", "let in" if door.name == "api:branches" else "refused"}
        may_write = (
            method == "POST" and got == "let in" and (key != "read" or door.name in ("password", "switch_branch"))
        )
        if got not in wanted or (written and not may_write):
            faults.append(f"{method} {door.url} ({door.name}: {key}): {got}, {response.status_code}, wrote {written}")
        if not is_member and "let in" not in wanted and SECRET.encode() in response.body:
            faults.append(f"{method} {door.url} ({door.name}) shows the branch's own words")
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_the_owner_of_another_branch_finds_none_of_our_rows_and_reads_none_of_our_words(kitchen):
    faults = []
    outsider = Visitor(kitchen.outsider, token=token_next_door(kitchen, Purpose.TILL)[1])
    for door, method, _, response in walk(kitchen, outsider):
        got, written = answer(response), response.written - BOOKKEEPING
        reached = door.is_the_branchs and (written or got not in ("not found", "refused", "not served"))
        if reached or got.startswith("broken") or SECRET.encode() in response.body:
            faults.append(f"{method} {door.url} ({door.name}): {got}, {response.status_code}, wrote {written}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("purpose", "next_door", "keys"),
    [
        (Purpose.AGENT, False, "read manage"),
        (Purpose.TILL, False, "read"),
        (Purpose.SCRIPT, False, "read"),
        (Purpose.AGENT, True, ""),
    ],
)
def test_a_token_reads_its_own_branches_and_only_an_agents_proposes(kitchen, purpose, next_door, keys):
    token = (token_next_door(kitchen, purpose) if next_door else kitchen.token(purpose))[0]
    tools = {door.name: door.json for door in doors(kitchen) if door.name.startswith("tool:")}
    answered = set()
    for name, arguments in tools.items():
        try:
            with undone():
                registry.call(Caller(token.user, token), name.removeprefix("tool:"), arguments)
        except (NotAllowedError, RefusedError) as error:
            assert any(words in str(error) for words in REFUSALS), error  # noqa: PT017
        else:
            answered.add(name)
    allowed = {name for name in tools if locks()[name]["POST"] in keys.split()}
    assert answered == allowed - {"tool:show_section"} | {"tool:list_branches"}
