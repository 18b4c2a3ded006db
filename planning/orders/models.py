import hashlib
from contextlib import suppress
from datetime import date
from decimal import Decimal

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from planning.branches import local
from planning.branches.append_only import AppendOnly
from planning.branches.fields import LARGEST, WeekdaysField, money_field, quantity_field, to_money, to_quantity
from planning.branches.models import Branch, User
from planning.branches.reversals import Reversal
from planning.branches.wording import describe_pack, plain, short_day
from planning.catalogue.models import Ingredient, Offer, Supplier
from planning.catalogue.units import MissingConversionError, after_merges
from planning.ledger.models import Fact
from planning.orders.claim_causes import CAUSES


class Status(models.TextChoices):
    APPROVED = "approved", gettext_lazy("Approved, not sent")
    WITHDRAWN = "withdrawn", pgettext_lazy("an order", "Withdrawn")
    FAILED = "failed", gettext_lazy("Not sent: it failed")
    SENDING = "sending", gettext_lazy("May have been sent")
    SENT = "sent", pgettext_lazy("an order", "Sent")
    CONFIRMED = "confirmed", pgettext_lazy("an order", "Confirmed")
    PART_RECEIVED = "part_received", gettext_lazy("Part received")
    CLOSED = "closed", pgettext_lazy("an order", "Closed")
    CANCELLED = "cancelled", pgettext_lazy("an order", "Cancelled")


UNSENT = (Status.APPROVED, Status.FAILED)
NEVER_PLACED = (*UNSENT, Status.WITHDRAWN)
# An attempt with no recorded result counts: buying twice is worse than asking the supplier.
COMMITTED = (Status.SENDING, Status.SENT, Status.CONFIRMED, Status.PART_RECEIVED)


class Origin(models.TextChoices):
    PLAN = "plan", gettext_lazy("From the plan")
    PROPOSAL = "proposal", gettext_lazy("From a proposal")
    OUTSIDE = "outside", gettext_lazy("Arranged outside the plan")
    STANDING = "standing", gettext_lazy("Standing order")


# The others were arranged with the supplier before they were recorded.
SENT_FROM_HERE = (Origin.PLAN, Origin.PROPOSAL)


class Method(models.TextChoices):
    EMAIL = "email", "E-mail"
    MESSAGE = "message", "Pasted into a message"
    PHONE = "phone", "Phoned in"


class Packs(local.ForTheReader, models.Model):
    """Packs of an ingredient, with the size and price that they had at the time."""

    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="%(class)ss")
    offer = models.ForeignKey(Offer, models.PROTECT, null=True, blank=True, related_name="%(class)ss")
    code = models.CharField(max_length=60, blank=True)
    pack_name = models.CharField(max_length=60, blank=True)
    pack_words = models.CharField(max_length=60, blank=True, default="")
    pack_size = quantity_field()
    pack_price = money_field()
    catch_weight = models.BooleanField(default=False)
    packs = quantity_field()

    class Meta:
        abstract = True
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{local.figure(self.packs)} × {self.shown_pack} {self.ingredient!s}"

    @property
    def pack(self) -> str:
        return describe_pack(self.pack_name, self.pack_size, self.ingredient.unit, self.pack_words)

    @property
    def shown_pack(self) -> str:
        return local.describe_pack(self.pack_name, self.pack_size, self.ingredient.unit, self.pack_words)

    @property
    def quantity(self) -> Decimal:
        return to_quantity(self.packs * self.pack_size)

    @property
    def cost(self) -> Decimal:
        return to_money(self.packs * self.pack_price)


class StandingOrder(local.ForTheReader, models.Model):
    """An arrangement that the supplier fills without being asked each time."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="standing_orders")
    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="standing_orders")
    weekdays = WeekdaysField()
    delivery_fee = money_field(default=Decimal(0))
    first_day = models.DateField(default=date.min, help_text="The first day on which its present terms hold.")
    booked_until = models.DateField(help_text="Each delivery up to this day has its order.")
    active = models.BooleanField(default=True)
    # Who approved its present terms. Orders from 0.1.0 name nobody.
    set_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    seconded_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    # One of those two, who has since stopped being a manager here.
    lapsed_with = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return _("%(supplier)s every %(days)s") % {"supplier": self.supplier, "days": local.weekdays(self.weekdays)}


class HeldPurchase(models.Model):
    """An outside purchase or a standing order that one manager has entered, and that needs a second approver."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="held_purchases")
    key = models.CharField(max_length=200, editable=False)
    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="+")
    goods = models.JSONField(encoder=DjangoJSONEncoder)
    day = models.DateField(help_text="When it comes, or when the standing order starts.")
    weekdays = WeekdaysField(default=list, blank=True, help_text="Only a standing order has any.")
    changes = models.ForeignKey(StandingOrder, models.PROTECT, null=True, blank=True, related_name="+")
    delivery_fee = money_field(default=Decimal(0))
    note = models.TextField(blank=True)
    summary = models.TextField(help_text="What the second approver reads.")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)
    approved_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["branch", "key"], name="held_purchase_key_is_unique")]

    def __str__(self) -> str:
        return self.summary


