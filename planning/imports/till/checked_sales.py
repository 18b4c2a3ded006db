"""A file of sales that has been checked against the branch, and of which nothing is saved yet."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.core import serializers

from planning.imports.models import Extract, Import, PendingExtract, Summary
from planning.imports.till.day_lines import lines_of
from planning.imports.till.names import DraftNames, Names
from planning.imports.till.settling import settle


@dataclass
class CheckedSales:
    """Its lines and totals have the ids of the draft names, which `real_ids` from `save_names` replaces."""

    job: Import
    names: DraftNames
    extracts: list[Extract]
    summaries: list[Summary]
    prices: dict[int, Decimal]
    """What each unknown item sold at."""

    @property
    def lines_by_day(self) -> dict[date, int]:
        return {extract.day: len(extract.lines) for extract in self.extracts}

    def save(self) -> None:
        """All of it, in the caller's transaction and under the branch's lock."""
        real_ids = self.save_names()
        Extract.objects.bulk_create(self._extracts(real_ids), batch_size=20)
        self.save_summaries(real_ids)
        job, days = self.job, self.lines_by_day
        settle(job.author, Names(job.branch), note=job.filename, days=days, summaries=bool(self.summaries))

    def save_names(self) -> dict[int, int]:
        """Under the lock. A name shows in the queue only once something has been sold under it."""
        real_ids = self.names.save()
        Names(self.job.branch).set_prices({real_ids.get(pk, pk): price for pk, price in self.prices.items()})
        return real_ids

    def save_summaries(self, real_ids: dict[int, int]) -> None:
        def real(key: str) -> str:
            return "/".join(str(real_ids.get(int(pk), pk)) for pk in key.split("/"))

        for summary in self.summaries:
            summary.sold = {real(key): sold for key, sold in summary.sold.items()}
        Summary.objects.bulk_create(self.summaries)

    def pack(self, real_ids: dict[int, int]) -> list[PendingExtract]:
        """Unsaved. It is slow, so call it outside any transaction. The extracts are emptied, to free their memory."""
        pending = []
        for extract in self._extracts(real_ids):
            packed = zlib.compress(serializers.serialize("json", [extract]).encode(), 1)
            pending.append(PendingExtract(job=self.job, day=extract.day, lines=len(extract.lines), packed=packed))
            extract.lines = []
        return pending

    def _extracts(self, real_ids: dict[int, int]) -> Iterator[Extract]:
        real = real_ids.get
        for extract in self.extracts:
            extract.pk = None
            if real_ids:
                extract.lines = [
                    (minute, ticket, real(item, item), quantity, [real(pk, pk) for pk in extras], *rest)
                    for minute, ticket, item, quantity, extras, *rest in lines_of(extract)
                ]
            yield extract


def unpack(pending: PendingExtract) -> Extract:
    """Unsaved."""
    [found] = serializers.deserialize("json", zlib.decompress(pending.packed).decode())
    extract = found.object
    assert isinstance(extract, Extract)
    extract.source_id = pending.job_id
    return extract
