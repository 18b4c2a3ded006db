"""A kitchen with one of everything, in which whatever can be typed holds markup, a formula and a header break."""

import csv
import io
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from functools import partial

import pytest
from django.db import transaction
from django.test import override_settings
from django.utils import timezone

from planning.backtests import worker as backtester
from planning.backtests.services import start_backtest
from planning.books.exports.bills import NO_TAX
from planning.books.figures import Heading
from planning.books.models import Package
from planning.books.months import Month
from planning.books.services.closing import close_month, reopen_month
from planning.books.services.exporting import export_bills, set_accounts, take_back_export
from planning.branches.models import Branch, Purpose, Role, User
from planning.branches.revisions import locked
from planning.branches.services import add_person, open_branch, revoke_role
from planning.branches.tokens import create_token
from planning.catalogue import services as catalogue
from planning.catalogue.models import Closure, Modifier, StorageArea
from planning.counting.services import Typed, enter_figures, finish_count
from planning.house.models import Shift, StaffMember
from planning.house.services.refunds import record_refund, take_back_refund
from planning.house.services.rota import save_shift, save_staff_member
from planning.house.services.rules import set_rules
from planning.house.services.tickets import Ticket, TicketLine, record_tickets
from planning.house.two_approvers import approve_one_of_two, end_first_approvals
from planning.imports import worker as importer
from planning.imports.reading.sales import SaleLine
from planning.imports.services.files import File
from planning.imports.services.live import record_live_tickets
from planning.imports.services.tickets import post_ticket_lines
from planning.imports.services.uploads import confirm_import, upload_file
from planning.imports.till.live_tickets import LiveTicket, SoldLine
from planning.invoices.models import Wording
from planning.invoices.services.taking_back import take_back_invoice
from planning.ledger.journal import Item
from planning.ledger.services.batches import record_batch
from planning.ledger.services.freezer import freeze_stock, thaw_stock
from planning.ledger.services.occasions import record_booking
from planning.ledger.services.prep_routines import set_routine
from planning.ledger.services.stock import record_count, record_waste
from planning.ledger.services.transfers import receive_transfer, send_transfer
from planning.mailboxes.models import Mailbox
from planning.orders.goods import Goods
from planning.orders.models import Method
from planning.orders.services.credit_corrections import correct_settlement
from planning.orders.services.credits import return_goods, settle_credit
from planning.orders.services.placing import record_outside_purchase
from planning.orders.services.second_approval import hold_purchase
from planning.orders.services.sending import begin_attempt, settle_attempt
from planning.orders.services.standing import start_standing_order
from planning.plans.models import PlanLine
from planning.plans.services.deciding import reject_version
from planning.plans.services.instructing import take_instruction
from planning.plans.services.reviewing import resolve_review
from planning.plans.services.steering import edit_line, pin_supplier
from planning.proposals.models import ProposalKind, Risk
from planning.proposals.parties import By
from planning.proposals.services.deciding import decide
from planning.proposals.services.standing import grant_standing_approval
from planning.tills.interface import Location
from planning.tills.models import Account, Connection, PastLocation, Problem
from planning.tills.services import start_reading
from restock.invitations import invite
from restock.tools import registry
from restock.tools.contract import Caller
from restock.web.console.examples import examples_at
from tests.invoicing import book, charge, draft_of, invoice_of, line
from tests.kitchen import MON, PASSWORD, SAT, SUN, TUE, WED, Kitchen, dec, key

# Unescaped, it makes an attribute or an element of this name.
MARK = "zq"
# With an underscore, so that no random token can spell it.
SECRET = "Hu_h"


def typed(words):
    return f"""{"=+-@"[len(words) % 4]}{words} "{MARK} '{MARK} <{MARK}>\r\nBcc: {MARK}"""


