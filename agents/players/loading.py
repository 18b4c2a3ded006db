"""Finding a player by name."""

import sys
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from agents.players.moves import Strategy
from agents.players.playing import PlayError

BUILT_IN = ("do-nothing", "naive", "starter", "llm", "restock")


@cache
def load_player(name: str) -> Strategy:
    """A built-in player, a path to a .py file, or a module that can be imported from the current folder."""
    strategy: Strategy | None = getattr(_module(name), "strategy", None)
    if not callable(strategy):
        raise PlayError(f"{name} has no function strategy(observation, day).")
    return strategy


def _module(name: str) -> ModuleType:
    if name.replace("_", "-") in BUILT_IN:
        return import_module(f"agents.players.{name.replace('-', '_')}")
    path = Path(name)
    sys.path.append(str(path.resolve().parent))
    if path.is_file() and (spec := spec_from_file_location(f"player_{path.stem}", path)) and spec.loader:
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
    try:
        return import_module(name)
    except (ModuleNotFoundError, TypeError, ValueError) as error:
        raise PlayError(f"No player “{name}” ({error}). Use {', '.join(BUILT_IN)}, a module or a .py file.") from error
