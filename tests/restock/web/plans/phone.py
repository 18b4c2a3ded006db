"""Django's test client, used as the pages' own scripts use it."""

import html
import re

from django.utils.html import strip_tags

HTMX = {"HX-Request": "true"}


def text(response):
    """As it reads on the screen."""
    markup = re.sub(r'<span class="visually-hidden">.*?</span>|<script.*?</script>', "", response.text)
    return " ".join(html.unescape(strip_tags(re.sub(r"</d[td]>", " ", markup))).split())


def field(response, name):
    return re.findall(rf'<input type="(?:hidden|checkbox)" name="{name}" value="(.*?)"', response.text)


class Phone:
    def __init__(self, client, user):
        client.force_login(user)
        self.client = client

    def open(self, url="/plan/"):
        response = self.client.get(url)
        assert response.status_code == 200
        return response

    def get(self, url, **query):
        return self.client.get(url, headers=HTMX, query_params=query or None)

    def post(self, url, data=None, /, **fields):
        return self.client.post(url, {**(data or {}), **fields}, headers=HTMX)

    def poll(self, shown, more=""):
        return self.get(html.unescape(re.search(r'data-poll hx-get="(.*?)"', shown.text)[1]) + more)

    def unfold(self, shown, part):
        """What loads when a fold is opened: `outlook`, `changes`, `gaps` or `folded`."""
        return self.get(html.unescape(re.search(rf'hx-get="([^"]*/{part}/.*?)"', shown.text)[1]))

    def approve(self, shown):
        url = re.search(r'<form id="decide".*? hx-post="(.*?)"', shown.text)[1]
        return self.post(url, delivery=field(shown, "delivery"))
