"""Whether a row's item counts as food, drink, packaging or cleaning."""

from planning.branches.errors import RefusedError
from planning.catalogue.models import CostCategory
from planning.imports.loading.load import Load
from planning.imports.reading.findings import quoted
from planning.imports.reading.tables import Record
from planning.imports.reading.words import key_of, keys

SPELLINGS = {
    CostCategory.FOOD: "food|foods",
    CostCategory.DRINK: "drink|drinks|beverage|beverages|soft drinks",
    CostCategory.PACKAGING: "packaging|disposables",
    CostCategory.CLEANING: "cleaning|cleaning supplies|chemicals",
}
MEANINGS = {key: category for category, spellings in SPELLINGS.items() for key in keys(spellings)}


def cost_category_of(load: Load, record: Record, *, is_new: bool) -> dict[str, object]:
    """The values to save. With no column for it, a new item filed under a category such as Drinks counts as that."""
    if written := record.get("counts_as"):
        if key_of(written) not in MEANINGS:
            raise RefusedError(f"Counts as: {quoted(written)} is not food, drink, packaging or cleaning.")
        return {"cost_category": MEANINGS[key_of(written)].value}
    category = MEANINGS.get(key_of(record.get("category", "")), CostCategory.FOOD)
    if not is_new or category == CostCategory.FOOD:
        return {}
    note = f"New items under {record['category']} count as {category.value}, and are left out of the food cost."
    if note not in load.report.findings.notes:
        load.report.findings.notes.append(note)
    return {"cost_category": category.value}
