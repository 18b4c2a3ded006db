"""Throwaway servers on loopback: Redis, PostgreSQL, Dovecot, and ReStock's own commands as real processes."""

import grp
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

import httpx
import pytest
import redis
from django.conf import settings
from django.db import connection, connections
from django.db.utils import ConnectionHandler

PATIENCE_SECONDS = 90


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=PATIENCE_SECONDS):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return value


def program(name, *more_directories):
    """Its path. The test is skipped when it is not installed."""
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, more_directories)]))
    return found or pytest.skip(f"{name} is not installed.")


@contextmanager
def using(database):
    """This thread uses the database with these settings in place of the test database."""
    usual, connections["default"] = connections["default"], ConnectionHandler({"default": database})["default"]
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"] = usual


class Process:
    """A program in a process group of its own, with its output kept."""

    def __init__(self, command, **options):
        descriptor, name = tempfile.mkstemp(prefix="restock-output-")
        self._log = Path(name)
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=descriptor, stderr=descriptor, start_new_session=True, **options
        )
        os.close(descriptor)

    def close(self):
        self.kill()
        self._log.unlink()

    @property
    def output(self):
        return self._log.read_text()

    def expect(self, pattern, seconds=PATIENCE_SECONDS):
        """Wait until it prints something that matches, and return the match."""

        def printed():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, f"It ended without printing {pattern!r}:\n{self.output}"
            return match

        return wait_until(printed, repr(pattern), seconds)

    def wait(self):
        return self.process.wait(PATIENCE_SECONDS)

    def interrupt(self):
        """Ctrl-C. Returns the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.wait()

    def kill(self):
        """A power cut, for its children too."""
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.wait()


class Server:
    """As a context manager, it runs for the length of the block and leaves nothing behind."""

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def restart(self):
        self.stop()
        self.start()


class Redis(Server):
    """It keeps its address across restarts, and none of its data."""

    def __init__(self):
        self._program = program("redis-server")
        self._port = free_port()
        self._running = None
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def start(self):
        self._running = Process([self._program, "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""])
        self._running.expect("Ready to accept connections")

    def stop(self):
        if self._running:
            self._running.close()
            self._running = None

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def freeze(self):
        """It goes on accepting connections, and answers none."""
        self._running.process.send_signal(signal.SIGSTOP)


class PostgreSQL(Server):
    """An empty database. It keeps its address and its data across restarts."""

    def __init__(self):
        self._pg_ctl = program("pg_ctl", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
        self._directory = tempfile.mkdtemp(prefix="restock-postgresql-")
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._directory, self._user)
        self._port = free_port()
        self.url = f"postgres://restock@127.0.0.1:{self._port}/postgres"
        self._control("init", "-o", "--auth=trust --username=restock --encoding=UTF8 --locale=C.UTF-8 -N")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._directory} -F"
        self._control("start", "--log", f"{self._directory}/log", "-o", options)

    def stop(self):
        if Path(self._directory, "postmaster.pid").exists():
            self._control("stop", "--mode=immediate")

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._directory)

    def _control(self, *arguments):
        command = [self._pg_ctl, "--pgdata", self._directory, "--silent", *arguments]
        subprocess.run(command, check=True, user=self._user, cwd=self._directory)


class Dovecot(Server):
    """IMAP over TLS, with a `certificate` for 127.0.0.1 that nothing trusts. Every user name has the one password."""

    PASSWORD = 'a "long" mail p\\assword'
    SETTINGS = """
        protocols = imap
        listen = 127.0.0.1
        base_dir = {folder}/run
        state_dir = {folder}/state
        log_path = {folder}/log
        ssl = required
        ssl_cert = <{folder}/certificate.pem
        ssl_key = <{folder}/key.pem
        auth_failure_delay = 0
        first_valid_uid = 1
        default_login_user = {user}
        default_internal_user = {user}
        default_internal_group = {group}
        mail_location = maildir:{folder}/mail/%u
        mail_fsync = never
        passdb {{
          driver = passwd-file
          args = username_format=anyone {folder}/users
        }}
        userdb {{
          driver = static
          args = uid={user} gid={group} home={folder}/mail/%u
        }}
        service anvil {{
          chroot =
          unix_listener anvil-auth-penalty {{
            mode = 0
          }}
        }}
        service imap-login {{
          chroot =
          inet_listener imap {{
            port = 0
          }}
          inet_listener imaps {{
            port = {port}
          }}
        }}
    """

    def __init__(self):
        self._program, self._running, self.port = program("dovecot", "/usr/sbin"), None, free_port()
        self._folder = folder = Path(tempfile.mkdtemp(prefix="restock-dovecot-"))
        # Dovecot refuses to keep mail as root.
        user = pwd.getpwuid(os.geteuid()) if os.geteuid() else pwd.getpwnam("nobody")
        names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        shutil.chown(folder / "mail", **names)
        (folder / "users").write_text(f"anyone:{{PLAIN}}{self.PASSWORD}\n")
        (folder / "users").chmod(0o644)
        (folder / "settings").write_text(self.SETTINGS.format(folder=folder, port=self.port, **names))
        self.certificate = folder / "certificate.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem"
        subject = "-subj /CN=tests -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(
            [program("openssl"), *f"{request} {subject}".split()], check=True, capture_output=True, cwd=folder
        )

    def start(self):
        def is_listening():
            assert self._running.process.poll() is None, self._running.output
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        self._running = Process([self._program, "-F", "-c", str(self._folder / "settings")])
        wait_until(is_listening, "Dovecot")

    def stop(self):
        if self._running:
            self._running.close()
            self._running = None

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder, ignore_errors=True)


class Visitor(httpx.Client):
    """Someone at a running server, with their own cookies and no browser."""

    def __init__(self, url):
        super().__init__(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False, headers={"Connection": "close"})

    def submit(self, path, **fields):
        if "csrftoken" not in self.cookies:
            self.get(path)
        return self.post(path, data={**fields, "csrfmiddlewaretoken": self.cookies["csrftoken"]})


class Installation:
    """The `restock` command on one data directory. It sees only the settings in `variables`, such as REDIS_URL."""

    def __init__(self, directory, command=(sys.executable, "-m", "restock"), **variables):
        self.directory = Path(directory)
        self.variables = {"RESTOCK_DATA_DIR": str(directory), **variables}
        self._command = command
        self._started = []

    @classmethod
    def on_the_test_database(cls, **variables):
        """Its processes and the test see the same rows. The test must be transactional."""
        if connection.vendor == "postgresql":
            address = urlsplit(os.environ["DATABASE_URL"])
            variables["DATABASE_URL"] = address._replace(path=f"/{quote(connection.settings_dict['NAME'])}").geturl()
        return cls(settings.DATA_DIR, **variables)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        for process in reversed(self._started):
            if failure or "PYTEST_VERSION" in os.environ:  # pytest shows it when the test has failed
                print(process.output)
            process.close()

    def start(self, *arguments):
        ours = ("RESTOCK_", "EMAIL_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        process = Process([*self._command, *arguments], env=inherited | self.variables, cwd=tempfile.gettempdir())
        self._started.append(process)
        return process

    def run(self, *arguments):
        """Returns the exit status and the output."""
        process = self.start(*arguments)
        return process.wait(), process.output

    def serve(self, *arguments, verb="serve", seconds=PATIENCE_SECONDS):
        """Returns once it answers. The process has the address as `url`."""
        process = self.start(verb, "--port", "0", *arguments)
        process.url = process.expect(r"(?s)(http://127\.0\.0\.1:\d+).*Ctrl-C", seconds)[1]
        Visitor(process.url).get("/healthz").raise_for_status()
        return process

    def worker(self, *arguments):
        """Returns once it is listening."""
        process = self.start("worker", "--concurrency", "1", *arguments)
        process.expect("worker is ready")
        return process
