"""What a manager has to act on soon: mailed to each manager once. Today lists those with no deadline."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.conf import settings
from django.core.mail import send_mail
from django.utils.text import Truncator

from planning.branches.access import Right, people_with
from planning.branches.models import DAY, Branch, User
from planning.branches.revisions import locked
from planning.branches.wording import money, short_day, some_of
from planning.orders.models import Status
from planning.plans.notice_models import MailedNotice
from planning.plans.selectors import policy_of
from planning.plans.status import BranchStatus, VersionStatus

# The least time between two mails to one person. A claim this old with no result belonged to a worker that died.
QUIET = timedelta(minutes=5)
# Someone who has only just approved an order is about to send it.
TIME_TO_SEND = timedelta(minutes=3)
LONGEST_SUBJECT = 120

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Notice:
    kind: Literal["approval", "fee", "unsent", "escalation", "running_out"]
    about: str
    """What the notice is about. It never names a version, so that a new plan does not mail the notice again."""
    headline: str
    detail: str
    deadline: datetime | None = None
    order_number: int | None = None
    mail_from: datetime | None = None

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.about}"


def notices_of(branch_status: BranchStatus) -> list[Notice]:
    branch, plan = branch_status.branch, branch_status.plan
    near = branch.now() + timedelta(minutes=policy_of(branch).minutes_before_cutoff)
    return [
        *_escalation(branch_status),
        *_approvals(branch_status, near),
        *_dearer_tomorrow(branch_status, near),
        *_unsent_orders(branch_status, near),
        *(_dishes_running_out(branch, plan) if plan and not branch_status.escalation else ()),
    ]


def _escalation(branch_status: BranchStatus) -> Iterator[Notice]:
    if found := branch_status.escalation:
        about = f"{found.result.reason}/{branch_status.branch.business_day(found.run.started_at)}"
        yield Notice("escalation", about, "No plan could be made", found.result.message)


def _approvals(branch_status: BranchStatus, near: datetime) -> Iterator[Notice]:
    branch = branch_status.branch
    for due in branch_status.awaiting:
        if due.order_by <= near:
            headline = f"Approve the {due.supplier} order by {branch.local(due.order_by):%H:%M}"
            detail = f"{money(due.total, branch.currency)} for {short_day(due.arrives)} awaits approval."
            yield Notice("approval", f"{due.supplier_id}/{due.arrives}", headline, detail, due.order_by)


def _dearer_tomorrow(branch_status: BranchStatus, near: datetime) -> Iterator[Notice]:
    """Deliveries that gain an emergency fee at midnight. Nobody is in then, so the notice comes at the cut-off hour."""
    currency = branch_status.branch.currency
    for due, fee in branch_status.plan.dearer_tomorrow if branch_status.plan else ():
        if due.order_by - DAY <= near:
            cost, more = money(due.total, currency), money(fee, currency)
            detail = f"{cost} for {short_day(due.arrives)}. Tomorrow it pays an emergency fee of {more}."
            yield Notice("fee", f"{due.supplier_id}/{due.arrives}", f"Order from {due.supplier} today", detail)


def _unsent_orders(branch_status: BranchStatus, near: datetime) -> Iterator[Notice]:
    branch = branch_status.branch
    for order in branch_status.unsent:
        if not order.order_by or not branch.now() <= order.order_by <= near:
            continue
        act = "Ask whether {} has order {}" if order.status == Status.SENDING else "Send {} order {}"
        yield Notice(
            "unsent",
            str(order.pk),
            f"{act.format(order.supplier, order.number)} by {branch.local(order.order_by):%H:%M}",
            f"{branch_status.state_of(order).label}. "
            f"{money(order.total, branch.currency)} for {short_day(order.arrives)}.",
            deadline=order.order_by,
            order_number=order.number,
            mail_from=order.created_at + TIME_TO_SEND,
        )


def _dishes_running_out(branch: Branch, plan: VersionStatus) -> Iterator[Notice]:
    """Today or tomorrow. Where the planner chose to let a little go short, there is nothing to do."""
    soon = [gap for gap in plan.alarms if gap.days[0] <= branch.today() + DAY and gap.cause != "not_worth_it"]
    by_dish = defaultdict(list)
    for gap in soon:
        for dish in gap.dishes:
            by_dish[dish.id].append(gap)
    for dish_id, gaps in by_dish.items():
        dish = plan.run_report.dishes[dish_id]
        day, by_reason = gaps[0].days[0], defaultdict(list)
        for gap in (gap for gap in gaps if gap.days[0] == day):
            by_reason[gap.reason].append(gap.ingredient.label)
        detail = " ".join(f"Short of {some_of(dict.fromkeys(names))}. {reason}" for reason, names in by_reason.items())
        yield Notice("running_out", f"{dish.id}/{day}", f"{dish.label} runs out on {short_day(day)}", detail)


def send_notices(branch: Branch) -> None:
    """One mail to each manager, with all that is new to them. What a server did not take is tried at the next call."""
    if not settings.MAIL_CONFIGURED:
        return
    now = branch.now()
    notices = [notice for notice in notices_of(BranchStatus(branch)) if (notice.mail_from or now) <= now]
    if not notices:
        return
    for person in people_with(branch, Right.MANAGE).exclude(email=""):
        if fresh := _claim(branch, person, notices):
            claims = branch.mailed_notices.filter(recipient=person, key__in=[notice.key for notice in fresh])
            try:
                _mail(branch, person, fresh)
            except (OSError, ValueError) as error:
                logger.warning("The notices for %s could not be mailed, and will be tried again: %s", person, error)
                claims.delete()
            else:
                claims.update(sent_at=branch.now())


def _claim(branch: Branch, person: User, notices: list[Notice]) -> list[Notice]:
    """Under the lock, so that two workers never mail the same notice."""
    with locked(branch):
        now, theirs = branch.now(), branch.mailed_notices.filter(recipient=person)
        if theirs.filter(claimed_at__gt=now - QUIET, claimed_at__lt=now + QUIET).exists():
            return []
        theirs.filter(sent_at=None).delete()
        by_key = {notice.key: notice for notice in notices}
        mailed = set(theirs.filter(key__in=by_key).values_list("key", flat=True))
        fresh = [notice for key, notice in by_key.items() if key not in mailed]
        MailedNotice.objects.bulk_create(
            MailedNotice(branch=branch, recipient=person, key=notice.key, claimed_at=now) for notice in fresh
        )
        return fresh


def _mail(branch: Branch, person: User, notices: list[Notice]) -> None:
    more = f" (and {len(notices) - 1} more)" if len(notices) > 1 else ""
    # A name may hold a line break, which must not reach a header.
    subject = Truncator(" ".join(f"{branch}: {notices[0].headline}".split())).chars(LONGEST_SUBJECT) + more
    paragraphs = [f"{notice.headline}\n{notice.detail}" for notice in notices]
    send_mail(subject, "\n\n".join([*paragraphs, f"Open ReStock: {settings.BASE_URL}/\n"]), None, [person.email])
