"""The names that a branch's till uses."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from copy import copy
from decimal import Decimal

from planning.branches.fields import LARGEST_MONEY, to_money
from planning.branches.models import Branch
from planning.catalogue.models import Dish, Modifier
from planning.imports.models import TillName
from planning.imports.reading.words import key_of
from planning.imports.till.overlaps import TillLine
from planning.ledger.services.sales import Modifiers, Portions

# Above any id that a database gives.
FIRST_DRAFT_ID = 10**15

Figures = dict[str, Decimal]
"""By a dish's id, or “dish/modifier”."""


class Names:
    """Under the branch's lock."""

    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        self.by_id = {name.pk: name for name in branch.till_names.all()}
        self._by_key = {(name.is_modifier, name.key): name.pk for name in self.by_id.values()}

    def id_of(self, label: str, *, is_modifier: bool) -> int:
        key = is_modifier, key_of(label)
        if key not in self._by_key:
            name = TillName(branch=self.branch, is_modifier=is_modifier, key=key[1], label=label)
            self._add(name)
            self.by_id[name.pk], self._by_key[key] = name, name.pk
        return self._by_key[key]

    def _add(self, name: TillName) -> None:
        name.save()

    def rename(self, name: TillName, label: str) -> TillName:
        """The name under which to go on counting what the till has renamed.

        A settled name stays too, for the exports that have it. The new one means the same, unless it is in use.
        """
        key = name.is_modifier, key_of(label)
        if key in self._by_key:
            other = self.by_id[self._by_key[key]]
            if name.is_waiting or not other.is_waiting or other.items.exists():
                return name
        elif name.is_waiting and name.items.count() == 1:
            self._by_key[key] = self._by_key.pop((name.is_modifier, name.key))
            name.key, name.label = key[1], label
            name.save()
            return name
        other = self.by_id[self.id_of(label, is_modifier=name.is_modifier)]
        for meaning in ("dish_id", "modifier_id", "parts", "is_mix", "ignored"):
            setattr(other, meaning, getattr(name, meaning))
        other.save()
        return other

    def match_namesakes(self) -> set[int]:
        """Match each waiting name to the dish or modifier that is called the same. Gives the ids of those matched."""
        matched = self._namesakes()
        TillName.objects.bulk_update(matched, ["dish", "modifier"], batch_size=200)
        return {name.pk for name in matched}

    def _namesakes(self) -> list[TillName]:
        """Matched, and not saved."""
        if not any(name.is_waiting for name in self.by_id.values()):
            return []
        dishes = {key_of(dish.name): dish for dish in Dish.objects.order_by("active")}
        modifiers = {key_of(modifier.name): modifier for modifier in Modifier.objects.all()}
        matched = []
        for name in self.by_id.values():
            if name.is_waiting and name.key in (modifiers if name.is_modifier else dishes):
                name.dish, name.modifier = (None, modifiers[name.key]) if name.is_modifier else (dishes[name.key], None)
                matched.append(name)
        return matched

    def identity(self, line: TillLine) -> Hashable:
        return self.by_id[line.name_id].dish_id or -line.name_id

    def set_prices(self, prices: Mapping[int, Decimal]) -> None:
        for pk, price in prices.items():
            self.by_id[pk].price = to_money(price) if 0 <= price <= LARGEST_MONEY else None
        TillName.objects.bulk_update([self.by_id[pk] for pk in prices], ["price"], batch_size=200)

    def figures(self, sold: Mapping[str, str]) -> Figures:
        """`TillDay.sold` as `TillDay.recorded`, without the names that are not matched.

        A modifier is asked for once a sale: of a combo's first dish, or of a mix's dishes by their shares.
        """
        figures: Figures = defaultdict(Decimal)
        for key, quantity in sold.items():
            item, _, extra = key.partition("/")
            name = self.by_id[int(item)]
            if not extra:
                for dish_id, portions in name.portions.items():
                    figures[str(dish_id)] += portions * Decimal(quantity)
            elif modifier_id := self.by_id[int(extra)].modifier_id:
                shares = name.portions if name.is_mix else dict.fromkeys(list(name.portions)[:1], Decimal(1))
                for dish_id, share in shares.items():
                    figures[f"{dish_id}/{modifier_id}"] += share * Decimal(quantity)
        return figures


class DraftNames(Names):
    """For checking a file without the lock. Nothing is written until `save`, and new names have made-up ids."""

    def __init__(self, branch: Branch) -> None:
        super().__init__(branch)
        self.by_id = _NamesAsTheyAppear(self.by_id)
        self._new: list[TillName] = []

    def _add(self, name: TillName) -> None:
        name.pk = FIRST_DRAFT_ID + len(self._new)
        self._new.append(name)

    def match_namesakes(self) -> set[int]:
        return {name.pk for name in self._namesakes()}

    def save(self) -> dict[int, int]:
        """Under the lock. Gives the real id for each made-up one. A till may have brought the same name meanwhile."""
        held = {(name.is_modifier, name.key): name for name in self.branch.till_names.all()}
        real = {name.pk: held.get((name.is_modifier, name.key)) or copy(name) for name in self._new}
        new = [name for name in real.values() if name.pk >= FIRST_DRAFT_ID]
        for name in new:
            name.id = None
        TillName.objects.bulk_create(new)
        return {draft_id: name.pk for draft_id, name in real.items()}


class _NamesAsTheyAppear(dict[int, TillName]):
    """Without the lock, a ticket may bring a name after the others were read."""

    def __missing__(self, pk: int) -> TillName:
        return self.setdefault(pk, TillName.objects.get(pk=pk))


def in_catalogue(
    figures: Mapping[str, Decimal], dishes: Mapping[int, Dish], modifiers: Mapping[int, Modifier]
) -> tuple[Portions, Modifiers]:
    split = [([int(part) for part in key.split("/")], figure) for key, figure in figures.items()]
    sold = {dishes[ids[0]]: figure for ids, figure in split if len(ids) == 1}
    return sold, {(dishes[ids[0]], modifiers[ids[1]]): figure for ids, figure in split if len(ids) == 2}
