"""`restock plan` and `restock forecast`: the engine alone, with no database and no Django."""

import argparse
import codecs
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

from engine.forecast import forecast_answer
from engine.planner import plan
from engine.reading import SnapshotError, read_snapshot
from engine.snapshot import Snapshot

MALFORMED = 2
Command = Callable[[Snapshot], str]

COMMANDS: dict[str, tuple[str, Command]] = {
    "plan": ("Decide what to buy, from whom, for which delivery.", lambda snapshot: plan(snapshot).model_dump_json()),
    "forecast": ("Forecast each dish for each day.", lambda snapshot: json.dumps(forecast_answer(snapshot))),
}


def main(verb: str, arguments: list[str]) -> int:
    description, command = COMMANDS[verb]
    parser = argparse.ArgumentParser(
        prog=f"restock {verb}",
        description=f"{description} The answer is one line of JSON.",
        epilog='A malformed snapshot answers {"error": "<field>: <what is wrong>"}, with exit status 2 for a file.',
    )
    parser.add_argument("file", metavar="FILE", help="a JSON snapshot, or - for one on each line of standard input")
    source = parser.parse_args(arguments).file
    try:
        return _answer_stream(command) if source == "-" else _answer_file(command, Path(source))
    except BrokenPipeError:
        # The reader has gone. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _answer_file(command: Command, path: Path) -> int:
    try:
        data = path.read_bytes()
    except OSError as error:
        return _refuse(f"file: cannot read {path} ({error.strerror})")
    return _answer(command, data)


def _answer_stream(command: Command) -> int:
    for line in sys.stdin.buffer:
        if line.removeprefix(codecs.BOM_UTF8).strip():
            _answer(command, line)
    return 0


def _answer(command: Command, data: bytes) -> int:
    try:
        _write(command(read_snapshot(data)))
    except SnapshotError as error:
        return _refuse(str(error))
    return 0


def _refuse(message: str) -> int:
    _write(json.dumps({"error": message}))
    return MALFORMED


def _write(line: str) -> None:
    # JSON is UTF-8 whatever the terminal's locale.
    sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()
