"""Time and memory of `restock import sales` on a made-up till export, at a quarter, a half and all of its size.

Usage: python benchmarks/till_import.py [LINES]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, datetime, timedelta
from pathlib import Path

TARGET_LINES, TARGET_SECONDS = 500_000, 30
LINES_A_DAY, DISHES = 700, 60
HEADINGS = (
    "Date,Time,Time Zone,Category,Item,Qty,Price Point Name,SKU,Modifiers Applied,Gross Sales,Discounts,Net Sales,Tax,"
    "Transaction ID,Payment ID,Device Name,Notes,Details,Event Type,Location,Dining Option"
)
MODIFIERS = ["", "", "", "", "Extra cheese", "No onion", '"Extra cheese, No onion"']
SET_UP = f"""
from planning.branches.first_owner import claim_installation
from planning.branches.models import *
from planning.imports.services.files import File, import_files
owner, branch = User(username="owner", password="!"), Branch(name="Bench", time_zone="Europe/London", currency="GBP")
claim_installation(owner=owner, branch=branch)
texts = dict(
    ingredients="name,unit,shelf life\\nCheese,kg,9\\nOnion,kg,9",
    dishes="name,price" + "".join(f"\\nDish {{n}},9" for n in range({DISHES})),
    modifiers="modifier,ingredient,quantity\\nExtra cheese,Cheese,0.03\\nNo onion,Onion,-0.01",
)
import_files(actor=owner, branch=branch, files=[File(kind, kind, text.encode()) for kind, text in texts.items()])
Change.objects.all().delete()
"""
OUTCOME = """
from django.db.models import Sum
print(Change.objects.count(), round(DishLine.objects.aggregate(sold=Sum("portions"))["sold"]))
"""


def write_export(path: Path, lines: int, today: date) -> int:
    """It ends two days before `today`. Gives the portions in it."""
    generator, portions = random.Random(1), 0
    opening = datetime.combine(today, datetime.min.time()) + timedelta(days=-2, hours=11)
    with path.open("w") as file:
        print(HEADINGS, file=file)
        for line in range(lines):
            day, turn = divmod(line, LINES_A_DAY)
            at = opening + timedelta(days=-day, seconds=turn // 3 * 3 * 39_600 // LINES_A_DAY + day % 60)
            dish, quantity = int(DISHES * generator.random() ** 2), generator.choice((1, 1, 1, 2))
            portions += quantity
            price, ticket = f"${(6 + dish / 4) * quantity:.2f}", f"{day:012}{turn // 3:012}"
            cells = f"Dish {dish},{quantity}.0,Regular,,{generator.choice(MODIFIERS)},{price},$0.00,{price},$0.70"
            print(f"{at:%Y-%m-%d,%H:%M:%S},London,Food,{cells},{ticket},P{ticket},Till,,,Payment,Bench,", file=file)
    return portions


def measure(lines: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        variables = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        variables["RESTOCK_DATA_DIR"] = scratch
        restock, export = [sys.executable, "-m", "restock"], Path(scratch, "items.csv")

        def run(*arguments: str) -> str:
            return subprocess.check_output([*restock, *arguments], env=variables, text=True)

        portions = write_export(export, lines, date.today())  # noqa: DTZ011
        run("migrate")
        run("shell", "-c", SET_UP)
        began = time.perf_counter()
        process = subprocess.Popen([*restock, "import", "sales", export], env=variables, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
        queued, recorded = map(int, run("shell", "-v0", "-c", OUTCOME).split())
        if status or recorded != portions:
            sys.exit(f"The file has {portions:,} portions, and {recorded:,} were recorded.")
        size, peak = export.stat().st_size / 1e6, usage.ru_maxrss / 1000
        print(f"{lines:>9,} {size:>8.0f} {wall:>7.1f} {cpu:>6.1f} {peak:>8.0f} {queued:>15}", flush=True)
        return wall


def main() -> None:
    lines = int(sys.argv[1]) if len(sys.argv) > 1 else TARGET_LINES
    print("    lines  file MB  wall s  CPU s  peak MB  changes queued")
    seconds = [measure(lines // part) for part in (4, 2, 1)]
    if lines <= TARGET_LINES and seconds[-1] > TARGET_SECONDS:
        sys.exit(f"Slower than the target of {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main()
