"""Follows every link and sends every form that a person is offered, and notes the English that they meet."""

import json
from collections import Counter, defaultdict, deque
from copy import deepcopy
from urllib.parse import urljoin, urlsplit

from django.apps import apps
from django.db import connection
from django.test import Client
from django.urls import resolve
from lxml import html

from restock.web.languages import is_translated
from tests.restock.busy_kitchen import undone
from tests.restock.languages.marking import CYRILLIC, english_in, greek
from tests.restock.walk import WRITE

SPOKEN = ("aria-label", "placeholder", "title", "alt", "label", "hx-confirm")
UNREAD = "//script | //style | //code | //*[@translate='no']"
SAYS_ENGLISH = "(.//* | following-sibling::*)[@class='in-english']"
BOXES = ".//textarea | .//input[not(@type) or @type='text' or @type='password' or @type='email']"
# What goes into a form's boxes: nothing new, something usual, far too much, and nonsense.
FILLINGS = (None, "1", "99999", greek("lots"))
PAGES_A_ROUTE, FORMS_A_ROUTE = 8, 3


class Crawl:
    def __init__(self, person=None, *, sends_forms=True, unread=UNREAD):
        self.client, self.sends_forms, self.unread = Client(), sends_forms, unread
        if person:
            self.client.force_login(person)
        self.faults, self.pages, self.sent, self._routes = {}, set(), defaultdict(set), Counter()

    @property
    def routes(self):
        return set(self._routes)

    def report(self):
        return "\n".join(f"{where}: {fault}" for fault, where in self.faults.items())

    def walk(self, *addresses):
        waiting = deque(addresses)
        while waiting:
            url = waiting.popleft()
            route = _view(url).view_name
            if url in self.pages or self._routes[route] >= PAGES_A_ROUTE:
                continue
            self.pages.add(url)
            self._routes[route] += 1
            response = self.client.get(url, follow=True)
            if (page := self.read(response, url)) is not None:
                waiting += self.links(page, _address(response))
                for form in page.xpath("//form[@method='post' or @hx-post] | //*[@hx-post][not(ancestor::form)]"):
                    if self.sends_forms:
                        self._send(form, _address(response))
        return self

    def read(self, response, where):
        for toast in json.loads(response.get("X-Toasts", "[]")):
            self._check(toast["text"], where)
        if not response.get("Content-Type", "").startswith("text/html") or not response.text.strip():
            return None
        page = html.document_fromstring(response.text)
        if page.get("lang", "es") != "es":
            self.faults.setdefault(f"leads to {_view(_address(response)).view_name}, which is English", where)
            return None
        for element in page.xpath(self.unread):
            element.drop_tree()
        for text in page.xpath(" | ".join(["//text()", *(f"//@{name}" for name in SPOKEN)])):
            self._check(text, where)
        return page

    def _check(self, text, where):
        if english_in(text):
            self.faults.setdefault(" ".join(text.split()), where)

    def links(self, page, here):
        for link in page.xpath("//a[@href] | //*[@hx-get] | //form[not(@method or @hx-post)][@action]"):
            url = urljoin(here, link.get("hx-get") or link.get("href") or link.get("action")).partition("#")[0]
            if urlsplit(url).scheme:
                continue
            if is_translated(_view(url).func):
                yield url
            elif link.tag != "a":
                self.read(self.client.get(url), here)
            elif not link.xpath(SAYS_ENGLISH) and self._is_page(url):
                self.faults.setdefault(f"a link to {_view(url).view_name} does not say that it is English", here)

    def _is_page(self, url):
        return self.client.get(url, follow=True)["Content-Type"].startswith("text/html")

    def _send(self, form, here):
        for button in form.xpath(".//button[not(@type='button')]") or [form]:
            target = button.get("hx-post") or button.get("formaction") or form.get("hx-post") or form.get("action")
            url = urljoin(here, target or "")
            fields = dict(form.form_values()) if form.tag == "form" else {}
            if button.get("name"):
                fields[button.get("name")] = button.get("value", "")
            route = _view(url).view_name
            tried, this = self.sent[route, button.get("name")], (url, *fields)
            if route in ("language", "logout", "switch_branch") or this in tried or len(tried) >= FORMS_A_ROUTE:
                continue
            tried.add(this)
            headers = {"HX-Request": "true"} if button.get("hx-post") or form.get("hx-post") else {}
            boxes = [box.get("name") for box in form.xpath(BOXES) if box.get("name")]
            for filling in FILLINGS if boxes else [None]:
                self.post(url, fields | (dict.fromkeys(boxes, filling) if filling else {}), headers)

    def post(self, url, fields, headers):
        """Twice, as a second tap does, and then all is put back."""
        written, cookies = set(), deepcopy(self.client.cookies)

        def watch(execute, sql, *rest):
            written.update(WRITE.findall(sql))
            return execute(sql, *rest)

        with undone(), connection.execute_wrapper(watch):
            response = self.client.post(url, fields, headers=headers, follow=True)
            self.read(response, f"POST {url}")
            if written:
                self.read(self.client.post(url, fields, headers=headers, follow=True), f"POST {url} again")
            for model in (model for model in apps.get_models() if model._meta.db_table in written):
                for row in filter(CYRILLIC.search, map(str, model._base_manager.values())):
                    self.faults.setdefault(f"stores a translation in {model.__name__}", f"POST {url} {row}")
        self.client.cookies = cookies


def _view(url):
    return resolve(urlsplit(url).path)


def _address(response):
    return response.wsgi_request.get_full_path()
