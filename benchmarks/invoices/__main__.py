"""Read made-up invoices from known orders, as PDFs and as photos. Run with `python -m benchmarks.invoices`."""

import argparse
import hashlib
import resource
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

from PIL import Image
from tabulate import tabulate

from benchmarks.invoices import bills, photos, scoring
from benchmarks.invoices.layouts import LAYOUTS
from benchmarks.invoices.unseen_layouts import UNSEEN
from planning.invoices.reading import document, files, ocr

Tally = defaultdict[tuple[str, str], Counter[str]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdfs", type=int, default=100, help="how many invoices come as PDFs (100)")
    parser.add_argument("--photos", type=int, default=100, help="how many come as photos (100)")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--layout", action="append", choices=[*LAYOUTS, *UNSEEN], help="read only this layout's share")
    parser.add_argument("--cache", type=Path, help="keep OCR's results in this folder; a page found there is not timed")
    options = parser.parse_args()
    if options.photos and not ocr.is_installed():
        parser.error(ocr.HOW_TO_ADD)

    layouts = list((LAYOUTS | UNSEEN).items())
    tally: Tally = defaultdict(Counter)
    for form, count in (("PDF", options.pdfs), ("photo", options.photos)):
        for at in range(count):
            name, (terms, draw) = layouts[at % len(layouts)]
            if options.layout and name not in options.layout:
                continue
            random = Random(f"{options.seed} {form} {at}")
            bill = bills.make(terms, random)
            counts = _read(bill, draw(bill), random if form == "photo" else None, options.cache)
            for group in (name, "all unseen" if name in UNSEEN else "all seen", "all"):
                tally[group, form].update(counts)
            if (
                counts["matched"] < counts["lines"]
                or counts["missed"]
                or counts["false alarms"]
                or not counts["headers"]
            ):
                print(f"{form} {at}, {name}: {dict(+counts)}", file=sys.stderr)
        if tally.get(("all", form), Counter())["pages"]:
            # The first form's peak is taken before any photo is made in this process.
            who = resource.RUSAGE_CHILDREN if form == "photo" else resource.RUSAGE_SELF
            megabytes = resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            print(f"Peak memory of the process that reads a {form}: {megabytes:.0f} MB")
    print(_table(tally))
    whole = tally["all", "PDF"] + tally["all", "photo"]
    return int(whole["matched"] < 0.97 * whole["lines"] or whole["missed"] > 0)


def _read(bill: bills.Bill, pdf: bytes, camera: Random | None, cache: Path | None) -> Counter[str]:
    pages = files.check(pdf).pages
    sent = [photos.photograph(pdf, page + 1, camera) for page in range(pages)] if camera else [pdf]
    kept: list[Path] = []
    recognise = partial(_recognise, cache, kept) if cache else None
    start = _milliseconds()
    reading = document.read(sent, scoring.prior_of(bill, scoring.order_of(bill)), recognise=recognise)
    spent = _milliseconds() - start
    counts = scoring.score(bill, reading)
    if not kept:
        counts.update(pages=pages, milliseconds=spent)
    return counts


def _recognise(cache: Path, kept: list[Path], picture: Image.Image) -> Sequence[ocr.Phrase]:
    path = cache / f"{hashlib.sha256(picture.tobytes()).hexdigest()}.json"
    if path.exists():
        kept.append(path)
    else:
        cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(ocr.PHRASES.dump_json(ocr.recognise(picture)))
    return ocr.PHRASES.validate_json(path.read_bytes())


def _milliseconds() -> int:
    """Of CPU, in this process and the OCR's."""
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return round(1000 * sum(each.ru_utime + each.ru_stime for each in used))


def _table(tally: Tally) -> str:
    rows = [
        {
            "layout": name,
            "form": form,
            "lines": counts["lines"],
            "right": counts["right"],
            "matched": f"{counts['matched']} ({counts['matched'] / counts['lines']:.1%})",
            **{
                column: counts[column]
                for column in ("planted", "flagged", "doubted", "missed", "false flags", "silent")
            },
            "false alarms": f"{counts['false alarms']} of {counts['honest']}",
            "number, date, total": f"{counts['headers']} of {counts['invoices']}",
            "CPU s a page": f"{counts['milliseconds'] / counts['pages'] / 1000:.2f}" if counts["pages"] else "",
        }
        for (name, form), counts in sorted(tally.items(), key=lambda item: (item[0][0].startswith("all"), item[0]))
    ]
    return tabulate(rows, "keys", disable_numparse=True)


if __name__ == "__main__":
    raise SystemExit(main())
