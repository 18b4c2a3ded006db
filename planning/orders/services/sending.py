"""Sending an order. The attempt is stored first, then made, then its result is stored."""

import logging
import smtplib
from contextlib import suppress

from django.conf import settings
from django.core.mail import get_connection
from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches.access import Right
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import audit, locked, revise
from planning.orders.documents import order_mail
from planning.orders.models import NEVER_PLACED, Attempt, AttemptResult, Method, PurchaseOrder, Status
from planning.orders.services.status import locked_order, require_status, set_status

logger = logging.getLogger(__name__)


def begin_attempt(branch: Branch, order: PurchaseOrder, *, actor: User, method: Method) -> Attempt:
    """Under the lock, for an order that may be sent. From here on it is a commitment."""
    by_mail = method is Method.EMAIL
    if by_mail and not settings.MAIL_CONFIGURED:
        raise RefusedError(_("No mail server is set up. Paste the order into a message, or phone it in."))
    if by_mail and not order.supplier.email:
        raise RefusedError(
            _("%(supplier)s has no e-mail address. Add one, or send the order another way.")
            % {"supplier": order.supplier}
        )
    recipient = order.supplier.email if by_mail else order.supplier.phone
    attempt = Attempt.objects.create(order=order, method=method, recipient=recipient, actor=actor, at=branch.now())
    if not by_mail:
        AttemptResult.objects.create(attempt=attempt, sent=True, at=attempt.at)
    set_status(order, Status.SENDING if by_mail else Status.SENT)
    summary = f"{order} was placed ({method.label.lower()})"
    detail = {"order": order.pk}
    revise(branch, actor=actor, trigger=Trigger.ORDER_PLACED, action="order.send", summary=summary, detail=detail)
    return attempt


def mail_order(attempt: Attempt) -> None:
    """Outside any transaction. If the server's answer is lost, no result is stored and nothing is sent again."""
    try:
        refusal = _hand_over(attempt.order)
    except OSError as error:
        logger.warning("The mail server's answer about order %s was lost: %s", attempt.order.number, error)
        return
    branch = attempt.order.branch
    with locked(branch):
        _record_result(branch, attempt, actor=attempt.actor, sent=refusal is None, message=refusal or "")


def settle_attempt(*, actor: User, order: PurchaseOrder, arrived: bool) -> None:
    """For an order that may have been sent: the manager has asked the supplier."""
    with locked_order(actor, order, Right.MANAGE) as branch:
        require_status(order, Status.SENDING)
        message = f"{order.supplier} {'has it' if arrived else 'never got it'}, says {actor}."
        _record_result(branch, order.attempts.latest("id"), actor=actor, sent=arrived, message=message)


def _hand_over(order: PurchaseOrder) -> str | None:
    """Why the mail certainly did not go, or None if it did. Raises OSError where that cannot be known."""
    try:
        message = order_mail(order)
    except Exception as error:
        logger.exception("The mail for order %s could not be made", order.number)
        return f"The mail could not be made: {error}"
    message.connection = connection = get_connection()
    try:
        connection.open()
    except Exception as error:  # whatever it was, no mail has left yet
        return f"The mail server could not be used: {error}"
    try:
        message.send()
    except smtplib.SMTPRecipientsRefused as error:
        return _refused(*next(iter(error.recipients.values())))
    except smtplib.SMTPResponseException as error:
        # Only 4xx and 5xx say no. An answer that cannot be read may follow a mail that was taken.
        if error.smtp_code < 400:
            raise
        return _refused(error.smtp_code, error.smtp_error)
    except (ValueError, smtplib.SMTPNotSupportedError) as error:
        return f"The mail could not be addressed: {error}"
    finally:
        with suppress(OSError):
            connection.close()
    return None


def _refused(code: int, words: bytes | str) -> str:
    return f"The mail server refused it: {code} {words.decode(errors='replace') if isinstance(words, bytes) else words}"


def _record_result(branch: Branch, attempt: Attempt, *, actor: User, sent: bool, message: str) -> None:
    _, is_first = AttemptResult.objects.get_or_create(
        attempt=attempt, defaults={"sent": sent, "message": message, "at": branch.now()}
    )
    order = attempt.order
    order.refresh_from_db()
    # While the mail server was answering, a manager may have settled, cancelled or received the order.
    awaited, given_up = is_first and order.status == Status.SENDING, order.status in NEVER_PLACED
    if not awaited and not (sent and given_up):
        return
    set_status(order, Status.SENT if sent else Status.FAILED)
    action, news = ("order.sent", "was sent") if sent else ("order.failed", "was not sent")
    summary, detail = f"{order} {news}. {message}".strip(), {"order": order.pk}
    if sent and awaited:
        audit(branch, actor=actor, action=action, summary=summary, detail=detail)
    else:
        revise(branch, actor=actor, trigger=Trigger.ORDER_PLACED, action=action, summary=summary, detail=detail)
