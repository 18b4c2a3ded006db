"""The busy kitchen with a morning's prep, in which every word that people typed is Greek."""

import pytest

from planning.branches.services import choose_language
from planning.catalogue import services as catalogue
from planning.catalogue.models import PrepRoutine
from planning.invoices.models import DraftFile
from planning.ledger.services.freezer import freeze_stock
from tests.kitchen import MON, TUE, WED, dec, key
from tests.restock import busy_kitchen
from tests.restock.languages.marking import greek


class Cantina(busy_kitchen.BusyKitchen):
    """Its items and dishes have English names, and Greek second names."""

    def __init__(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(busy_kitchen, "typed", greek)
            super().__init__()
        self.owner.first_name = greek("Owner")
        self.owner.save()
        DraftFile.objects.update(name=greek("Photo"))
        self.old_invoice.lines.update(description=greek("Cream"))
        self._prep()
        self._order()
        self.plan()
        for person in (self.staff, self.manager):
            choose_language(person, "es")

    def ingredient(self, name, *terms):
        return self.edit(super().ingredient(f"Item {len(self.branch.audit_entries.all())}", *terms), second_name=name)

    def dish(self, name, *terms, **fields):
        return super().dish(f"Dish {len(self.branch.audit_entries.all())}", *terms, **fields | {"second_name": name})

    def _prep(self):
        self.pork, self.eggs = self.ingredient(greek("Pork"), "kg", 3), self.ingredient(greek("Eggs"), "each", 20)
        self.edit(self.pork, frozen_life_days=60)
        self.chiles = self.ingredient(greek("Chiles"), "bunch", 2)
        self.carnitas = self.prep(self.ingredient(greek("Carnitas"), "kg", 3), {self.pork: 3}, makes=2, stocked=True)
        self.salsa = self.prep(self.ingredient(greek("Salsa"), "L", 2), {self.chiles: 4}, makes=2, stocked=True)
        PrepRoutine.objects.create(prep=self.carnitas, station=greek("Stove"), lead_days=1)
        self.taco = self.dish(greek("Taco"), {self.carnitas: 0.1, self.salsa: 0.05, self.eggs: 1})
        self.expect({self.taco: 20}, MON, TUE, WED)
        self.count({self.pork: 4, self.chiles: 2, self.carnitas: 2, self.salsa: 0, self.eggs: 30})
        catalogue.save_kitchen_unit(**self.as_manager, ingredient=self.eggs, name="tray", quantity=dec(30), unit="each")

    def _order(self):
        butcher = self.supplier(greek("Butcher"), lead_days=1)
        shoulder = self.offer(butcher, self.pork, 2.5, 20, pack_name="case", catch_weight=True)
        self.deliver(shoulder, 8, use_by=WED)
        freeze_stock(**self.as_staff, ingredient=self.pork, quantity=dec(2), key=key())
        self.arrange(shoulder, 1, TUE)
        self.arrange(self.offer(self.grocer, self.eggs, 30, 6, pack_name="tray"), 2, MON)
