"""What `restock --help` prints."""

import textwrap

import django
from django.core.management import get_commands, load_command_class

from restock import engine_commands

FIRST = ("demo", "serve", "worker")
WIDTH = 100


def overview() -> str:
    django.setup()
    apps = get_commands()
    ours = [name for name in sorted(apps) if apps[name].startswith(("restock", "planning"))]
    summaries = {name: load_command_class(apps[name], name).help for name in (*FIRST, *ours)}
    summaries |= {name: summary for name, (summary, _) in engine_commands.COMMANDS.items()}
    summaries["invoice"] = "Read a supplier's invoice from a PDF, a photo or XML."
    summaries["restbench"] = "Serve or play RestBench, the practice restaurant."
    return "\n".join(
        [
            "ReStock, a purchasing planner for restaurants.\n",
            "usage: restock COMMAND [--help]\n       restock --version\n",
            *(_paragraph(summary, lead=f"  {name:<12}") for name, summary in summaries.items()),
            "\nDjango's commands:",
            _paragraph(", ".join(sorted(apps.keys() - ours)), lead="  "),
        ]
    )


def _paragraph(text: str, *, lead: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))
