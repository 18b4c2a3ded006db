"""An order as its supplier reads it, in their own codes and packs: as text, as a PDF and as a mail."""

from io import BytesIO
from xml.sax.saxutils import escape

from django.core.mail import EmailMessage
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Spacer, Table

from planning.branches.wording import money, plain
from planning.orders.models import PurchaseOrder


def order_title(order: PurchaseOrder) -> str:
    addition = f", an addition to order {order.adds_to.number}" if order.adds_to else ""
    return " ".join(f"Order {order.number} from {order.branch}{addition}".split())


def order_text(order: PurchaseOrder) -> str:
    lines = [f"- {line}" + (f" [{line.code}]" if line.code else "") for line in order.lines.all()]
    return "\n".join([order_title(order), *_particulars(order), "", *lines, "", *_totals(order), "", *_contact(order)])


def order_pdf(order: PurchaseOrder) -> bytes:
    styles, currency = getSampleStyleSheet(), order.branch.currency

    def text(words: str, style: str = "Normal") -> Paragraph:
        return Paragraph(escape(words), styles[style])

    rows = [("Code", "Item", "Pack", "Packs", "Price", "Amount")] + [
        (
            line.code,
            line.ingredient.name,
            line.pack,
            plain(line.packs),
            money(line.pack_price, currency),
            money(line.cost, currency),
        )
        for line in order.lines.all()
    ]
    table = Table([[text(cell) for cell in row] for row in rows], colWidths=(60, 125, 95, 42, 60, 68), repeatRows=1)
    table.setStyle([("LINEBELOW", (0, 0), (-1, -1), 0.5, colors.lightgrey), ("VALIGN", (0, 0), (-1, -1), "TOP")])
    story: list[Flowable] = [text(order_title(order), "Heading1"), text(f"To {order.supplier}")]
    story += [*map(text, _particulars(order)), Spacer(0, 14), table, Spacer(0, 14)]
    story += [*map(text, _totals(order)), Spacer(0, 14), *map(text, _contact(order))]
    pdf = BytesIO()
    SimpleDocTemplate(pdf, pagesize=A4, title=order_title(order)).build(story)
    return pdf.getvalue()


def order_mail(order: PurchaseOrder) -> EmailMessage:
    replies = [order.branch.email] if order.branch.email else []
    mail = EmailMessage(order_title(order), order_text(order), to=[order.supplier.email], reply_to=replies)
    mail.attach(f"order-{order.number}.pdf", order_pdf(order), "application/pdf")
    return mail


def _particulars(order: PurchaseOrder) -> list[str]:
    day, account = order.arrives, order.supplier.account_number
    lines = [f"Please deliver on {day:%A} {day.day} {day:%B %Y}."]
    if order.adds_to:
        lines.append(f"These lines are extra. Order {order.adds_to.number} stays as it is.")
    return [*lines, f"Our account: {account}"] if account else lines


def _totals(order: PurchaseOrder) -> list[str]:
    fees = {"Delivery": order.delivery_fee, "Same-day fee": order.emergency_fee}
    sums = {"Goods": order.goods, **{name: fee for name, fee in fees.items() if fee}} if any(fees.values()) else {}
    return [f"{name}: {money(value, order.branch.currency)}" for name, value in {**sums, "Total": order.total}.items()]


def _contact(order: PurchaseOrder) -> list[str]:
    branch = order.branch
    return [line for line in (branch.name, *branch.address.splitlines(), branch.phone, branch.email) if line]
