"""Storing snapshots and results, and reading snapshots back."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import Self

from pydantic_core import to_json

from agents.result import Result
from engine.snapshot import Snapshot
from planning.branches.models import Branch
from planning.plans.compressed import compress
from planning.plans.models import (
    RESULTS,
    RESULTS_IN_MEMORY,
    Assessment,
    SalesMonth,
    SnapshotPart,
    StoredResult,
    StoredSnapshot,
)
from planning.plans.recent import Recent

# In bytes of JSON. A shorter field compresses to less than the row and the digests that would share it.
SHORTEST_PART = 2000
WHOLE, WITHOUT_SALES = Recent[Snapshot](RESULTS_IN_MEMORY), Recent[Snapshot](RESULTS_IN_MEMORY)


def keep_snapshot(run: Assessment, snapshot: Snapshot) -> None:
    """Under the lock. Nothing is done if the run has its snapshot already."""
    if not run.snapshot_id:
        run.snapshot = store_snapshot(run.branch, snapshot, revision=run.revision)
        run.save(update_fields=["snapshot"])


def store_snapshot(branch: Branch, snapshot: Snapshot, *, revision: int | None = None) -> StoredSnapshot:
    """Under the lock. Long fields and months of sales that an earlier snapshot held are shared with it."""
    fields = snapshot.model_dump(mode="json", exclude={"sales"})
    long = {name: text for name, value in fields.items() if len(text := to_json(value)) >= SHORTEST_PART}
    stored = branch.snapshots.create(
        revision=branch.revision if revision is None else revision,
        compressed=compress(to_json(fields, exclude=set(long))),
        parts=_store_parts(branch, long),
        sales_digests=_store_sales(branch, snapshot),
    )
    key = SnapshotKey.of(stored).content
    WITHOUT_SALES.put(key, WHOLE.put(key, snapshot).model_copy(update={"sales": {}}))
    return stored


def store_result(result: Result) -> StoredResult:
    body = result.model_dump_json().encode()
    RESULTS.put(digest := _digest(body), result)
    return StoredResult.objects.create(digest=digest, compressed=compress(body))


def load_snapshot(stored: StoredSnapshot) -> Snapshot:
    return WHOLE.get(SnapshotKey.of(stored).content, lambda: _with_sales(stored))


def load_without_sales(stored: StoredSnapshot) -> Snapshot:
    """The snapshot with no sales history. It loads much faster, for pages that need only names, stock and lines."""
    return WITHOUT_SALES.get(SnapshotKey.of(stored).content, lambda: Snapshot.model_validate_json(stored.body))


def _store_parts(branch: Branch, long: dict[str, bytes]) -> dict[str, str]:
    digests = {name: _digest(text) for name, text in long.items()}
    known = set(branch.snapshot_parts.filter(digest__in=digests.values()).values_list("digest", flat=True))
    new = {digest: long[name] for name, digest in digests.items() if digest not in known}
    SnapshotPart.objects.bulk_create(
        SnapshotPart(branch=branch, digest=digest, compressed=compress(text)) for digest, text in new.items()
    )
    return digests


def _store_sales(branch: Branch, snapshot: Snapshot) -> list[str]:
    months = {}
    for _, days in groupby(sorted(snapshot.sales), key=lambda day: (day.year, day.month)):
        sales = {day.isoformat(): snapshot.sales[day] for day in days}
        months[_digest(to_json(sales))] = sales
    known = set(branch.sales_months.filter(digest__in=months).values_list("digest", flat=True))
    SalesMonth.objects.bulk_create(
        SalesMonth(branch=branch, digest=digest, sales=sales) for digest, sales in months.items() if digest not in known
    )
    return list(months)


@dataclass(frozen=True)
class SnapshotKey:
    """A stored snapshot as a cache key. Its id would not do, since one that is rolled back is used again."""

    content: Hashable
    stored: StoredSnapshot = field(compare=False)

    @classmethod
    def of(cls, stored: StoredSnapshot) -> Self:
        own = bytes(stored.compressed) if stored.compressed else stored.body
        return cls((own, frozenset((stored.parts or {}).items()), tuple(stored.sales_digests)), stored)


def _with_sales(stored: StoredSnapshot) -> Snapshot:
    months = SalesMonth.objects.filter(branch=stored.branch_id, digest__in=stored.sales_digests)
    sales = {day: sold for month in months.values_list("sales", flat=True) for day, sold in month.items()}
    by_day = {date.fromisoformat(day): sales[day] for day in sorted(sales)}
    return load_without_sales(stored).model_copy(update={"sales": by_day})


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
