import pytest
from django.urls import reverse

from planning.branches.errors import NotAllowedError, RefusedError
from planning.house.services.rules import set_rules
from planning.plans.services.deciding import approve_version
from tests.kitchen import TUE, StirFry, dec


def planned(threshold, **options):
    """Monday's plan comes to 20.00."""
    kitchen = StirFry(**options)
    set_rules(actor=kitchen.owner, branch=kitchen.branch, two_approvers_above=dec(threshold))
    kitchen.plan()
    return kitchen


def test_above_the_owners_threshold_a_plan_needs_two_different_people(db, client):
    kitchen = planned("19.99")
    assert approve_version(actor=kitchen.manager, version=kitchen.version) is None
    with pytest.raises(RefusedError, match="from someone else"):
        approve_version(actor=kitchen.manager, version=kitchen.version)
    assert not kitchen.branch.orders.exists()

    client.force_login(kitchen.owner)
    assert "One of two approvals" in client.get(reverse("plan")).text
    approve_version(actor=kitchen.owner, version=kitchen.version)
    assert kitchen.branch.orders.get().total == 20
    assert "approved by owner and manager" in kitchen.branch.audit_entries.get(action="plan.approve").summary
    assert "One of two approvals" not in client.get(reverse("plan")).text


def test_a_new_version_needs_both_approvals_afresh(db):
    kitchen = planned(5)
    approve_version(actor=kitchen.manager, version=kitchen.version)
    kitchen.count({kitchen.veg: 4})
    kitchen.plan()
    assert approve_version(actor=kitchen.owner, version=kitchen.version) is None


def test_approving_piece_by_piece_does_not_get_under_the_threshold(db):
    kitchen = planned(20, days=2)
    kitchen.edit(kitchen.veg, shelf_life_days=1)
    kitchen.expect({kitchen.stir_fry: 50}, TUE)
    kitchen.plan()
    assert [order.total for order in kitchen.approve()] == [20]
    everything = kitchen.version.deliveries.values_list("pk", flat=True)
    assert approve_version(actor=kitchen.manager, version=kitchen.version, delivery_ids=everything) is None


def test_a_manager_cannot_lift_the_threshold(db):
    with pytest.raises(NotAllowedError):
        set_rules(**planned(5).as_manager, two_approvers_above=None, elasticity=dec(1))
