"""A kitchen with shelves to count."""

from planning.catalogue import services as catalogue
from planning.catalogue.models import StorageArea
from planning.counting.services import Typed, enter_figures, finish_count
from tests.kitchen import Kitchen, dec, key


class Larder(Kitchen):
    """Butter is kept in the walk-in and on the line, herbs in the walk-in, and flour on no shelf."""

    def __init__(self, **options):
        super().__init__(**options)
        self.thyme, self.basil, self.butter, self.flour = map(self.ingredient, ("Thyme", "Basil", "Butter", "Flour"))
        self.unit(self.butter, "block", 250, "g")
        self.unit(self.butter, "case", 20, "block")
        self.walk_in = self.area("Walk-in", self.thyme, self.butter, self.basil)
        self.line = self.area("Line", self.butter)
        self.grocer = self.supplier("Grocer")
        self.offer(self.grocer, self.butter, 5, 60)
        self.offer(self.grocer, self.basil, 1, 20)
        self.count({self.basil: 0.6, self.thyme: 0.2, self.butter: 7}, at=self.at(self.branch.today(), "08:00"))

    def unit(self, ingredient, name, quantity, unit):
        size = {"name": name, "quantity": dec(quantity), "unit": unit}
        catalogue.save_kitchen_unit(**self.as_manager, ingredient=ingredient, **size)

    def area(self, name, *ingredients):
        area, shelves = StorageArea(branch=self.branch, name=name), [(item, dec(1)) for item in ingredients]
        return catalogue.save_storage_area(actor=self.manager, area=area, shelves=shelves)

    def typed(self, area, ingredient, text, **more):
        return Typed(**{"key": key(), "area": area and area.pk, "ingredient": ingredient.pk, "text": text, **more})

    def enter(self, *typed, actor=None):
        return enter_figures(actor=actor or self.staff, branch=self.branch, typed=typed)

    def type(self, area, ingredient, text, **more):
        """Put a figure on the sheet, and give its key."""
        [saved] = self.enter(self.typed(area, ingredient, text, **more)).saved
        return saved

    def finish(self):
        return finish_count(**self.as_staff, key=key())