def private(words):
    """For what no other branch may read. Branches share the catalogue, and know each other's names."""
    return typed(f"{words} {SECRET}")


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture(scope="module")
def kitchen(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield BusyKitchen()


class BusyKitchen(Kitchen):
    def __init__(self):
        super().__init__(typed("Quay"), days=3, address=private("Road"), phone=typed("555"), is_demo=True)
        self._open_next_door()
        self._write_the_catalogue()
        self._trade()
        self._buy()
        self._bill()
        self._staff_the_house()
        self._import()
        self._connect_a_till()
        self._connect_a_mailbox()
        self._start_from_invoices()
        self._plan()
        self._propose()
        self._keep_the_books()

    def person(self, username, role):
        # Every branch's audit trail names whoever edits the shared catalogue.
        named = typed if role == Role.MANAGER else private
        names = {"first_name": named(role), "last_name": named("Tan")}
        user = User(username=username, email=f"{username}@example.com", **names)
        user.set_password(PASSWORD)
        return add_person(actor=self.owner, branch=self.branch, user=user, role=role).user

    def token(self, purpose):
        return create_token(actor=self.owner, name=private(purpose), purpose=purpose, branches=[self.branch])

    def _open_next_door(self):
        alike = {name: getattr(self.branch, name) for name in ("time_zone", "currency", "clock_offset")}
        self.depot, self.next_door = (
            open_branch(owner=self.owner, branch=Branch(name=typed(name), **alike)) for name in ("Shed", "Tarn")
        )
        self.outsider = User(username="outsider")
        self.outsider.set_password(PASSWORD)
        add_person(actor=self.owner, branch=self.next_door, user=self.outsider, role=Role.OWNER)
        revoke_role(actor=self.outsider, branch=self.next_door, user=self.owner)

    def _write_the_catalogue(self):
        manager = self.as_manager
        self.veg, self.twin = self.ingredient(typed("Leek")), self.ingredient(typed("Leeks"))
        self.edit(self.veg, category=typed("Veg"), second_name=typed("Puerro"))
        self.sauce = self.prep(typed("Sauce"), {self.veg: 1}, makes=2, stocked=True)
        set_routine(**self.as_manager, prep=self.sauce, station=typed("Wok")[:60], method=typed("Stir"))
        self.soup = self.dish(typed("Soup"), {self.veg: 0.2}, second_name=typed("Sopa"))
        self.extra = catalogue.save_modifier(**manager, modifier=Modifier(name=typed("Extra")))
        catalogue.set_modifier_recipe(**manager, modifier=self.extra, quantities={self.veg: dec(1)})
        catalogue.save_kitchen_unit(**manager, ingredient=self.veg, name=typed("tub"), quantity=dec(2), unit="kg")
        self.grocer = self.supplier(typed("Grocer"), phone=typed("556"), account_number=typed("A"), note=typed("Ring"))
        self.crate = self.offer(
            self.grocer, self.veg, 1, 2, code=typed("V1"), pack_name=typed("crate"), pack_words=typed("1x1")
        )
        self.edit(self.crate, pack_price=dec(3))
        outage = Closure(supplier=self.grocer, ingredient=self.veg, first_day=SUN, last_day=SUN)
        self.outage = catalogue.save_closure(**manager, closure=outage)
        self.buy_by("par", self.twin, 1)
        area = StorageArea(branch=self.branch, name=private("Chiller"))
        self.area = catalogue.save_storage_area(actor=self.manager, area=area, shelves=[(self.veg, dec(1))])

    def _trade(self):
        staff = self.as_staff
        self.history({self.soup: 30}, days=42)
        self.count({self.veg: 5, self.twin: 2, self.sauce: 1}, at=self.at(MON, "08:00"))
        self.batch = record_batch(**staff, prep=self.sauce, batches=dec("0.25"), key=key())
        self.wasted = record_waste(**staff, items=[Item(self.veg, dec(1))], note=private("Dropped"), key=key())
        figures = [(self.area.pk, self.veg.pk, "3"), (None, self.twin.pk, private("Some"))]
        enter_figures(**staff, typed=[Typed(key=key(), area=a, ingredient=i, text=text) for a, i, text in figures])
        self.stocktake = finish_count(**staff, key=key())
        self.booking = record_booking(
            **self.as_manager, name=private("Wedding"), day=TUE, portions={self.soup: dec(20)}, key=key()
        )
        record_count(actor=self.owner, branch=self.depot, items=[Item(self.veg, dec(9))], key=key())
        moved = {"quantities": {self.veg: dec(1)}, "note": private("Lent")}
        self.transfer = send_transfer(actor=self.owner, branch=self.depot, destination=self.branch, key=key(), **moved)
        came = send_transfer(actor=self.owner, branch=self.depot, destination=self.branch, key=key(), **moved)
        self.arrival = receive_transfer(actor=self.staff, transfer=came)
        freeze_stock(**staff, ingredient=self.veg, quantity=dec("0.2"), keeps_days=30, key=key())
        thaw_stock(**staff, ingredient=self.veg, quantity=dec("0.1"), key=key())
        self.lent = send_transfer(**staff, destination=self.depot, key=key(), **moved)

    def _buy(self):
        goods = {"supplier": self.grocer, "goods": [Goods.of_offer(self.crate, dec(2))], "note": private("Phoned")}
        came, self.order = (record_outside_purchase(**self.as_manager, **goods, arrives=MON, key=key()) for _ in "12")
        self.held = hold_purchase(**self.as_manager, **goods, day=TUE, key=key())
        self.receipt = self.receive(came, invoice=private("INV"), note=private("Late"))
        self.received = self.receipt.lines.get()
        self.credit = return_goods(
            actor=self.staff, line=self.received, quantity=dec(1), reason=private("Limp"), key=key()
        )
        slip = settle_credit(actor=self.manager, credit=self.credit, value=dec(2), key=key())
        self.settlement = correct_settlement(
            actor=self.manager,
            settlement=slip,
            value=dec(1),
            reference=private("CN"),
            reason=private("Slip"),
            key=key(),
        )
        self.standing = start_standing_order(
            **self.as_manager, supplier=self.grocer, weekdays=["sat"], packs={self.crate: dec(1)}, first_day=SAT
        )

    def _bill(self):
        printed = line(private("Leek"), 1, 4, code=private("C"), pack=private("6"), doubts=(private("Faint"),))
        found = {"number": private("A"), "doubts": (private("Torn"),)}
        self.draft = invoice_of(self, self.grocer, printed, line(private("Kale"), 1, 2), order=self.order, **found)
        self.draft_line, self.draft_file = self.draft.lines.first(), self.draft.files.get()
        self.draft.lines.update(one_is=private("1 kg"))
        draft_of(self, supplier_name=private("Grocer"), note=private("Mail"), name=private("Photo"))
        words = {name: typed(name) for name in ("code", "description", "one_is")}
        Wording.objects.create(supplier=self.grocer, key="leek", ingredient=self.veg, **words)
        self.booked = invoice_of(self, self.grocer, charge(private("Carriage"), 3), number=private("B"))
        take_back_invoice(actor=self.manager, invoice=book(self, self.booked), reason=private("Slip"))
        book(self, self.booked)

    def _keep_the_books(self):
        owner, month = {"actor": self.owner, "branch": self.branch}, Month.of(MON).before
        reopen_month(actor=self.owner, closing=close_month(**owner, month=month), reason=private("Early"))
        self.closing = close_month(**owner, month=month)
        names = {name: private(name) for name in ("tracking", "location")} | {
            "codes": dict.fromkeys(Heading.values, private("Code")),
            "tax_names": {NO_TAX: private("Exempt")},
            "supplier_names": {str(self.grocer.pk): private("Grocer Ltd")},
        }
        set_accounts(**owner, package=Package.XERO, date_order="day", **names)
        export = partial(export_bills, **owner, package=Package.XERO, until=SUN)
        take_back_export(actor=self.owner, export=export(key=key()), reason=private("Lost"))
        self.export = export(key=key())

    def _staff_the_house(self):
        cook = StaffMember(branch=self.branch, name=private("Ana"), job=private("Cook"), hourly_cost=dec(15))
        save_staff_member(actor=self.manager, member=cook)
        shift = Shift(branch=self.branch, staff=cook, starts=self.at(WED, "11:00"), ends=self.at(WED, "15:00"))
        save_shift(actor=self.manager, shift=shift)
        ticket = Ticket(
            " ".join(private("17").split()), self.at(MON, "09:30"), [TicketLine(self.soup, dec(2), dec(24))]
        )
        record_tickets(**self.as_staff, tickets=[ticket])
        bill = self.branch.customer_orders.get()
        self.refund, twice = (
            record_refund(actor=self.manager, order=bill, amount=dec(1), reason=private("Cold"), key=key())
            for _ in "12"
        )
        take_back_refund(actor=self.manager, refund=twice, reason=private("Twice"))
        set_rules(actor=self.owner, branch=self.branch, minutes_to_decide=60)
        self.invitation, self.link = invite(actor=self.owner, branch=self.branch, name=typed("Bo"), role=Role.STAFF)

    def _import(self):
        long_ago = MON - timedelta(days=43)
        self.imported = self._upload("sales", ["date", "dish", "quantity"], [long_ago, private("Special"), 3])
        confirm_import(actor=self.manager, job=self.imported)
        importer.work(self.imported.pk)
        self.faulty_import = self._upload(
            "counts", ["ingredient", "quantity", private("Shelf")], [private("Kale"), private("Lots"), 1]
        )

    def _connect_a_till(self):
        """Its key cannot be decrypted, so no worker that meets this kitchen can call a vendor."""
        location = Location(private("Id"), private("Counter"), typed("Zone"))
        self.till_key = Account.objects.create(
            vendor="square", owner=self.owner, locations_json=[asdict(location)], added_at=timezone.now()
        )
        with locked(self.branch):
            start_reading(self.branch, self.till_key, location, first_day=MON)
        Connection.objects.update(problem=Problem.REFUSED, cause=private("No"), menu_version=private("1"))
        name, at = " ".join(private("Till").split()), self.at(MON - timedelta(days=44), "12:00")
        ticket = LiveTicket(name, at, at, (SoldLine(name, name, dec(1)),), number=name)
        record_live_tickets(**self.as_manager, source=name, tickets=[ticket])
        self.past_location = PastLocation.objects.create(branch=self.branch, source=name, label=private("Stall"))
        sold = SaleLine(when=at - timedelta(days=1), item=name, quantity=dec(1), ticket=name)
        post_ticket_lines(**self.as_manager, lines=[sold], key=key())

    def _connect_a_mailbox(self):
        """Its password cannot be decrypted, so no worker that meets this kitchen can call a server."""
        words = {name: private(name) for name in ("host", "username", "folder", "cause")}
        start = {"uid_validity": 1, "backlog_uid": 0, "backlog_since": MON, "connected_at": self.branch.now()}
        mailbox = Mailbox.objects.create(
            branch=self.branch, owner=self.owner, port=993, needs_owner=True, due_at=timezone.now(), **words, **start
        )
        skipped = [(private("File"), private("Reason"))]
        mailbox.messages.create(at=self.branch.now(), sender=private("From"), subject=private("Re"), skipped=skipped)

    def _start_from_invoices(self):
        self.old_invoice = draft_of(self, supplier_name=private("Dairy"), doubts=[private("Torn")])
        for words in (private("Cream 5 kg"), private("Deposit"), f"{self.veg} mix"):
            self.old_invoice.lines.create(description=words, quantity=1, amount=3, pack=private("box"))
        self.invoice_import = self.branch.invoice_imports.create(
            supplier=self.grocer,
            author=self.manager,
            at=self.branch.now(),
            summary=private("1 price"),
            undo_json={"wordings": [], "put_aside": [], "unnamed": []},
        )

    def _upload(self, kind, *rows):
        csv.writer(sheet := io.StringIO()).writerows(rows)
        job = upload_file(**self.as_manager, file=File(kind, private(kind), sheet.getvalue().encode()), key=key())
        importer.work(job.pk)
        return job

    def _plan(self):
        self.edit(self.crate, available=False)
        self.assess()
        resolve_review(actor=self.manager, review=self.branch.reviews.first(), note=private("Borrowed"))
        self.edit(self.crate, available=True)
        pin_supplier(**self.as_manager, ingredient=self.veg, supplier=self.grocer)
        reject_version(actor=self.manager, version=self.plan(), reason=private("Too dear"))
        self.plan()
        self.line_edit = edit_line(actor=self.manager, line=self.line, packs=self.line.packs + 1)
        self.plan()
        self.unsent = self.approve(early=True)[0]
        self.said = take_instruction(**self.as_staff, text=private("We threw away 1 kg of leek")).entry
        backtester.work(start_backtest(**self.as_manager, days=7).pk)

    @property
    def line(self):
        return PlanLine.objects.filter(delivery__version=self.version).first()

    def _propose(self):
        self.agent, self.agent_secret = self.token(Purpose.AGENT)
        self.examples = examples_at(self.branch)
        self.examples["propose_refund"]["amount"] = "1"
        self.examples["propose_purchase_order"]["lines"] = [{"offer_id": self.crate.pk, "packs": 1}]
        self.proposals = {kind: self._proposal(kind) for kind in ProposalKind}
        self.examples["wait_for_decision"] = {"proposal_id": self.proposals[ProposalKind.PRICE_CHANGE].pk}
        decide(
            proposal=self.proposals[ProposalKind.PURCHASE_ORDER],
            by=By(self.manager),
            approve=True,
            reason=private("Yes"),
        )
        refund = self.proposals[ProposalKind.REFUND]
        approve_one_of_two(self.branch, self.manager, subject=refund.subject, name=str(refund), reason="")
        end_first_approvals(self.branch, self.manager, self.owner)
        approve_one_of_two(self.branch, self.owner, subject=refund.subject, name=str(refund), reason=private("Fair"))
        self.lost = self.branch.orders.get(proposal__isnull=False)
        with override_settings(MAIL_CONFIGURED=True):
            begin_attempt(self.branch, self.lost, actor=self.manager, method=Method.EMAIL)
        settle_attempt(actor=self.manager, order=self.lost, arrived=False)
        limits = {"cash_ceiling": dec(1), "risk_ceiling": Risk.LOW, "most_uses": 1, "expires_at": self.at(SAT, "09:00")}
        self.standing_approval = grant_standing_approval(
            by=By(self.manager), branch=self.branch, kind=ProposalKind.SHIFT_CHANGE, key=key(), **limits
        )

    def _proposal(self, kind):
        arguments = self.examples[f"propose_{kind}"] | {"reason": private("Because")}
        caller = Caller(self.manager) if kind == ProposalKind.PRICE_CHANGE else Caller(self.owner, self.agent)
        reply = registry.call(caller, f"propose_{kind}", arguments)
        return self.branch.proposals.get(pk=reply.proposal_id)
