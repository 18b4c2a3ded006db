"""Today's groups. Each is left out when all its parts are, so no part has to say in advance whether it has anything."""

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_block_tag
def part_of_day(content: str, name: str, title: str) -> str:
    markup = '<div id="{0}" class="part-of-day"><h2 class="eyebrow">{1}</h2>{2}</div>'
    return format_html(markup, name, title, content) if content.strip() else ""


@register.simple_block_tag
def folded(content: str, name: str, title: str) -> str:
    markup = '<details id="{0}" class="card day" data-open-when-wide><summary class="row">{1}</summary>{2}</details>'
    return format_html(markup, name, title, content) if content.strip() else ""
