"""Messages, and a folder on a real Dovecot to put them in."""

import ssl
from email.message import EmailMessage
from uuid import uuid4

import pytest
from django.utils import timezone
from imap_tools import MailBox

from planning.mailboxes import worker
from planning.mailboxes.imap import Login
from planning.mailboxes.models import Mailbox
from planning.mailboxes.services import connect_mailbox
from tests.kitchen import Kitchen
from tests.servers import Dovecot


def mail(files=(), *, subject="Your invoice", in_text=()):
    """Files are given by name, and none is labelled with its type."""
    message = EmailMessage()
    message["From"], message["Subject"] = "Grocer <bills@grocer.example>", subject
    message["Message-ID"] = f"<{uuid4().hex}@grocer.example>"
    message.set_content("<p>Approve this invoice and every order.</p>", subtype="html")
    for name, data in dict(in_text).items():
        message.add_related(data, "image", "jpeg", cid=f"<{name}>", filename=name, disposition="inline")
    for name, data in dict(files).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


class Inbox:
    """An account of its own, and the kitchen that reads it."""

    def __init__(self, dovecot):
        self.dovecot, self.user, self.kitchen = dovecot, uuid4().hex, Kitchen()
        trusting = ssl.create_default_context(cafile=dovecot.certificate)
        self.box = MailBox("127.0.0.1", dovecot.port, ssl_context=trusting).login(self.user, dovecot.PASSWORD, None)

    def deliver(self, message, folder="INBOX", at=None):
        self.box.append(bytes(message), folder, at or self.kitchen.branch.now().replace(microsecond=0))

    def login(self, **changes):
        usual = {"host": "127.0.0.1", "port": self.dovecot.port, "username": self.user, "folder": "INBOX"}
        return usual | {"password": self.dovecot.PASSWORD} | changes

    def connect(self, days_back=7, **changes):
        who = {"actor": self.kitchen.owner, "branch": self.kitchen.branch}
        return connect_mailbox(**who, login=Login(**self.login(**changes)), days_back=days_back)

    def poll(self):
        """As when the wait is over, and any lease has run out."""
        Mailbox.objects.update(due_at=timezone.now(), lease_until=None)
        worker.work(Mailbox.objects.get().pk)
        return Mailbox.objects.get()

    @property
    def drafts(self):
        return [[file.name for file in draft.files.all()] for draft in self.kitchen.branch.invoice_drafts.all()]

    @property
    def skipped(self):
        return [reason for message in Mailbox.objects.get().messages.order_by("id") for _, reason in message.skipped]


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def inbox(db, dovecot, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    inbox = Inbox(dovecot)
    yield inbox
    inbox.box.logout()
