"""The API's routes. A branch outside the token's reach is not found."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated

from django.http import Http404, HttpRequest
from ninja import Header, Path, Router, Schema
from pydantic import AfterValidator, ConfigDict, Field

from planning.branches.currency import MOST_PLACES, check_places
from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.fields import LARGEST_MONEY
from planning.branches.models import Branch, Purpose, Token
from planning.branches.tokens import branches_in_reach
from planning.catalogue.models import Dish
from planning.imports.reading.sales import SaleLine
from planning.imports.services.tickets import post_ticket_lines
from planning.ledger.services.sales import record_sales
from planning.plans.selectors import newest_version
from restock.api_schemas import BranchReading, PlanReading, StockReading, read_stock
from restock.prep_readings import PrepReading, read_prep

router = Router()

Text = Annotated[str, Field(min_length=1, max_length=150, pattern=r"^[^\x00-\x1f]+$")]
Portions = Annotated[Decimal, Field(ge=0, le=10**6, decimal_places=6)]
Paid = Annotated[Decimal, Field(ge=0, le=LARGEST_MONEY, decimal_places=MOST_PLACES), AfterValidator(check_places)]
Number = Annotated[int, Path(ge=0, le=2**31 - 1)]
Key = Annotated[
    str,
    Header(
        alias="Idempotency-Key",
        pattern=r"^[!-~]{1,150}$",
        description="Sending the same request again under it records nothing new. With other figures it gives 409.",
    ),
]


class TokenRequest(HttpRequest):
    auth: Token


class Body(Schema):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class TicketLine(Body):
    at: datetime = Field(description="Without an offset it is the branch's own time.")
    ticket: Text
    item: Text = Field(description="The till's name for it. One that matches no dish waits in the import queue.")
    quantity: Portions = Field(description="To void a line, send it again with 0. Refunds are not sent.")
    variation: Text | None = None
    modifiers: list[Text] = Field(default=[], max_length=30)
    price: Paid | None = Field(None, description="Of the line.")
    id: Text | None = Field(
        None,
        description="Unique on its ticket. The line replaces the one of this id, or without an id those of the same "
        "minute and dish.",
    )


class Tickets(Body):
    lines: list[TicketLine] = Field(min_length=1, max_length=5000)
    closes_day: bool = Field(False, description="These are the last lines of their business day.")


class DayTotals(Body):
    day: Annotated[date, Field(ge=date(2000, 1, 1))]
    portions: dict[Text, Portions] = Field(min_length=1, description="By dish name. Each replaces its earlier figure.")


class Recorded(Schema):
    revision: int


@router.get("", response=list[BranchReading], summary="The branches that the token reaches")
def branches(request: TokenRequest) -> list[BranchReading]:
    return [BranchReading.of(branch) for branch in branches_in_reach(request.auth)]


@router.get("/{branch_id}/stock", response=list[StockReading], summary="Stock now, lot by lot")
def stock(request: TokenRequest, branch_id: Number) -> list[StockReading]:
    return read_stock(_branch(request, branch_id))


@router.get("/{branch_id}/prep", response=list[PrepReading], summary="The prep list")
def prep(request: TokenRequest, branch_id: Number) -> list[PrepReading]:
    return read_prep(_branch(request, branch_id))


@router.get("/{branch_id}/plan", response=PlanReading, summary="The newest plan version")
def plan(request: TokenRequest, branch_id: Number) -> PlanReading:
    if not (version := newest_version(_branch(request, branch_id))):
        raise Http404("The branch has no plan yet.")
    return PlanReading.of(version)


@router.get("/{branch_id}/plan/versions/{number}", response=PlanReading, summary="A plan version by its number")
def plan_version(request: TokenRequest, branch_id: Number, number: Number) -> PlanReading:
    if not (version := _branch(request, branch_id).versions.filter(number=number).first()):
        raise Http404(f"The branch has no version {number}.")
    return PlanReading.of(version)


@router.post("/{branch_id}/sales/tickets", response=Recorded, summary="Post a till's lines as they are rung up")
def post_tickets(request: TokenRequest, branch_id: Number, body: Tickets, key: Key) -> Recorded:
    branch = _tills_branch(request, branch_id)
    lines = [
        SaleLine(
            line.at, line.item, line.quantity, line.variation or "", tuple(line.modifiers), line.ticket, line.price
        )
        for line in body.lines
    ]
    if odd := [line.at for line in body.lines if not 2000 <= line.at.year < 2100]:
        raise RefusedError(f"Check the year of {odd[0]}.")
    actor, ids = request.auth.user, [line.id or "" for line in body.lines]
    post_ticket_lines(
        actor=actor, branch=branch, lines=lines, line_ids=ids, key=f"api/{key}", closes_day=body.closes_day
    )
    return Recorded(revision=branch.revision)


@router.post("/{branch_id}/sales/days", response=Recorded, summary="Post a business day's closing figures")
def post_day(request: TokenRequest, branch_id: Number, body: DayTotals, key: Key) -> Recorded:
    branch, menu = _tills_branch(request, branch_id), {dish.name.casefold(): dish for dish in Dish.objects.all()}
    sold: dict[Dish, Decimal] = {}
    for name, count in body.portions.items():
        if not (dish := menu.get(name.strip().casefold())) or dish in sold:
            raise RefusedError(f"“{name}” is no dish, or is named twice. Nothing was recorded.")
        sold[dish] = count
    record_sales(actor=request.auth.user, branch=branch, days={body.day: sold}, key=f"api/{key}", note="From the till")
    return Recorded(revision=branch.revision)


def _branch(request: TokenRequest, branch_id: int) -> Branch:
    if not (branch := branches_in_reach(request.auth).filter(pk=branch_id).first()):
        raise Http404(f"The token reaches no branch {branch_id}.")
    return branch


def _tills_branch(request: TokenRequest, branch_id: int) -> Branch:
    branch = _branch(request, branch_id)
    if request.auth.purpose != Purpose.TILL:
        raise NotAllowedError("Only a till's token can post sales.")
    return branch
