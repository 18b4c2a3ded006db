from collections.abc import Iterable
from datetime import time
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.append_only import AppendOnly
from planning.branches.fields import LARGEST, QUANTITY_STEP, WeekdaysField, money_field, percent_field, quantity_field
from planning.branches.local import is_english
from planning.branches.models import Branch
from planning.branches.tax import net_of_tax
from planning.branches.unit_words import folded
from planning.branches.wording import amount, describe_pack, short_day, span


class Entry(models.Model):
    """Facts refer to catalogue entries for ever, so an entry is retired and never deleted."""

    name = models.CharField(max_length=150)

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"), name="%(class)s_name_is_unique", violation_error_message="That name is already in use."
            )
        ]

    def __str__(self) -> str:
        return self.name


class KitchenEntry(Entry):
    """One that staff see, some of them in another language."""

    second_name = models.CharField(
        max_length=150, blank=True, default="", help_text="Shown to people who use ReStock in another language."
    )

    class Meta(Entry.Meta):
        abstract = True

    def __str__(self) -> str:
        """For the reader: a template, or a placeholder in translated text."""
        return self.name if is_english() else self.second_name or self.name

    def __format__(self, spec: str) -> str:
        """An f-string is never translated, and may be stored or sent."""
        return format(self.name, spec)

    @property
    def names(self) -> str:
        """For a search box, which finds it by either."""
        return f"{self.name} {self.second_name}".strip()

    @property
    def sort_key(self) -> str:
        """In order of the name that the reader sees."""
        return folded(str(self))


class CostCategory(models.TextChoices):
    """The line of the cost of goods that an item belongs to."""

    FOOD = "food"
    DRINK = "drink"
    PACKAGING = "packaging"
    CLEANING = "cleaning"


class Ingredient(KitchenEntry):
    unit = models.CharField(max_length=20, help_text="What it is counted and cooked in, such as kg, L or each.")
    shelf_life_days = models.PositiveIntegerField(
        validators=[MinValueValidator(1), MaxValueValidator(3650)],
        help_text="The days on which it can be used, the day of delivery included.",
    )
    density = quantity_field(
        least=QUANTITY_STEP, null=True, blank=True, help_text="Grams in a millilitre, if it is both weighed and poured."
    )
    usable_percent = models.PositiveSmallIntegerField(
        "usable after trimming, %",
        default=100,
        blank=True,
        validators=[MinValueValidator(5), MaxValueValidator(100)],
        help_text="80 if a fifth is bone, peel or trim. Recipes then give the trimmed amount. Count it untrimmed.",
    )
    category = models.CharField(max_length=60, blank=True, default="", help_text="Such as Dairy or Dry goods.")
    cost_category = models.CharField(
        "counts as",
        max_length=10,
        choices=CostCategory,
        default=CostCategory.FOOD,
        blank=True,
        help_text="Only food is in the food cost. The month end gives the cost of each.",
    )
    garnish = models.BooleanField(
        "dishes are served without it",
        default=False,
        help_text="For a garnish, such as coriander. It is still bought, but running out of it stops no dish.",
    )
    frozen_life_days = models.PositiveIntegerField(
        "days that it keeps frozen",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(3650)],
        help_text="Leave empty if it is never frozen here.",
    )
    thaw_days = models.PositiveSmallIntegerField(
        "days to thaw",
        default=1,
        blank=True,
        validators=[MaxValueValidator(14)],
        help_text="1 is overnight. 0 if it is cooked from frozen.",
    )
    thawed_life_days = models.PositiveIntegerField(
        "days that it keeps once thawed",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(3650)],
        help_text="Leave empty for what was left of its life when it was frozen.",
    )
    active = models.BooleanField("in use", default=True)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="duplicates")

    def clean(self) -> None:
        if self.usable_percent is None:
            self.usable_percent = 100
        if self.thaw_days is None:
            self.thaw_days = 1
        self.cost_category = self.cost_category or CostCategory.FOOD

    @staticmethod
    def conversions() -> list["models.Prefetch[Any]"]:
        """Prefetch these to convert the units of many ingredients. Lists cost far less than a queryset for each."""
        packs = Offer.objects.exclude(pack_name="").only("ingredient", "pack_name", "pack_size").order_by()
        return [models.Prefetch("units", to_attr="_own_units"), models.Prefetch("offers", packs, "_named_packs")]

    def own_units(self) -> Iterable["KitchenUnit"]:
        return self._own_units if hasattr(self, "_own_units") else self.units.all()

    def named_packs(self) -> Iterable["Offer"]:
        return self._named_packs if hasattr(self, "_named_packs") else self.offers.exclude(pack_name="")


