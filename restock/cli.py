"""The `restock` command."""

import gc
import os
import sys
import tempfile

from restock import environment

INTERRUPTED = 130
# A large plan is made of many small objects that live on. Python would look through them for garbage every 700.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> int:
    verb, *arguments = sys.argv[1:] or ["help"]
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # The matrices are small, and numpy's spare threads would spin on the cores that pages and other branches need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "restock.settings")
    try:
        return _run(verb, arguments)
    except environment.SettingError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(verb: str, arguments: list[str]) -> int:
    # Each branch imports only what it needs: the engine's verbs start without Django, and Django's without scipy.
    if verb in ("plan", "forecast"):
        from restock import engine_commands

        return engine_commands.main(verb, arguments)
    if verb == "invoice":
        from restock import invoice_command

        return invoice_command.main(arguments)
    if verb == "restbench":
        from restock.restbench import cli

        return cli.main(arguments)
    if verb in ("--version", "version"):
        from importlib.metadata import version

        print(f"ReStock {version('restock')}")
    elif verb in ("--help", "-h", "help") and not arguments:
        from restock.management.overview import overview

        with tempfile.TemporaryDirectory() as scratch:
            environment.isolate(scratch)
            print(overview())
    elif verb == "help" and arguments[0] in ("plan", "forecast", "invoice", "restbench"):
        return _run(arguments[0], ["--help"])
    else:
        if verb == "demo":
            folder = next((f"demo-{kind}" for kind in ("chain", "full") if f"--{kind}" in arguments), "demo")
            environment.isolate(environment.data_directory() / folder)
        return _manage(verb, arguments)
    return 0


def _manage(verb: str, arguments: list[str]) -> int:
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    from planning.branches.busy import BUSY, is_busy
    from restock import disk
    from restock.database import diagnosis

    try:
        execute_from_command_line(["restock", verb, *arguments])
    except DatabaseError as error:
        known = BUSY if is_busy(error) else disk.FULL if disk.is_full(error) else None
        if "--traceback" in arguments or not (advice := known or diagnosis()):
            raise
        raise environment.SettingError(advice) from error
    return 0
