"""Setting the house rules."""

from decimal import Decimal

from planning.branches.access import Right
from planning.branches.edits import describe_edit, edited_fields, validate
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit
from planning.house.models import HouseRules
from planning.house.selectors import rules_of


def set_rules(*, actor: User, branch: Branch, **values: Decimal | int | None) -> HouseRules:
    """Rules that are not named stay as they are. A manager may set the elasticity, and only an owner the others."""
    with acting(actor, branch, Right.MANAGE if values.keys() == {"elasticity"} else Right.OWN):
        rules = rules_of(branch)
        if rules._state.adding:
            rules.save()
        for name, value in values.items():
            setattr(rules, name, value)
        validate(rules)
        if edits := edited_fields(rules):
            summary = describe_edit(rules, edits)
            rules.save()
            audit(branch, actor=actor, action="rules.set", summary=summary, detail=edits)
        return rules
