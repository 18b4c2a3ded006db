import pytest

from planning.plans import notices
from planning.plans.notices import send_notices
from tests.built_once import built_once
from tests.kitchen import MON, StirFry
from tests.planning.orders.postbox import Postbox, text_of


@pytest.fixture
def postbox(settings):
    with Postbox().serve(settings) as server:
        yield server


@pytest.fixture
@built_once
def kitchen(db):
    """A plan awaits approval, and the grocer's cut-off is at 15:00."""
    kitchen = StirFry()
    kitchen.plan()
    return kitchen


def managers_mail(kitchen, postbox, clock):
    """What a call at that time brings the manager."""
    before = len(postbox.taken)
    kitchen.set_clock(MON, clock)
    send_notices(kitchen.branch)
    return [mail for mail in postbox.taken[before:] if mail.recipients == [kitchen.manager.email]]


def test_an_approval_is_mailed_only_near_its_cut_off_and_only_to_those_who_can_give_it(kitchen, postbox):
    assert not managers_mail(kitchen, postbox, "12:55")

    [mail] = managers_mail(kitchen, postbox, "13:05")

    assert mail["Subject"] == "Test Kitchen: Approve the Grocer order by 15:00"
    assert "S$20.00 for Mon 2 Mar" in text_of(mail)
    assert {mail["To"] for mail in postbox.taken} == {kitchen.manager.email, kitchen.owner.email}


def test_new_versions_do_not_mail_the_same_matter_again(kitchen, postbox):
    assert managers_mail(kitchen, postbox, "13:05")
    kitchen.count({kitchen.veg: 4})
    kitchen.assess()
    assert kitchen.version.number == 2
    assert not managers_mail(kitchen, postbox, "14:00")


def test_an_approved_order_is_mailed_once_there_has_been_time_to_send_it(kitchen, postbox):
    kitchen.set_clock(MON, "14:00")
    kitchen.approve()
    assert not managers_mail(kitchen, postbox, "14:01")
    [mail] = managers_mail(kitchen, postbox, "14:05")
    assert "Send Grocer order 1 by 15:00" in mail["Subject"]


def test_a_sent_order_needs_no_notice(kitchen, postbox):
    kitchen.send(*kitchen.approve())
    assert not managers_mail(kitchen, postbox, "14:00")


def test_a_refused_mail_is_tried_again(kitchen, postbox):
    postbox.answer_to_mail = "451 Try later"
    assert not managers_mail(kitchen, postbox, "14:00")
    postbox.answer_to_mail = "250 OK"
    assert len(managers_mail(kitchen, postbox, "14:01")) == 1


def test_a_worker_that_dies_before_mailing_loses_nothing(kitchen, postbox, monkeypatch):
    def die(*_):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(notices, "_mail", die)
        for _ in (kitchen.owner, kitchen.manager):
            with pytest.raises(SystemExit):
                managers_mail(kitchen, postbox, "14:00")

    assert not managers_mail(kitchen, postbox, "14:01")
    assert len(managers_mail(kitchen, postbox, "14:06")) == 1


def test_an_escalation_close_behind_another_mail_waits_its_turn(kitchen, postbox):
    assert managers_mail(kitchen, postbox, "14:00")
    kitchen.edit(kitchen.grocer, approved=False)
    kitchen.assess()

    assert not managers_mail(kitchen, postbox, "14:01")
    [mail] = managers_mail(kitchen, postbox, "14:06")
    assert mail["Subject"] == "Test Kitchen: No plan could be made"


def test_dishes_about_to_run_out_share_one_mail(kitchen, postbox):
    kitchen.policy(objective="economic")
    saffron = kitchen.ingredient("Saffron")
    kitchen.count({saffron: 0})
    kitchen.expect({kitchen.dish(name, {saffron: 0.01}): 5 for name in ("Paella\nBcc: x", "Risotto")}, MON)
    kitchen.assess()

    [mail] = managers_mail(kitchen, postbox, "10:05")

    assert mail["Subject"] == "Test Kitchen: Paella Bcc: x runs out on Mon 2 Mar (and 1 more)"
    assert "Risotto runs out on Mon 2 Mar\nShort of Saffron. No approved supplier has it" in text_of(mail)
