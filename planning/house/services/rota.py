"""Staff and their shifts."""

from agents.triggers import Trigger
from planning.branches.access import Right
from planning.branches.edits import describe_edit, edited_fields, validate
from planning.branches.errors import RefusedError
from planning.branches.models import User
from planning.branches.revisions import acting, audit, revise
from planning.house.models import Shift, StaffMember


def save_staff_member(*, actor: User, member: StaffMember) -> StaffMember:
    with acting(actor, member.branch, Right.MANAGE):
        validate(member)
        if edits := edited_fields(member):
            summary = describe_edit(member, edits)
            member.save()
            audit(member.branch, actor=actor, action="staff.save", summary=summary, detail={"id": member.pk})
        return member


def save_shift(*, actor: User, shift: Shift) -> Shift:
    """Add a shift, or change or cancel one."""
    with acting(actor, shift.branch, Right.MANAGE):
        check_shift(shift)
        if edits := edited_fields(shift):
            news = "Cancelled" if shift.cancelled else "Added" if shift._state.adding else "Changed"
            shift.save()
            summary, detail = f"{news} a shift: {shift}", {"id": shift.pk, **edits}
            revise(
                shift.branch, actor=actor, trigger=Trigger.POLICY, action="shift.save", summary=summary, detail=detail
            )
        return shift


def check_shift(shift: Shift) -> None:
    validate(shift)
    if shift.cancelled:
        return
    if shift.staff.branch_id != shift.branch_id or not shift.staff.active:
        raise RefusedError(f"{shift.staff} does not work at {shift.branch}.")
    overlapping = shift.staff.shifts.filter(cancelled=False, starts__lt=shift.ends, ends__gt=shift.starts)
    if clash := overlapping.exclude(pk=shift.pk).first():
        raise RefusedError(f"That overlaps another shift: {clash}.")
