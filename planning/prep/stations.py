"""The order of the list: by station, with each prep after those that go into it."""

from collections.abc import Sequence

from planning.prep.rows import PrepRow


def by_station(rows: Sequence[PrepRow]) -> dict[str, list[PrepRow]]:
    """`rows` has each prep after those that go into it. Otherwise the order is by name, with no station last."""
    depths: dict[int, int] = {}
    for row in rows:
        inner = (other for other in rows if row.prep.pk in other.used_in)
        depths[row.prep.pk] = max((depths[other.prep.pk] + 1 for other in inner), default=0)
    ordered = sorted(rows, key=lambda row: (depths[row.prep.pk], row.prep.sort_key))
    return {station: [row for row in ordered if row.station == station] for station in _stations(rows)}


def _stations(rows: Sequence[PrepRow]) -> list[str]:
    names = sorted({row.station for row in rows}, key=lambda name: (not name, name.casefold()))
    feeds: dict[str, set[str]] = {name: set() for name in names}
    for row in rows:
        feeds[row.station] |= {other.station for other in rows if row.prep.pk in other.used_in} - {row.station}
    ordered = []
    while names:
        # If two stations feed each other, each line still names the preps that it waits for.
        ordered.append(next((name for name in names if feeds[name].isdisjoint(names)), names[0]))
        names.remove(ordered[-1])
    return ordered
