"""The names that a branch's till uses."""

from collections.abc import Hashable

from planning.branches.models import Branch
from planning.catalogue.models import Dish, Modifier
from planning.imports.models import TillName
from planning.imports.reading.words import key_of
from planning.imports.till.overlaps import Line


class Names:
    """Under the branch's lock."""

    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        self.by_id = {name.pk: name for name in branch.till_names.all()}
        self._by_key = {(name.is_modifier, name.key): name.pk for name in self.by_id.values()}

    def id_of(self, label: str, *, is_modifier: bool) -> int:
        key = is_modifier, key_of(label)
        if key not in self._by_key:
            name = self.branch.till_names.create(is_modifier=is_modifier, key=key[1], label=label)
            self.by_id[name.pk], self._by_key[key] = name, name.pk
        return self._by_key[key]

    def match_namesakes(self) -> set[int]:
        """Match each waiting name to the dish or modifier that is called the same. Gives the ids of those matched."""
        dishes = {key_of(dish.name): dish for dish in Dish.objects.order_by("active")}
        modifiers = {key_of(modifier.name): modifier for modifier in Modifier.objects.all()}
        matched = []
        for name in self.by_id.values():
            if name.is_waiting and name.key in (modifiers if name.is_modifier else dishes):
                name.dish, name.modifier = (None, modifiers[name.key]) if name.is_modifier else (dishes[name.key], None)
                matched.append(name)
        TillName.objects.bulk_update(matched, ["dish", "modifier"], batch_size=200)
        return {name.pk for name in matched}

    def identity(self, line: Line) -> Hashable:
        return self.by_id[line.name_id].dish_id or -line.name_id

    def in_catalogue(self, sold_key: str) -> str | None:
        """A key of `TillDay.sold` as one of `TillDay.recorded`. None until every name in it is matched."""
        names = [self.by_id[int(part)] for part in sold_key.split("/")]
        ids = [name.dish_id or name.modifier_id for name in names]
        return "/".join(map(str, ids)) if all(ids) else None
