"""One read-only visit to a folder on an IMAP server, over TLS with the server's certificate checked."""

import imaplib
import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date

from django.views.decorators.debug import sensitive_variables
from imap_tools import AND, MailBox, U
from imap_tools.errors import ImapToolsError, MailboxFolderSelectError, MailboxFolderStatusError, MailboxLoginError

from planning.branches.wording import some_of

PORT = 993
TIMEOUT_SECONDS = 20
LONGEST_HEADERS = 256 * 1024
SIZE = re.compile(rb"RFC822\.SIZE (\d+)")
# A server that cannot check passwords just now says so with one of these (RFC 5530).
PASSING = re.compile(r"\[(?:UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]")


class MailError(Exception):
    """Its message is fit to show. It never quotes a server's refusal, which could repeat the password."""

    def __init__(self, cause: str, *, needs_owner: bool = False) -> None:
        super().__init__(cause)
        self.needs_owner = needs_owner


@dataclass(frozen=True)
class Login:
    host: str
    port: int
    username: str
    password: str = field(repr=False)
    folder: str


@dataclass(frozen=True)
class Folder:
    box: MailBox
    uid_validity: int
    newest_uid: int

    def uids_after(self, uid: int) -> list[int]:
        """A range that ends in * always matches the newest message, even one below its start."""
        return [found for found in self._search(AND(uid=U(str(uid + 1), "*"))) if found > uid]

    def uids_between(self, after: int, last: int, since: date) -> list[int]:
        return self._search(AND(uid=U(str(after + 1), str(last)), date_gte=since)) if after < last else []

    def headers(self, uid: int) -> tuple[bytes, int] | None:
        """With the size of the whole message. None if it has been deleted since the search."""
        if not (found := self._fetch(uid, f"RFC822.SIZE BODY.PEEK[HEADER]<0.{LONGEST_HEADERS}>")):
            return None
        size = SIZE.search(found[1])
        return found[0], int(size[1]) if size else 0

    def download(self, uid: int, most_bytes: int) -> bytes | None:
        """Some servers only estimate a size, so no more than `most_bytes` is asked for."""
        found = self._fetch(uid, f"BODY.PEEK[]<0.{most_bytes}>")
        return found[0] if found else None

    def _search(self, criteria: AND) -> list[int]:
        return sorted(map(int, self.box.uids(criteria, charset=None)))

    def _fetch(self, uid: int, items: str) -> tuple[bytes, bytes] | None:
        """The content, and the rest of the answer. imap-tools' own `fetch` takes no limit, and parses as it goes."""
        status, answer = self.box.client.uid("FETCH", str(uid), f"({items})")
        if status != "OK":
            raise MailError("The mail server would not hand a message over.")
        contents = [part[1] for part in answer if isinstance(part, tuple)]
        rest = b" ".join(part[0] if isinstance(part, tuple) else part for part in answer if part)
        if not contents and self._search(AND(uid=str(uid))):
            raise MailError("The mail server handed over an empty message.")
        return (contents[0], rest) if contents else None


@contextmanager
def opened(login: Login) -> Iterator[Folder]:
    """Whatever goes wrong with the server, here or inside the block, is a `MailError`."""
    box = _connect(login)
    try:
        _sign_in(box, login)
        yield _examine(box, login.folder)
        with suppress(ImapToolsError, imaplib.IMAP4.error, OSError):
            box.logout()
    except TimeoutError:
        raise MailError(f"{login.host} stopped answering.") from None
    except (ImapToolsError, imaplib.IMAP4.error, ConnectionError, ssl.SSLError):
        raise MailError(f"{login.host} broke off the connection.") from None
    finally:
        with suppress(OSError):
            box.client.shutdown()


def _connect(login: Login) -> MailBox:
    host, port = login.host, login.port
    try:
        # Without a context of ours, imaplib would accept any certificate.
        return MailBox(host, port, timeout=TIMEOUT_SECONDS, ssl_context=ssl.create_default_context())
    except ssl.SSLCertVerificationError as error:
        why = error.verify_message.rstrip(".")
        cause = f"The certificate of {host} cannot be trusted ({why}), so the password was not sent."
    except (ssl.SSLError, imaplib.IMAP4.error):
        cause = f"{host} does not offer IMAP over TLS on port {port}. The usual port is {PORT}."
    except (socket.gaierror, UnicodeError):
        cause = f"No server called {host} was found."
    except OSError:
        cause = f"{host} does not answer on port {port}."
    raise MailError(cause)


@sensitive_variables()
def _sign_in(box: MailBox, login: Login) -> None:
    sign_in = box.login if (login.username + login.password).isascii() else box.login_utf8
    try:
        sign_in(login.username, login.password, initial_folder=None)
    except imaplib.IMAP4.abort:
        raise
    except (MailboxLoginError, imaplib.IMAP4.error) as error:
        if PASSING.search(str(error)):
            raise MailError(f"{login.host} is not letting anyone sign in just now.") from None
        cause = f"{login.host} refused the user name or the password. Many providers need an app password."
        raise MailError(cause, needs_owner=True) from None


def _examine(box: MailBox, name: str) -> Folder:
    try:
        status = box.folder.status(name, ["UIDVALIDITY", "UIDNEXT"])
        box.folder.set(name, readonly=True)
    except (MailboxFolderStatusError, MailboxFolderSelectError):
        names = [folder.name for folder in box.folder.list() if "\\Noselect" not in folder.flags]
        if name in names:
            raise MailError(f"The folder “{name}” cannot be opened just now.") from None
        raise MailError(f"There is no folder called “{name}”. It has {some_of(names)}.", needs_owner=True) from None
    return Folder(box, status["UIDVALIDITY"], status["UIDNEXT"] - 1)
