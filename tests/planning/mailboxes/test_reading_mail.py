"""Against a real Dovecot, over TLS."""

from datetime import timedelta

import pytest

from planning.branches.errors import RefusedError
from planning.branches.models import AuditEntry, Role
from planning.branches.services import grant_role
from planning.invoices import storage
from planning.invoices.models import Draft, State
from planning.mailboxes import worker
from planning.mailboxes.imap import Folder, Login
from planning.mailboxes.models import Mailbox, Message
from planning.mailboxes.services import connect_mailbox, disconnect_mailbox
from tests.invoice_files import pdf, picture, ubl
from tests.kitchen import MON, Kitchen
from tests.planning.mailboxes.post import dovecot, inbox, mail
from tests.servers import free_port

__all__ = ["dovecot", "inbox"]


class Killed(BaseException):
    pass


def die(*_, **__):
    raise Killed


def today(client, inbox):
    client.force_login(inbox.kitchen.owner)
    return client.get("/").text


def test_an_invoice_mailed_twice_is_one_draft_and_the_mail_stays_unread(inbox):
    inbox.connect()
    inbox.deliver(mail({"7.xml": ubl("A-7"), "7.pdf": pdf("A-7")}))
    inbox.deliver(mail({"copy.pdf": pdf("A-7")}, subject="Reminder"))
    inbox.poll()
    Draft.objects.update(state=State.DISCARDED)
    inbox.deliver(mail({"7.xml": ubl("A-7"), "7.pdf": pdf("A-7")}))
    assert inbox.poll().read_at
    assert (inbox.drafts, inbox.skipped) == ([["7.xml", "7.pdf"]], [worker.REPEAT] * 2)
    assert inbox.box.folder.status("INBOX", ["MESSAGES", "UNSEEN"]) == {"MESSAGES": 3, "UNSEEN": 3}
    assert not worker.unattended()


def test_a_poll_with_nothing_new_downloads_nothing(inbox, monkeypatch):
    inbox.deliver(mail({"a": pdf("1")}))
    inbox.connect()
    inbox.poll()
    monkeypatch.setattr(Folder, "headers", die)
    inbox.poll()


def test_the_first_poll_goes_back_a_week_and_old_mail_moved_in_later_is_read(inbox):
    long_ago = inbox.kitchen.at(MON - timedelta(days=20), "12:00")
    inbox.deliver(mail({"recent": pdf("1")}))
    inbox.deliver(mail({"old": pdf("2")}), at=long_ago)
    inbox.connect()
    inbox.deliver(mail({"moved": pdf("3")}), at=long_ago)
    inbox.poll()
    assert inbox.drafts == [["recent"], ["moved"]]
    inbox.connect(days_back=30)
    inbox.poll()
    assert (inbox.drafts, inbox.skipped) == ([["recent"], ["moved"], ["old"]], [])


def test_a_folder_that_is_numbered_afresh_loses_nothing_and_repeats_nothing(inbox):
    folder, first = "Factures été", mail({"a": pdf("1")})
    inbox.box.folder.create(folder)
    inbox.deliver(first, folder)
    before = inbox.connect(folder=folder).uid_validity
    inbox.poll()
    inbox.box.folder.delete(folder)
    assert "There is no folder" in inbox.poll().cause
    inbox.box.folder.create(folder)
    inbox.deliver(mail({"b": pdf("2")}), folder)
    inbox.deliver(first, folder)
    assert inbox.poll().uid_validity != before
    assert (inbox.drafts, inbox.skipped) == ([["a"], ["b"]], [])


def test_a_backlog_is_read_over_several_turns(inbox, monkeypatch):
    monkeypatch.setattr(worker, "TURN_SECONDS", -1)
    for number in "12":
        inbox.deliver(mail({number: pdf(number)}))
    inbox.connect()
    assert not inbox.poll().read_at
    assert worker.unattended()
    assert inbox.poll().read_at
    assert inbox.drafts == [["1"], ["2"]]


def test_a_message_that_is_too_large_is_listed_and_never_downloaded(inbox, monkeypatch):
    monkeypatch.setattr(worker, "MOST_BYTES", 10_000)
    monkeypatch.setattr(Folder, "download", die)
    inbox.connect()
    inbox.deliver(mail({"a": picture(600, 800)}, subject="Big"))
    assert inbox.poll().messages.get().subject == "Big"
    assert inbox.skipped == [worker.TOO_LARGE]


def test_a_message_that_keeps_killing_its_worker_does_not_block_the_next(inbox, monkeypatch):
    usual = worker.contents_of
    monkeypatch.setattr(worker, "contents_of", lambda raw: die() if b"Fatal" in raw else usual(raw))
    inbox.connect()
    inbox.deliver(mail(subject="Fatal"))
    inbox.deliver(mail({"a": pdf("1")}))
    for _ in range(worker.MOST_TRIES):
        with pytest.raises(Killed):
            inbox.poll()
    inbox.poll()
    assert (inbox.drafts, inbox.skipped) == ([["a"]], [worker.GAVE_UP])