class YieldChange(AppendOnly):
    """Days served before it keep the usable share that the item had then."""

    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="yield_changes")
    at = models.DateTimeField()
    old_percent = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"{self.ingredient}: {self.old_percent}% usable until {short_day(self.at)}"


class KitchenUnit(models.Model):
    """A unit that belongs to one ingredient: 1 ladle is 60 ml, 1 case is 20 blocks, 1 each is 55 g."""

    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="units")
    name = models.CharField(max_length=30)
    quantity = quantity_field(least=QUANTITY_STEP)
    unit = models.CharField(max_length=30)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["ingredient", "name"], name="kitchen_unit_is_unique")]

    def __str__(self) -> str:
        return f"1 {self.name} of {self.ingredient} is {amount(self.quantity, self.unit)}"


class Dish(KitchenEntry):
    price = money_field()
    tax_percent = percent_field(
        "its own rate of tax, %", null=True, help_text="If menu prices include tax, and this is not at the usual rate."
    )
    active = models.BooleanField("on the menu", default=True)
    service_level = models.PositiveSmallIntegerField(
        "never run out",
        null=True,
        blank=True,
        choices=[(90, "9 days in 10"), (95, "19 days in 20"), (99, "99 days in 100")],
        help_text="Leave empty to weigh waste against lost sales.",
    )
    first_day = models.DateField(null=True, blank=True, help_text="For a new dish: its first day on the menu.")
    last_day = models.DateField(null=True, blank=True, help_text="If it is coming off the menu. Buying winds down.")
    added_at = models.DateTimeField(null=True, editable=False)
    expected_daily = quantity_field(
        verbose_name="about this many a day", null=True, blank=True, help_text="For a new dish, until sales take over."
    )
    like = models.ForeignKey(
        "self",
        models.PROTECT,
        verbose_name="sells like",
        null=True,
        blank=True,
        related_name="+",
        help_text="For a new dish, until sales take over.",
    )

    class Meta(Entry.Meta):
        verbose_name_plural = "dishes"

    def clean(self) -> None:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValidationError({"last_day": "The last day comes before the first."})
        if self.like and (self.like == self or self.like.like_id):
            raise ValidationError({"like": "Choose another dish, with sales of its own."})
        if self.like and self.expected_daily is not None:
            raise ValidationError({"like": "Give either a number a day or a dish that it sells like."})

    def net_price(self, branch: Branch, portions: Decimal = Decimal(1)) -> Decimal:
        """Tax comes off all the portions at once, so that the rounding of one is not multiplied."""
        return net_of_tax(branch, portions * self.price, self.tax_percent)


class Modifier(Entry):
    """A change that guests ask for, such as "extra cheese" or "no onion". Its recipe adds to a dish's or removes."""


class Recipe(AppendOnly):
    """One version of the recipe of a dish, a prep or a modifier. A prep is an ingredient that has one."""

    dish = models.ForeignKey(Dish, models.PROTECT, null=True, blank=True, related_name="recipes")
    prep = models.ForeignKey(Ingredient, models.PROTECT, null=True, blank=True, related_name="recipes")
    modifier = models.ForeignKey(Modifier, models.PROTECT, null=True, blank=True, related_name="recipes")
    makes = quantity_field(least=QUANTITY_STEP, default=Decimal(1), help_text="A batch's yield, in the prep's unit.")
    stocked = models.BooleanField(default=False, help_text="Made in whole batches, and counted like any stock.")
    effective_at = models.DateTimeField()
    # A correction takes the place of the version that it names, from that version's own time.
    corrects = models.ForeignKey("self", models.PROTECT, null=True, blank=True, editable=False, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(prep=None, modifier=None, dish__isnull=False)
                | models.Q(dish=None, modifier=None, prep__isnull=False)
                | models.Q(dish=None, prep=None, modifier__isnull=False),
                name="recipe_has_one_subject",
            )
        ]

    def __str__(self) -> str:
        return f"{self.dish or self.prep or self.modifier} from {short_day(self.effective_at)}"


class RecipeLine(AppendOnly):
    recipe = models.ForeignKey(Recipe, models.PROTECT, related_name="lines")
    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="recipe_lines")
    quantity = quantity_field(
        least=Decimal(-LARGEST), help_text="For one portion or batch. A modifier's may be negative."
    )
    typed_unit = models.CharField(
        max_length=60, blank=True, default="", help_text="The unit to show it in. `quantity` is in the ingredient's."
    )

    def __str__(self) -> str:
        return f"{amount(self.quantity, self.ingredient.unit)} {self.ingredient}"