class StandingLine(models.Model):
    standing_order = models.ForeignKey(StandingOrder, models.PROTECT, related_name="lines")
    offer = models.ForeignKey(Offer, models.PROTECT, related_name="+")
    packs = quantity_field()

    def __str__(self) -> str:
        return f"{plain(self.packs)} × {self.offer}"


class PurchaseOrder(models.Model):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="orders")
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=200, editable=False)
    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="orders")
    origin = models.CharField(max_length=10, choices=Origin)
    status = models.CharField(max_length=15, choices=Status)
    arrives = models.DateField()
    order_by = models.DateTimeField(null=True, blank=True)
    delivery_fee = money_field(default=Decimal(0))
    emergency_fee = money_field(default=Decimal(0))
    adds_to = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="add_ons")
    standing_order = models.ForeignKey(StandingOrder, models.PROTECT, null=True, blank=True, related_name="orders")
    flagged_overdue = models.BooleanField(default=False)
    # The day on which it was well past its supplier's usual hour, with no word that it is still coming.
    missed_hour_on = models.DateField(null=True, blank=True, editable=False)
    awaited_until = models.DateTimeField(null=True, blank=True, editable=False)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["branch", "number"], name="order_number_is_unique"),
            models.UniqueConstraint(fields=["branch", "key"], name="order_key_is_unique"),
        ]
        indexes = [models.Index(fields=["branch", "status"])]

    def __str__(self) -> str:
        return f"Order {self.number} to {self.supplier} for {short_day(self.arrives)}"

    @property
    def goods(self) -> Decimal:
        return sum((line.cost for line in self.lines.all()), Decimal(0))

    @property
    def total(self) -> Decimal:
        return to_money(self.goods + self.delivery_fee + self.emergency_fee)

    @property
    def unpaid_fees(self) -> Decimal:
        """They are paid once, with the first delivery."""
        return Decimal(0) if self.receipts.in_force().exists() else self.delivery_fee + self.emergency_fee

    @property
    def stamp(self) -> str:
        """It changes with each delivery, correction and amendment, so a form can tell what it was opened on."""
        return self.stamp_after(self.receipts.aggregate(n=models.Count("fact") + models.Count("fact__retraction"))["n"])

    def stamp_after(self, entered: int) -> str:
        """`entered` counts its deliveries, and once more those that were taken back."""
        state = (entered, [(line.packs_to_come, line.due) for line in self.lines.all()])
        return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


class OrderLine(Packs):
    """`packs` is what was ordered, and never changes. What is still expected, and when, does."""

    order = models.ForeignKey(PurchaseOrder, models.PROTECT, related_name="lines")
    packs_to_come = quantity_field()
    due = models.DateField()

    @property
    def quantity_to_come(self) -> Decimal:
        return Decimal(self.packs_to_come * self.pack_size)

    @property
    def packs_not_received(self) -> Decimal:
        kept = sum(map(self.filled_by, self.receipt_lines.in_force()))
        return max(Decimal(0), to_quantity(self.packs - kept / self.pack_size))

    def filled_by(self, came: "ReceiptLine") -> Decimal:
        """A substitute fills none of it, since the supplier may still bring what was ordered."""
        if came.ingredient_id == self.ingredient_id:
            return came.in_kept_packs
        with suppress(MissingConversionError):
            item, quantity = after_merges(came.ingredient, came.in_kept_packs)
            if item.pk == self.ingredient_id:
                return quantity
        return Decimal(0)


class Attempt(AppendOnly):
    """Stored before an order is sent, so that a crash can never hide a sending."""

    order = models.ForeignKey(PurchaseOrder, models.PROTECT, related_name="attempts")
    method = models.CharField(max_length=10, choices=Method)
    recipient = models.CharField(max_length=254, blank=True)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.order}: {self.get_method_display()}"


class AttemptResult(AppendOnly):
    attempt = models.OneToOneField(Attempt, models.PROTECT, related_name="result")
    sent = models.BooleanField()
    message = models.TextField(blank=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return "Sent" if self.sent else self.message


def number_key(number: str) -> str:
    """Without case, spaces or punctuation, so that "inv 17" is the same invoice as "INV-17"."""
    return "".join(filter(str.isalnum, number.upper()))[:60]


class ReceiptQuerySet(models.QuerySet["Receipt"]):
    def in_force(self) -> "ReceiptQuerySet":
        """Neither corrected nor taken back."""
        return self.filter(fact__retraction=None)


class Receipt(local.ForTheReader, AppendOnly):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="receipts")
    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="receipts")
    order = models.ForeignKey(PurchaseOrder, models.PROTECT, null=True, blank=True, related_name="receipts")
    fact = models.OneToOneField(Fact, models.PROTECT, related_name="receipt")
    invoice = models.CharField("invoice number", max_length=60, blank=True)
    invoice_key = models.CharField(max_length=60, blank=True, editable=False)
    fees = money_field(default=Decimal(0))
    # The order's status before it came. Deliveries from 0.1.0 have none.
    order_was = models.CharField(max_length=15, choices=Status, blank=True, default="", editable=False)

    objects = ReceiptQuerySet.as_manager()

    def __str__(self) -> str:
        terms = {"supplier": self.supplier, "day": local.short_day(self.fact.day)}
        return _("Delivery from %(supplier)s on %(day)s") % terms

    @property
    def payable(self) -> Decimal:
        """For what was accepted at the door. What is to pay after returns and write-offs is in `bills`."""
        return to_money(sum((line.payable for line in self.lines.all()), self.fees))


