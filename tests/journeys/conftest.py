"""A real browser against the real ASGI application.

def test_a_manager_approves(sign_in, worker):   # leave `worker` out, and nothing is assessed
    page = sign_in(manager)                     # a phone; `width=1440` for a desk. Each call is another device.
    page.goto("/plan/")

A script error, a console error or a 5xx answer fails the test. Refusals (401, 403, 409, 422) do not.
"""

import re
import shutil
import socket
import threading
from urllib.parse import urlsplit

import pytest
import uvicorn
from django.conf import settings
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from restock.asgi import application

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
REFUSAL = re.compile(r"Failed to load resource: .* status of (401|403|409|422)")
# htmx logs these for a request that a newer one replaced. One that failed is logged as sendError too.
ABORTED = ("htmx:sendAbort", "htmx:afterRequest")

expect.set_options(timeout=30_000)


def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip("chromium is not installed.")


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, this thread has an event loop, which other tests do not expect."""
    path = chromium()
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
        connections.close_all()


@pytest.fixture
def site(browser, transactional_db, settings):
    """The address of a live server on the test's database."""
    server = uvicorn.Server(uvicorn.Config(application, lifespan="off", log_config=None, access_log=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        settings.BASE_URL = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield settings.BASE_URL
        server.should_exit = True
        thread.join()


@pytest.fixture
def problems():
    """What went wrong in the browser. A test that provokes something checks it here and clears it."""
    found = []
    yield found
    assert not found


@pytest.fixture
def open_page(browser, site, problems):
    """Opens a page on a new device, with nobody signed in. Options go to Playwright's `new_context`."""
    devices = []

    def note_console(message):
        if (
            message.type == "error"
            and not REFUSAL.match(message.text)
            and not message.text.startswith(ABORTED)
            and "/favicon.ico" not in message.location["url"]
        ):
            problems.append(f"{message.text} ({message.location['url']})")

    def note_response(response):
        if response.status >= 500:
            problems.append(f"{response.status} from {urlsplit(response.url).path}")

    def open_page(width=390, **options):
        device = browser.new_context(base_url=site, viewport={"width": width, "height": 844}, **options)
        device.on("console", note_console)
        device.on("response", note_response)
        device.on("weberror", lambda event: problems.append(str(event.error)))
        devices.append(device)
        return device.new_page()

    yield open_page
    for device in devices:
        device.close()


@pytest.fixture
def sign_in(open_page, site):
    """Opens a blank page on a new device where `user` is signed in."""

    def sign_in(user, **options):
        client = Client()
        client.force_login(user)
        page = open_page(**options)
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])
        return page

    return sign_in