class PrepRoutine(models.Model):
    """How a prep is made. One with no routine is made in whole batches, on any open day, and is ready that day."""

    prep = models.OneToOneField(Ingredient, models.PROTECT, related_name="routine")
    station = models.CharField(max_length=60, blank=True, default="", help_text="Such as Wok or Pastry.")
    days = WeekdaysField("made on", default=list, blank=True, help_text="Tick none if it can be made on any open day.")
    lead_days = models.PositiveSmallIntegerField(
        "days until it is ready", default=0, validators=[MaxValueValidator(60)], help_text="1 is overnight."
    )
    step = models.DecimalField(
        "smallest amount",
        max_digits=3,
        decimal_places=2,
        default=Decimal(1),
        choices=[(Decimal(1), "A whole batch"), (Decimal("0.5"), "Half a batch"), (Decimal("0.25"), "A quarter")],
    )
    method = models.TextField(blank=True, default="", max_length=10_000)
    assumed_made = models.BooleanField(
        "assume that it was made",
        default=False,
        help_text="When dishes take more than was logged, an estimated batch makes up for it.",
    )

    def __str__(self) -> str:
        return f"How {self.prep} is made"

    @classmethod
    def of(cls, prep: Ingredient) -> "PrepRoutine":
        return cls.objects.filter(prep=prep.pk).first() or cls(prep=prep)


class AssumedMaking(AppendOnly):
    """The history of `PrepRoutine.assumed_made`, which the replay reads. The last row to reach a day holds."""

    prep = models.ForeignKey(Ingredient, models.PROTECT, related_name="assumed_making")
    since = models.DateField()
    step = models.DecimalField(max_digits=3, decimal_places=2, null=True, help_text="Empty if none is assumed.")
    set_on = models.DateField()

    def __str__(self) -> str:
        return f"{self.prep}: {'assumed' if self.step else 'not assumed'} made from {short_day(self.since)}"


class Supplier(Entry):
    email = models.EmailField(blank=True, help_text="Where orders are sent.")
    phone = models.CharField(max_length=40, blank=True)
    account_number = models.CharField("our account number", max_length=60, blank=True)
    delivery_days = WeekdaysField(default=list)
    lead_days = models.PositiveSmallIntegerField(
        default=1, validators=[MaxValueValidator(60)], help_text="0 is the same day, 1 the next day."
    )
    cutoff = models.TimeField("cut-off", default=time(15))
    delivery_fee = money_field(default=Decimal(0))
    emergency_fee = money_field(default=Decimal(0), help_text="Added for a delivery on the day of the order.")
    minimum_order = money_field(default=Decimal(0))
    add_ons = models.BooleanField(
        "takes add-ons", default=False, help_text="Lines can join a sent order with no second fee or minimum."
    )
    approved = models.BooleanField(default=True, help_text="Plans buy only from approved suppliers.")
    note = models.TextField(blank=True)


class Closure(models.Model):
    """Days on which a supplier does not deliver, or has none of one ingredient."""

    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="closures")
    ingredient = models.ForeignKey(
        Ingredient, models.PROTECT, null=True, blank=True, related_name="closures", help_text="Empty for everything."
    )
    first_day = models.DateField()
    last_day = models.DateField()

    class Meta:
        ordering = ["first_day"]

    def __str__(self) -> str:
        what = f"{self.ingredient} from {self.supplier}" if self.ingredient else self.supplier
        return f"{what}, {short_day(self.first_day)} to {short_day(self.last_day)}"

    @property
    def outage(self) -> str:
        what = f"No {self.ingredient}" if self.ingredient else "Nothing"
        return f"{what} from {self.supplier}, {span(self.first_day, self.last_day)}"

    def clean(self) -> None:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValidationError({"last_day": "The last day comes before the first."})


