"""The `restock` command."""

import os
import sys


def main() -> int:
    arguments = sys.argv[1:]
    # The engine's verbs need no database, so they start without Django.
    if arguments and arguments[0] in ("plan", "forecast"):
        from restock import engine_commands

        return engine_commands.main(arguments[0], arguments[1:])

    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "restock.settings")
    execute_from_command_line(["restock", *arguments])
    return 0