class ReceiptLineQuerySet(models.QuerySet["ReceiptLine"]):
    def in_force(self) -> "ReceiptLineQuerySet":
        return self.filter(receipt__fact__retraction=None)


class ReceiptLine(Packs, AppendOnly):
    """`packs` is what arrived, the refused ones included."""

    receipt = models.ForeignKey(Receipt, models.PROTECT, related_name="lines")
    order_line = models.ForeignKey(OrderLine, models.PROTECT, null=True, blank=True, related_name="receipt_lines")
    refused_packs = quantity_field()
    accepted = quantity_field(help_text="What went into stock, in the ingredient's unit.")
    use_by = models.DateField(null=True, blank=True)
    payable = money_field(help_text="For what was accepted.")
    billed = money_field()
    overcharged = money_field(default=Decimal(0), help_text="Of what was billed, the part above the agreed price.")
    # What it did to its order's line, so that taking it back can undo that. Deliveries from 0.1.0 have neither.
    packs_ticked_off = quantity_field(null=True, blank=True, least=Decimal(-LARGEST), editable=False)
    was_due = models.DateField(null=True, blank=True, editable=False)

    objects = ReceiptLineQuerySet.as_manager()

    class Meta(Packs.Meta):
        pass

    @property
    def in_kept_packs(self) -> Decimal:
        """By their listed size. Unlike `accepted`, it makes a catch weight complete when its packs are."""
        return Decimal((self.packs - self.refused_packs) * self.pack_size)


class CreditQuerySet(models.QuerySet["Credit"]):
    def in_force(self) -> "CreditQuerySet":
        return self.filter(returned__retraction=None, cancellation=None)

    def for_overbilling(self) -> "CreditQuerySet":
        """Those in force that follow from what their lines were billed."""
        return self.in_force().filter(returned=None, is_for_a_charge=False)


class Credit(AppendOnly):
    """Money that a supplier owes back."""

    line = models.ForeignKey(ReceiptLine, models.PROTECT, related_name="credits")
    returned = models.OneToOneField(Fact, models.PROTECT, null=True, blank=True, related_name="credit")
    # A fee, say, which was billed beside the goods and is not among the delivery's. `line` only names the delivery.
    is_for_a_charge = models.BooleanField(default=False)
    amount = money_field()
    reason = models.TextField()
    at = models.DateTimeField()

    objects = CreditQuerySet.as_manager()

    def __str__(self) -> str:
        return self.reason

    @property
    def shown_reason(self) -> str:
        if local.is_english():
            return self.reason
        if self.returned:
            goods = _("%(goods)s returned") % {"goods": self.returned.stock_lines.earliest("id")}
            return f"{goods}: {self.returned.note}" if self.returned.note else goods
        charge, _colon, cause = self.reason.rpartition(": ")
        subject = charge if self.is_for_a_charge else str(self.line.ingredient)
        return f"{subject}: {_(cause)}" if cause in CAUSES else self.reason

    @property
    def is_in_force(self) -> bool:
        return not (self.returned.is_retracted if self.returned else hasattr(self, "cancellation"))

    @property
    def settlements_in_force(self) -> list["Settlement"]:
        return sorted((row for row in self.settlements.all() if not hasattr(row, "reversal")), key=lambda row: row.pk)

    @property
    def owed(self) -> Decimal:
        return to_money(self.amount - sum(settlement.amount for settlement in self.settlements_in_force))


class ClaimCancellation(AppendOnly):
    """A claim for overbilling falls when a delivery or an amendment that it rested on is taken back."""

    credit = models.OneToOneField(Credit, models.PROTECT, related_name="cancellation")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"No longer claimed: {self.credit}"


class Settlement(AppendOnly):
    credit = models.ForeignKey(Credit, models.PROTECT, related_name="settlements")
    key = models.CharField(max_length=200, editable=False)
    amount = money_field()
    written_off = models.BooleanField(default=False)
    reference = models.CharField("credit note", max_length=60, blank=True)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["credit", "key"], name="settlement_key_is_unique")]

    def __str__(self) -> str:
        return f"{self.amount} of {self.credit}"


class SettlementReversal(Reversal):
    settlement = models.OneToOneField(Settlement, models.PROTECT, related_name="reversal")