def test_a_worker_that_dies_after_making_the_draft_leaves_one(inbox, monkeypatch):
    inbox.connect()
    inbox.deliver(mail({"a": pdf("1")}))
    with monkeypatch.context() as patch:
        patch.setattr(Message, "save", die)
        with pytest.raises(Killed):
            inbox.poll()
    assert inbox.poll().messages.get().drafts == 1
    assert (inbox.drafts, inbox.skipped) == ([["a"]], [])


def test_a_full_disk_passes_no_invoice_over(inbox, monkeypatch):
    def refuse(_):
        raise RefusedError("No space left.")

    inbox.connect()
    inbox.deliver(mail({"a": pdf("1")}))
    with monkeypatch.context() as patch:
        patch.setattr(storage, "store", refuse)
        assert {inbox.poll().cause for _ in range(worker.MOST_TRIES + 1)} == {"No space left."}
    assert not inbox.poll().cause
    assert inbox.drafts == [["a"]]


def test_an_untrusted_certificate_is_refused_and_reaches_today_if_it_lasts(inbox, monkeypatch, client):
    inbox.connect()
    inbox.deliver(mail({"a": pdf("1")}))
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(RefusedError, match=r"cannot be trusted .*, so the password was not sent"):
        inbox.connect()
    assert "cannot be trusted" in inbox.poll().cause
    assert not inbox.drafts
    assert "cannot be trusted" not in today(client, inbox)
    inbox.kitchen.set_clock(MON, "11:05")
    assert "cannot be trusted" in today(client, inbox)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"host": "localhost"}, "cannot be trusted .Hostname mismatch"),
        ({"password": "wrong"}, "refused the user name or the password"),
        ({"password": "fälsch"}, "refused the user name or the password"),
        ({"password": "two\r\nlines"}, "has a line break"),
        ({"folder": "Bills"}, "no folder called “Bills”. It has INBOX"),
        ({"host": "imaps://127.0.0.1"}, "only the mail server's name"),
    ],
)
def test_what_fails_its_test_is_named_and_not_saved(inbox, changes, cause):
    with pytest.raises(RefusedError, match=cause):
        inbox.connect(**changes)
    assert not Mailbox.objects.exists()


def test_a_server_that_is_down_is_tried_again_later(inbox):
    inbox.connect()
    Mailbox.objects.update(port=free_port())
    assert "does not answer" in inbox.poll().cause
    assert not worker.unattended()


def test_two_branches_cannot_read_one_folder(inbox):
    inbox.connect()
    other = Kitchen("Other", owner=inbox.kitchen.owner)
    with pytest.raises(RefusedError, match="Another branch"):
        connect_mailbox(actor=other.owner, branch=other.branch, login=Login(**inbox.login(folder="inbox")))


def test_the_password_is_never_shown_stored_in_the_clear_or_logged(inbox, client, caplog):
    client.force_login(inbox.kitchen.owner)
    pages = [client.post("/mailbox/connect/", inbox.login(days_back=7, folder="Bills")).text]
    assert client.post("/mailbox/connect/", inbox.login(days_back=7)).status_code == 302
    inbox.deliver(mail({"a.zip": b"PK\x03\x04"}))
    inbox.poll()
    pages += [client.get(path).text for path in ("/mailbox/", "/mailbox/connect/")]
    assert "Skipped a.zip. It is a ZIP" in pages[1]
    rows = [*Mailbox.objects.values(), *AuditEntry.objects.values()]
    assert "mail p" not in f"{pages} {rows} {caplog.text} {Login(**inbox.login())}"


def test_a_mailbox_is_not_called_empty_before_it_has_been_read(inbox, client):
    inbox.connect()
    client.force_login(inbox.kitchen.owner)
    page = client.get("/mailbox/").text
    assert "Not to the end yet" in page
    assert "No mail yet" not in page
    inbox.poll()
    assert "No mail yet" in client.get("/mailbox/").text


def test_after_a_restore_under_another_secret_key_it_asks_for_the_password_and_goes_on(inbox, settings, client):
    inbox.connect()
    inbox.deliver(mail({"a": pdf("1")}))
    settings.SECRET_KEY = "another installation's"
    assert inbox.poll().needs_owner
    assert "another secret key" in today(client, inbox)
    inbox.connect(days_back=0)
    inbox.poll()
    assert inbox.drafts == [["a"]]
    assert "another secret key" not in today(client, inbox)


def test_the_password_goes_with_its_owner_and_the_invoices_outlast_the_mailbox(inbox):
    kitchen = inbox.kitchen
    inbox.connect()
    inbox.deliver(mail({"a": pdf("1")}))
    inbox.poll()
    heir = {"actor": kitchen.person("heir", Role.OWNER), "branch": kitchen.branch}
    grant_role(**heir, user=kitchen.owner, role=Role.MANAGER)
    assert (inbox.poll().encrypted_password, worker.unattended().count()) == ("", 0)
    disconnect_mailbox(**heir)
    assert (Mailbox.objects.count(), inbox.drafts) == (0, [["a"]])
