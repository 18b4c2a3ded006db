"""Asking for a plan, and telling the planner what it must respect. Each of these leads to a validated version."""

from django.db.models import Q

from agents.triggers import Trigger
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit, queue_change, revise
from planning.catalogue.models import Ingredient, Supplier
from planning.plans.models import LineEdit, PlanLine, Policy
from planning.plans.selectors import newest_version, policy_of, unsent_deliveries, waiting_changes


def request_plan(*, actor: User, branch: Branch) -> None:
    with acting(actor, branch, Right.RECORD):
        if not waiting_changes(branch).filter(trigger=Trigger.REQUESTED, assessments=None).exists():
            summary = f"{actor} asked for a plan"
            audit(branch, actor=actor, action="plan.request", summary=summary)
            queue_change(branch, actor=actor, trigger=Trigger.REQUESTED, summary=summary)


def edit_line(*, actor: User, line: PlanLine, packs: int) -> LineEdit:
    """Fix a line's packs for every later plan. 0 drops it.

    An edit is all of its ingredient that may come that day, so the day's other lines of it are fixed as they are.
    """
    delivery, offer = line.delivery, line.offer
    branch = delivery.version.branch
    assert offer
    with acting(actor, branch, Right.MANAGE):
        if newest_version(branch) != delivery.version:
            raise ConflictError("A newer version has replaced this one. Look at what changed, then edit it.")
        unsent = unsent_deliveries(delivery.version)
        if delivery not in unsent:
            raise ConflictError(f"The order to {delivery} has been sent. Amend it on the order's page.")
        if packs and packs < offer.min_packs:
            raise RefusedError(f"{offer.supplier} sells at least {offer.min_packs} packs of {offer.ingredient}.")
        if offer.max_packs is not None and packs > offer.max_packs:
            raise RefusedError(f"{offer.supplier} brings at most {offer.max_packs} packs of {offer.ingredient}.")
        edit = branch.line_edits.filter(offer=offer, arrives=delivery.arrives).first() or LineEdit(
            branch=branch, offer=offer, arrives=delivery.arrives, planned_packs=int(line.packs)
        )
        edit.packs, edit.order = packs, None
        validate(edit)
        edit.save()
        that_day = [due for due in unsent if due.arrives == delivery.arrives]
        for other in PlanLine.objects.filter(delivery__in=that_day, ingredient=line.ingredient_id):
            as_planned = {"packs": int(other.packs), "planned_packs": int(other.packs)}
            branch.line_edits.get_or_create(offer=other.offer, arrives=delivery.arrives, defaults=as_planned)
        _steer(branch, actor, "line.edit", f"{actor} set: {edit}")
        return edit


def undo_edit(*, actor: User, edit: LineEdit) -> None:
    """Frees its ingredient for that day. An edit that stayed would go on barring the undone line."""
    branch = edit.branch
    with acting(actor, branch, Right.MANAGE):
        if branch.line_edits.filter(pk=edit.pk).exists():
            together = branch.line_edits.filter(offer__ingredient=edit.offer.ingredient_id, arrives=edit.arrives)
            together.filter(Q(pk=edit.pk) | Q(order=None)).delete()
            _steer(branch, actor, "line.release", f"{actor} undid: {edit}")


def pin_supplier(*, actor: User, branch: Branch, ingredient: Ingredient, supplier: Supplier) -> None:
    with acting(actor, branch, Right.MANAGE):
        if not supplier.approved or not supplier.offers.filter(ingredient=ingredient, available=True).exists():
            raise RefusedError(f"{ingredient} cannot be bought from {supplier} at present.")
        pin, _ = branch.pins.update_or_create(ingredient=ingredient, defaults={"supplier": supplier})
        rivals = branch.line_edits.filter(offer__ingredient=ingredient, packs__gt=0).exclude(offer__supplier=supplier)
        rivals.delete()
        _steer(branch, actor, "pin.set", f"{actor} set: {pin}")


def unpin_supplier(*, actor: User, branch: Branch, ingredient: Ingredient) -> None:
    with acting(actor, branch, Right.MANAGE):
        if branch.pins.filter(ingredient=ingredient).delete()[0]:
            _steer(branch, actor, "pin.remove", f"{actor} let {ingredient} come from any supplier")


def set_policy(*, actor: User, branch: Branch, **values: object) -> Policy:
    """Add a version of the policy. Fields that are not named carry over."""
    with acting(actor, branch, Right.OWN):
        policy = policy_of(branch)
        changed = {name: value for name, value in values.items() if getattr(policy, name) != value}
        if not changed:
            return policy
        if policy.pk:
            policy.pk, policy.number, policy._state.adding = None, policy.number + 1, True
        for name, value in changed.items():
            setattr(policy, name, value)
        validate(policy)
        policy.save()
        summary = f"{policy} is in force"
        revise(branch, actor=actor, trigger=Trigger.POLICY, action="policy.set", summary=summary, detail=changed)
        return policy


def _steer(branch: Branch, actor: User, action: str, summary: str) -> None:
    revise(branch, actor=actor, trigger=Trigger.MANAGER_EDIT, action=action, summary=summary)
