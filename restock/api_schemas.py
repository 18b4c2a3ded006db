"""A branch, its stock and its plan as programs read them. Money and quantities are exact decimals."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import Field

from engine.explanation.contract import Extra
from engine.values import Frozen
from planning.branches.models import Branch
from planning.catalogue.recipes import RecipeBook
from planning.ledger.fact_kinds import LotState
from planning.plans.delivery_state import Unordered
from planning.plans.line_reasons import line_reasons
from planning.plans.models import PlanDelivery, PlanVersion
from planning.plans.selectors import with_lines
from planning.plans.status import BranchStatus, VersionStatus


class BranchReading(Frozen):
    id: int
    name: str
    time_zone: str
    currency: str
    business_day: date
    revision: int

    @classmethod
    def of(cls, branch: Branch) -> Self:
        terms = {name: getattr(branch, name) for name in ("id", "name", "time_zone", "currency", "revision")}
        return cls(**terms, business_day=branch.today())


class LotReading(Frozen):
    quantity: Decimal
    use_by: date
    date_estimated: bool
    state: LotState = LotState.FRESH
    ready_on: date | None = Field(None, description="Before this day it is still cooking or thawing.")


class DueReading(Frozen):
    day: date
    quantity: Decimal
    supplier: str
    order_number: int
    late: bool = Field(description="An overdue delivery is on order, and is not relied on.")


class RefillReading(Frozen):
    supplier: str
    arrives: date
    order_by: datetime | None
    order_number: int | None = Field(description="Null until it is approved.")


class StockReading(Frozen):
    ingredient_id: int
    ingredient: str
    unit: str
    quantity: Decimal | None = Field(description="Null is unknown, never zero. Below zero needs a count.")
    certainty: Literal["counted", "estimated", "unknown"]
    counted_at: datetime | None
    on_order: Decimal
    lots: list[LotReading]
    due: list[DueReading] = Field([], description="What is on order, earliest first.")
    runs_short_on: date | None = Field(
        None, description="With what is on hand and on order, at the use that the plan expects."
    )
    saved_by: RefillReading | None = Field(None, description="The unsent delivery with which that day is not short.")
    days_of_cover: Decimal | None = Field(
        None, description="As far as the plan looks. Null if the stock is unknown or the plan forecasts no use of it."
    )
    real_use: Decimal | None = Field(
        None, description="What plans buy for, over what the recipes say. From the counts."
    )
    likely: tuple[Decimal, Decimal] | None = Field(
        None, description="The 80% range of what is there and in date. Null while `quantity` serves."
    )
    cost_category: str = Field("food", description="One of food, drink, packaging and cleaning.")
    frozen: Decimal | None = Field(None, description="The part of `quantity` that is in the freezer.")


def read_stock(branch: Branch, branch_status: BranchStatus | None = None) -> list[StockReading]:
    book, branch_status = RecipeBook.load(prep__isnull=False), branch_status or BranchStatus(branch)
    supplies = branch_status.supplies
    return [
        StockReading(
            ingredient_id=pk,
            ingredient=held.ingredient.name,
            unit=held.ingredient.unit,
            quantity=held.quantity,
            certainty="unknown" if held.quantity is None else "estimated" if held.estimated else "counted",
            counted_at=held.counted_at,
            on_order=sum((due.quantity for due in supplies.on_order[pk]), Decimal(0)),
            lots=[LotReading(**_fields(LotReading, lot)) for lot in (() if held.quantity is None else held.lots)],
            frozen=None if held.quantity is None else held.frozen,
            due=[DueReading(**_fields(DueReading, due)) for due in supplies.on_order[pk]],
            runs_short_on=short.day if (short := branch_status.shortages.get(pk)) else None,
            saved_by=RefillReading(**_fields(RefillReading, short.saved_by)) if short and short.saved_by else None,
            days_of_cover=round(runway.days_of_cover, 2) if (runway := supplies.runways.get(pk)) else None,
            real_use=use.doubt.ratio if (use := supplies.real_use.get(pk)) else None,
            likely=use.doubt.wide_range if use else None,
            cost_category=held.ingredient.cost_category,
        )
        for pk, held in supplies.stock.items()
        if book.is_kept_in_stock(held.ingredient)
    ]


def _fields(reading: type[Frozen], source: object) -> dict[str, Any]:
    return {name: getattr(source, name) for name in reading.model_fields}


class Why(Frozen):
    """need − usable − coming − other_lines − short + spare is what the line brings."""

    basis: Literal["recipes", "usage", "par"]
    until: date
    need: Decimal
    usable: Decimal
    coming: Decimal
    other_lines: Decimal
    short: Decimal
    spare: Decimal
    needed: Decimal | None = Field(None, description="What expected demand takes of the line by `needed_until`.")
    needed_until: date | None = None
    extras: tuple[Extra, ...] = Field((), description="The rest of the line, by its cause.")
    lasts_until: date | None = None
    spoils: Decimal = Field(Decimal(0), description="What is likely to spoil of it, if that is a tenth or more.")
    in_words: str = ""


class LineReading(Frozen):
    ingredient_id: int
    ingredient: str
    unit: str
    code: str
    packs: int
    pack_size: Decimal
    pack_price: Decimal
    why: Why | None = Field(description="Null once the line is sent and the plan has been worked out again.")


class DeliveryReading(Frozen):
    supplier: str
    arrives: date
    order_by: datetime
    state: str = Field(description=f"{', '.join(Unordered.values)}; or, once approved, the status of its order.")
    order_number: int | None
    fees: Decimal
    total: Decimal
    lines: list[LineReading]
    fee_if_it_waits: Decimal = Field(
        Decimal(0), description="The emergency fee that it gains if it is not sent before the day on which it arrives."
    )


class ShortfallReading(Frozen):
    ingredient: str
    quantity: Decimal
    days: list[date]
    dishes: list[str]
    cause: str
    obstacle: str | None = None
    in_words: str = ""


class PlanReading(Frozen):
    version: int
    published_at: datetime
    is_current: bool = Field(description="It is the newest version, and was checked against every fact so far.")
    awaiting_approval: Decimal
    expected_waste: Decimal
    deliveries: list[DeliveryReading]
    shortfalls: list[ShortfallReading]
    risks: dict[str, Decimal] = Field(description="Each dish's chance of running out before more can arrive.")
    unplanned: dict[str, str] = Field(description="Each ingredient that was left out, with the remedy.")
    waste: dict[str, Decimal] = Field({}, description="Each ingredient's part of `expected_waste`.")
    replaced: bool = Field(False, description="There is a newer version, so nothing of this one can be approved.")

    @classmethod
    def of(cls, version: PlanVersion) -> Self:
        plan, branch = VersionStatus(version), version.branch
        run_report, explanation = plan.run_report, plan.run_report.candidate.explanation
        return cls(
            version=version.number,
            published_at=version.published_at,
            is_current=plan.is_newest and plan.confirmation.revision == branch.revision,
            awaiting_approval=plan.awaiting_total,
            replaced=not plan.is_newest,
            expected_waste=explanation.expected_waste,
            waste={run_report.ingredients[item.ingredient].label: item.value for item in explanation.waste},
            deliveries=[_delivery(plan, delivery) for delivery in with_lines(plan.deliveries)],
            shortfalls=[
                ShortfallReading(
                    ingredient=gap.ingredient.label,
                    quantity=gap.quantity,
                    days=gap.days,
                    dishes=[dish.label for dish in gap.dishes],
                    cause=gap.cause,
                    obstacle=gap.obstacle,
                    in_words=gap.reason,
                )
                for gap in plan.gaps
            ],
            risks={run_report.dishes[risk.dish].label: risk.chance for risk in explanation.risks},
            unplanned={run_report.ingredients[left.ingredient].label: left.remedy for left in run_report.unplanned},
        )


def _delivery(plan: VersionStatus, delivery: PlanDelivery) -> DeliveryReading:
    order, lines, reasons = delivery.order, [], line_reasons(plan, delivery)
    for line in delivery.lines.all():
        reason = reasons.get(line.offer_id or 0)
        lines.append(
            LineReading(
                ingredient_id=line.ingredient_id,
                ingredient=line.ingredient.name,
                unit=line.ingredient.unit,
                code=line.code,
                packs=int(line.packs),
                pack_size=line.pack_size,
                pack_price=line.pack_price,
                why=Why(**reason.line.model_dump(include=set(Why.model_fields)), in_words=str(reason))
                if reason
                else None,
            )
        )
    state = plan.state_of(delivery)
    if state is Unordered.REPLACED and not plan.is_firm(delivery):
        state = Unordered.OUTLOOK  # programs tell a past version's outlook from its firm part by this
    return DeliveryReading(
        supplier=delivery.supplier.name,
        arrives=delivery.arrives,
        order_by=delivery.order_by,
        state=state.value,
        order_number=order.number if order else None,
        fees=delivery.fees,
        total=delivery.total,
        lines=lines,
        fee_if_it_waits=plan.fee_of_waiting(delivery),
    )
