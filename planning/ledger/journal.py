"""The one place where facts are appended. Callers hold the branch's lock and have checked permission."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.bulk import insert_rows
from planning.branches.errors import RefusedError
from planning.branches.fields import LARGEST, to_quantity
from planning.branches.idempotency import check_key, request_digest, require_same, text_digest
from planning.branches.models import Branch, User
from planning.branches.revisions import revise
from planning.catalogue.models import Dish, Ingredient, Modifier
from planning.ledger.fact_kinds import LotState, line_effect, takes_negative_lines
from planning.ledger.lots import Lot
from planning.ledger.models import DishLine, Fact, FactKind, ModifierLine, Occasion, StockLine
from planning.ledger.running_totals import add_to_totals, rebuild_totals
from planning.ledger.trade_entries import Entry

# SQLite limits the parameters of one statement.
KEYS_A_QUERY = 900


@dataclass(frozen=True)
class Item(local.ForTheReader):
    """A quantity of an ingredient, in its own unit."""

    ingredient: Ingredient
    quantity: Decimal
    use_by: date | None = None
    cost: Decimal | None = None
    date_estimated: bool = False
    ready_on: date | None = None
    """The business day from which it can be used, if it is still cooking or thawing."""
    state: LotState = LotState.FRESH
    days_left: int | None = None
    was_use_by: date | None = None

    @classmethod
    def of_lot(cls, ingredient: Ingredient, lot: Lot | StockLine, quantity: Decimal, cost: Decimal | None) -> "Item":
        """Some of a lot, which keeps its dates and stays frozen if it is."""
        state = LotState(lot.state)
        return cls(ingredient, quantity, lot.use_by, cost, lot.date_estimated, lot.ready_on, state, lot.days_left)

    def __post_init__(self) -> None:
        if not self.quantity.is_finite() or abs(self.quantity) > LARGEST:
            terms = {"item": self.ingredient, "quantity": self.quantity}
            raise RefusedError(_("%(item)s: %(quantity)s is not a quantity that a kitchen could hold.") % terms)

    def __str__(self) -> str:
        return f"{self.ingredient!s} {local.recorded_amount(self.quantity, self.ingredient.unit)}"


@dataclass(frozen=True, kw_only=True)
class Draft:
    kind: FactKind
    key: str
    at: datetime | None = None
    """None is now."""
    day: date | None = None
    """None is the business day of `at`."""
    note: str = ""
    items: Sequence[Item] = ()
    portions: Mapping[Dish, Decimal] = field(default_factory=dict)
    modifiers: Mapping[tuple[Dish, Modifier], Decimal] = field(default_factory=dict)
    occasion: Occasion | None = None
    retracts: Fact | None = None
    corrects: Fact | None = None
    rung_up: bool = False
    details: Sequence[object] = ()
    """What else the request says, which its service stores beside the fact. A repeat must say the same."""

    def digest(self) -> str:
        """Of the content. The time is left out, since a repeated request may default it afresh."""
        costs = sorted((item.ingredient.pk, item.cost) for item in self.items if item.cost is not None)
        return request_digest(self._digest_of_quantities(), costs, list(self.details))

    def is_saved_as(self, fact: Fact) -> bool:
        """Facts from 0.1.0 have the digest of the quantities alone."""
        return fact.digest in (self.digest(), self._digest_of_quantities())

    def _digest_of_quantities(self) -> str:
        terms = self.occasion
        content = (
            self.kind.value,
            self.day,
            self.note,
            sorted((item.ingredient.pk, str(to_quantity(item.quantity)), str(item.use_by)) for item in self.items),
            sorted((dish.pk, str(to_quantity(count))) for dish, count in self.portions.items()),
            sorted((dish.pk, asked.pk, str(to_quantity(n))) for (dish, asked), n in self.modifiers.items()),
            terms and (terms.name, terms.last_day, terms.uplift_percent, terms.replaces_trade),
            self.retracts and self.retracts.pk,
        )
        return text_digest(repr(content))


def append(
    branch: Branch,
    drafts: Sequence[Draft],
    *,
    actor: User,
    trigger: Trigger,
    summary: str,
    ingredient_ids: Iterable[int] = (),
) -> list[Fact]:
    """Append the drafts as one revision. A draft whose key was used before gives the fact that it made then."""
    now = branch.now()
    for draft in drafts:
        _check(draft, now)
    facts = _recorded_before(branch, drafts)
    if new := [draft for draft in drafts if draft.key not in facts]:
        made = Fact.objects.bulk_create(_fact(branch, draft, actor, now) for draft in new)
        _add_lines(list(zip(made, new, strict=True)))
        _keep_running_totals(branch, list(zip(made, new, strict=True)))
        facts |= {fact.key: fact for fact in made}
        revise(
            branch,
            actor=actor,
            trigger=trigger,
            action=f"fact.{new[0].kind}",
            summary=summary,
            detail={"facts": [fact.pk for fact in made]},
            ingredient_ids=ingredient_ids,
        )
    return [facts[draft.key] for draft in drafts]


def is_recorded(branch: Branch, key: str) -> bool:
    """A form that is sent again is not queried against what it has itself saved."""
    return branch.facts.filter(key=key).exists()


def _check(draft: Draft, now: datetime) -> None:
    check_key(draft.key)
    if draft.at and draft.at > now:
        raise RefusedError(_("That time is still to come. Record it once it has happened."))
    least = -LARGEST if takes_negative_lines(draft.kind) else 0
    figures: list[tuple[object, Decimal]] = [(item.ingredient, item.quantity) for item in draft.items]
    figures += [(modifier, count) for (_, modifier), count in draft.modifiers.items()]
    for subject, figure in [*figures, *draft.portions.items()]:
        if not figure.is_finite() or not least <= figure <= LARGEST:
            limits = {name: local.with_own_marks(f"{limit:,}") for name, limit in (("least", least), ("most", LARGEST))}
            refusal = _("%(subject)s: %(figure)s is not a quantity from %(least)s to %(most)s.")
            raise RefusedError(refusal % {"subject": subject, "figure": local.with_own_marks(str(figure)), **limits})
    # A line that the replay cannot apply would break every later reading of stock, and facts cannot be deleted.
    for item in draft.items:
        line_effect(draft.kind, item.quantity)


def _recorded_before(branch: Branch, drafts: Sequence[Draft]) -> dict[str, Fact]:
    keys = [draft.key for draft in drafts]
    found = {
        fact.key: fact
        for first in range(0, len(keys), KEYS_A_QUERY)
        for fact in branch.facts.filter(key__in=keys[first : first + KEYS_A_QUERY])
    }
    for draft in drafts:
        if earlier := found.get(draft.key):
            require_same(earlier, draft.is_saved_as(earlier))
    return found


def _fact(branch: Branch, draft: Draft, actor: User, now: datetime) -> Fact:
    at = draft.at or now
    return Fact(
        branch=branch,
        kind=draft.kind,
        happened_at=at,
        day=draft.day or branch.business_day(at),
        recorded_at=now,
        author=actor,
        key=draft.key,
        digest=draft.digest(),
        revision=branch.revision + 1,
        note=draft.note,
        retracts=draft.retracts,
        corrects=draft.corrects,
        rung_up=draft.rung_up,
    )


def _add_lines(pairs: Sequence[tuple[Fact, Draft]]) -> None:
    StockLine.objects.bulk_create(
        StockLine(
            fact=fact,
            ingredient=item.ingredient,
            quantity=to_quantity(item.quantity),
            use_by=item.use_by,
            cost=item.cost,
            date_estimated=item.date_estimated,
            ready_on=item.ready_on,
            state=item.state,
            days_left=item.days_left,
            was_use_by=item.was_use_by,
        )
        for fact, draft in pairs
        for item in draft.items
    )
    sold = [(fact.pk, dish.pk, to_quantity(n)) for fact, draft in pairs for dish, n in draft.portions.items()]
    insert_rows(DishLine, "fact_id, dish_id, portions", sold)
    asked = [
        (fact.pk, dish.pk, modifier.pk, to_quantity(n))
        for fact, draft in pairs
        for (dish, modifier), n in draft.modifiers.items()
    ]
    insert_rows(ModifierLine, "fact_id, dish_id, modifier_id, portions", asked)
    for fact, draft in pairs:
        if draft.occasion:
            draft.occasion.fact = fact
            draft.occasion.save()


def _keep_running_totals(branch: Branch, pairs: Sequence[tuple[Fact, Draft]]) -> None:
    for fact, draft in pairs:
        if fact.rung_up:
            sold = {dish.pk: count for dish, count in draft.portions.items()}
            asked = {(dish.pk, modifier.pk): count for (dish, modifier), count in draft.modifiers.items()}
            add_to_totals(branch, Entry(fact.pk, fact.kind, fact.day, fact.happened_at, fact.key, True, sold, asked))
    for day in {draft.retracts.day for _fact, draft in pairs if draft.retracts and draft.retracts.rung_up}:
        rebuild_totals(branch, day)
