import re
from html import unescape


def words(response):
    """What a page shows, without the words that only a screen reader is given."""
    shown = re.sub(r'<span class="visually-hidden">.*?</span>', "", response.text)
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", shown)).split())