class Offer(local.ForTheReader, models.Model):
    """One pack of one ingredient from one supplier."""

    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="offers")
    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="offers")
    code = models.CharField("supplier's code", max_length=60, blank=True)
    pack_name = models.CharField(max_length=60, blank=True, help_text="Such as case, tray or 6 × 2.5 kg.")
    pack_words = models.CharField(
        "the supplier's words for the pack",
        max_length=60,
        blank=True,
        default="",
        help_text="Such as 12x125g or 15 DZ. Orders use them.",
    )
    pack_size = quantity_field(least=QUANTITY_STEP, help_text="In the ingredient's unit.")
    pack_price = money_field()
    catch_weight = models.BooleanField(default=False, help_text="Packs vary, and are billed by their real weight.")
    priced_per = models.CharField(
        max_length=30, blank=True, default="", help_text="Such as kg, if the supplier's lists price it by measure."
    )
    min_packs = models.PositiveIntegerField(default=1, validators=[MinValueValidator(1), MaxValueValidator(10**6)])
    max_packs = models.PositiveIntegerField(
        null=True, blank=True, validators=[MaxValueValidator(10**6)], help_text="In one delivery. Empty is no limit."
    )
    available = models.BooleanField(default=True)

    class Meta:
        ordering = ["ingredient__name", "supplier__name", "pack_size"]
        constraints = [
            models.UniqueConstraint(
                fields=["supplier", "ingredient", "pack_size", "code"],
                name="offer_is_unique",
                violation_error_message="The supplier already offers this pack.",
            )
        ]

    def __str__(self) -> str:
        terms = {
            "item": self.ingredient,
            "quantity": local.amount(self.pack_size, self.ingredient.unit),
            "supplier": self.supplier,
        }
        return _("%(item)s, %(quantity)s from %(supplier)s") % terms

    @property
    def pack(self) -> str:
        return describe_pack(self.pack_name, self.pack_size, self.ingredient.unit, self.pack_words)

    @property
    def shown_pack(self) -> str:
        return local.describe_pack(self.pack_name, self.pack_size, self.ingredient.unit, self.pack_words)

    @property
    def unit_price(self) -> Decimal:
        return Decimal(self.pack_price / self.pack_size)

    def clean(self) -> None:
        if self.max_packs and self.min_packs and self.max_packs < self.min_packs:
            raise ValidationError({"max_packs": "The most packs cannot be fewer than the least."})


class PriceChange(AppendOnly):
    offer = models.ForeignKey(Offer, models.PROTECT, related_name="price_changes")
    at = models.DateTimeField(db_index=True)
    old_size = quantity_field()
    old_price = money_field()
    new_size = quantity_field()
    new_price = money_field()

    def __str__(self) -> str:
        return f"{self.offer}: {self.old_price} → {self.new_price}"


class Basis(models.TextChoices):
    RECIPES = "recipes", "From recipes and the forecast"
    PAR = "par", "Up to a par level"
    USAGE = "usage", "From usage between counts"


class BuyingRule(models.Model):
    """How a branch works out its need for an ingredient. With no rule, it comes from the recipes."""

    branch = models.ForeignKey(Branch, models.PROTECT, related_name="buying_rules")
    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="buying_rules")
    basis = models.CharField(max_length=10, choices=Basis)
    minimum = quantity_field(verbose_name="par level, or minimum", null=True, blank=True)
    maximum = quantity_field(
        null=True, blank=True, help_text="Below the minimum, fill up to this. Empty for a plain par."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "ingredient"], name="one_buying_rule_an_ingredient")]

    def __str__(self) -> str:
        levels = (amount(level, self.ingredient.unit) for level in (self.minimum, self.maximum) if level is not None)
        return f"{self.ingredient}: {self.get_basis_display().lower()} {' to '.join(levels)}".rstrip()

    def clean(self) -> None:
        if self.basis == Basis.PAR and not self.minimum:
            raise ValidationError({"minimum": "Give the par level."})
        if self.maximum is not None and self.minimum and self.maximum < self.minimum:
            raise ValidationError({"maximum": "The maximum is below the minimum."})


class StorageArea(models.Model):
    branch = models.ForeignKey(Branch, models.PROTECT, related_name="storage_areas")
    name = models.CharField(max_length=100)
    capacity = quantity_field(null=True, blank=True, help_text="Plans never overfill it. Empty is no limit.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["branch", "name"], name="storage_area_name_is_unique")]

    def __str__(self) -> str:
        return self.name


class Shelf(models.Model):
    """An ingredient's place in a storage area."""

    area = models.ForeignKey(StorageArea, models.CASCADE, related_name="shelves")
    ingredient = models.ForeignKey(Ingredient, models.PROTECT, related_name="shelves")
    position = models.PositiveIntegerField(default=0)
    space = quantity_field(least=QUANTITY_STEP, default=Decimal(1), help_text="The capacity that one unit takes.")

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["area", "ingredient"], name="one_shelf_an_area")]
        verbose_name_plural = "shelves"

    def __str__(self) -> str:
        return f"{self.ingredient} in {self.area}"
