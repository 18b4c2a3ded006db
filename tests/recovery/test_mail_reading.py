"""A real `restock worker`, killed while a real Dovecot is halfway through sending it a message."""

import select
import socket

import pytest
from django.utils import timezone

from planning.branches.revisions import wake
from planning.mailboxes.models import Mailbox
from planning.mailboxes.services import READ_TASK
from tests.invoice_files import picture
from tests.planning.mailboxes.post import dovecot, inbox, mail
from tests.servers import PATIENCE_SECONDS, Installation, wait_until

__all__ = ["dovecot", "inbox"]


def relay(caller, server, most_bytes):
    """Pass the encrypted conversation along, until the server has sent that much."""
    while most_bytes > 0:
        ready = select.select([caller, server], [], [], PATIENCE_SECONDS)[0][0]
        data = ready.recv(4096)
        assert data
        (server if ready is caller else caller).sendall(data)
        most_bytes -= len(data) * (ready is server)


@pytest.mark.django_db(transaction=True)
def test_a_worker_killed_in_the_middle_of_a_download_leaves_one_draft(inbox, dovecot, redis_server, publish_to):
    mailbox, photo = inbox.connect(), picture(600, 800)
    for _ in range(2):
        inbox.deliver(mail({"invoice.jpg": photo}))
    publish_to(redis_server.url)
    variables = {"REDIS_URL": redis_server.url, "SSL_CERT_FILE": str(dovecot.certificate)}
    with Installation.on_the_test_database(**variables) as restock, socket.create_server(("127.0.0.1", 0)) as listener:
        Mailbox.objects.update(port=listener.getsockname()[1])
        listener.settimeout(PATIENCE_SECONDS)
        first = restock.worker("--queue", "tills", "--no-beat")
        wake(READ_TASK, mailbox.pk)
        with listener.accept()[0] as caller, socket.create_connection(("127.0.0.1", dovecot.port)) as server:
            relay(caller, server, len(photo) // 2)
            first.kill()
        assert Mailbox.objects.filter(last_uid=0, tries=1, failures=0).exclude(lease_until=None).exists()
        assert not inbox.drafts

        Mailbox.objects.update(port=dovecot.port, lease_until=timezone.now())
        restock.worker("--queue", "tills", "--no-beat")
        wake(READ_TASK, mailbox.pk)
        wait_until(lambda: Mailbox.objects.get().read_at, "the mailbox to be read")
    assert inbox.drafts == [["invoice.jpg"]]
