import datetime
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models

import planning.branches.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("branches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Dish",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                (
                    "price",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                ("active", models.BooleanField(default=True, verbose_name="on the menu")),
                (
                    "service_level",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[(90, "9 days in 10"), (95, "19 days in 20"), (99, "99 days in 100")],
                        help_text="Leave empty to weigh waste against lost sales.",
                        null=True,
                        verbose_name="never run out",
                    ),
                ),
                (
                    "first_day",
                    models.DateField(blank=True, help_text="For a new dish: its first day on the menu.", null=True),
                ),
                (
                    "expected_daily",
                    models.DecimalField(
                        blank=True,
                        decimal_places=6,
                        help_text="For a new dish, until sales take over.",
                        max_digits=15,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                        verbose_name="about this many a day",
                    ),
                ),
                (
                    "like",
                    models.ForeignKey(
                        blank=True,
                        help_text="For a new dish, until sales take over.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalogue.dish",
                        verbose_name="sells like",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "dishes",
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Ingredient",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                (
                    "unit",
                    models.CharField(
                        help_text="What it is counted and cooked in, such as kg, L or each.", max_length=20
                    ),
                ),
                (
                    "shelf_life_days",
                    models.PositiveIntegerField(
                        help_text="The days on which it can be used, the day of delivery included.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                    ),
                ),
                (
                    "density",
                    models.DecimalField(
                        blank=True,
                        decimal_places=6,
                        help_text="Grams in a millilitre, if it is both weighed and poured.",
                        max_digits=15,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0.000001")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                ("active", models.BooleanField(default=True, verbose_name="in use")),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="duplicates",
                        to="catalogue.ingredient",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BuyingRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("recipes", "From recipes and the forecast"),
                            ("par", "Up to a par level"),
                            ("usage", "From usage between counts"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "minimum",
                    models.DecimalField(
                        blank=True,
                        decimal_places=6,
                        max_digits=15,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                        verbose_name="par level, or minimum",
                    ),
                ),
                (
                    "maximum",
                    models.DecimalField(
                        blank=True,
                        decimal_places=6,
                        help_text="Below the minimum, fill up to this. Empty for a plain par.",
                        max_digits=15,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="buying_rules", to="branches.branch"
                    ),
                ),
                (
                    "ingredient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="buying_rules",
                        to="catalogue.ingredient",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KitchenUnit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=30)),
                (
                    "quantity",
                    models.DecimalField(
                        decimal_places=6,
                        max_digits=15,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0.000001")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                ("unit", models.CharField(max_length=30)),
                (
                    "ingredient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="units", to="catalogue.ingredient"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Modifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="modifier_name_is_unique",
                        violation_error_message="That name is already in use.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(blank=True, max_length=60, verbose_name="supplier's code")),
                (
                    "pack_name",
                    models.CharField(blank=True, help_text="Such as case, tray or 6 × 2.5 kg.", max_length=60),
                ),
                (
                    "pack_size",
                    models.DecimalField(
                        decimal_places=6,
                        help_text="In the ingredient's unit.",
                        max_digits=15,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0.000001")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "pack_price",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "catch_weight",
                    models.BooleanField(default=False, help_text="Packs vary, and are billed by their real weight."),
                ),
                (
                    "min_packs",
                    models.PositiveIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "max_packs",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="In one delivery. Empty is no limit.",
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(1000000)],
                    ),
                ),
                ("available", models.BooleanField(default=True)),
                (
                    "ingredient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="offers", to="catalogue.ingredient"
                    ),
                ),
            ],
            options={
                "ordering": ["ingredient__name", "supplier__name", "pack_size"],
            },
        ),
        migrations.CreateModel(
            name="PriceChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True)),
                (
                    "old_size",
                    models.DecimalField(
                        decimal_places=6,
                        max_digits=15,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "old_price",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "new_size",
                    models.DecimalField(
                        decimal_places=6,
                        max_digits=15,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "new_price",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="price_changes", to="catalogue.offer"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Recipe",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "makes",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("1"),
                        help_text="A batch's yield, in the prep's unit.",
                        max_digits=15,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0.000001")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "stocked",
                    models.BooleanField(default=False, help_text="Made in whole batches, and counted like any stock."),
                ),
                ("effective_at", models.DateTimeField()),
                (
                    "dish",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recipes",
                        to="catalogue.dish",
                    ),
                ),
                (
                    "modifier",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recipes",
                        to="catalogue.modifier",
                    ),
                ),
                (
                    "prep",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recipes",
                        to="catalogue.ingredient",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RecipeLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "quantity",
                    models.DecimalField(
                        decimal_places=6,
                        help_text="For one portion or batch. A modifier's may be negative.",
                        max_digits=15,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("-100000000")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "ingredient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recipe_lines",
                        to="catalogue.ingredient",
                    ),
                ),
                (
                    "recipe",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="lines", to="catalogue.recipe"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StorageArea",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                (
                    "capacity",
                    models.DecimalField(
                        blank=True,
                        decimal_places=6,
                        help_text="Plans never overfill it. Empty is no limit.",
                        max_digits=15,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="storage_areas", to="branches.branch"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Shelf",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "space",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("1"),
                        help_text="The capacity that one unit takes.",
                        max_digits=15,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0.000001")),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "ingredient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="shelves", to="catalogue.ingredient"
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="shelves", to="catalogue.storagearea"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "shelves",
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Supplier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                ("email", models.EmailField(blank=True, help_text="Where orders are sent.", max_length=254)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("account_number", models.CharField(blank=True, max_length=60, verbose_name="our account number")),
                ("delivery_days", planning.branches.fields.WeekdaysField(default=list)),
                (
                    "lead_days",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="0 is the same day, 1 the next day.",
                        validators=[django.core.validators.MaxValueValidator(60)],
                    ),
                ),
                ("cutoff", models.TimeField(default=datetime.time(15, 0), verbose_name="cut-off")),
                (
                    "delivery_fee",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "emergency_fee",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        help_text="Added for a delivery on the day of the order.",
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "minimum_order",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "add_ons",
                    models.BooleanField(
                        default=False,
                        help_text="Lines can join a sent order with no second fee or minimum.",
                        verbose_name="takes add-ons",
                    ),
                ),
                ("approved", models.BooleanField(default=True, help_text="Plans buy only from approved suppliers.")),
                ("note", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="supplier_name_is_unique",
                        violation_error_message="That name is already in use.",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="offer",
            name="supplier",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="offers", to="catalogue.supplier"
            ),
        ),
        migrations.CreateModel(
            name="Closure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                (
                    "ingredient",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for everything.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="closures",
                        to="catalogue.ingredient",
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="closures", to="catalogue.supplier"
                    ),
                ),
            ],
            options={
                "ordering": ["first_day"],
            },
        ),
        migrations.AddConstraint(
            model_name="dish",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("name"),
                name="dish_name_is_unique",
                violation_error_message="That name is already in use.",
            ),
        ),
        migrations.AddConstraint(
            model_name="ingredient",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("name"),
                name="ingredient_name_is_unique",
                violation_error_message="That name is already in use.",
            ),
        ),
        migrations.AddConstraint(
            model_name="buyingrule",
            constraint=models.UniqueConstraint(fields=("branch", "ingredient"), name="one_buying_rule_an_ingredient"),
        ),
        migrations.AddConstraint(
            model_name="kitchenunit",
            constraint=models.UniqueConstraint(fields=("ingredient", "name"), name="kitchen_unit_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="recipe",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("dish__isnull", False), ("modifier", None), ("prep", None)),
                    models.Q(("dish", None), ("modifier", None), ("prep__isnull", False)),
                    models.Q(("dish", None), ("modifier__isnull", False), ("prep", None)),
                    _connector="OR",
                ),
                name="recipe_has_one_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="storagearea",
            constraint=models.UniqueConstraint(fields=("branch", "name"), name="storage_area_name_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="shelf",
            constraint=models.UniqueConstraint(fields=("area", "ingredient"), name="one_shelf_an_area"),
        ),
        migrations.AddConstraint(
            model_name="offer",
            constraint=models.UniqueConstraint(
                fields=("supplier", "ingredient", "pack_size", "code"),
                name="offer_is_unique",
                violation_error_message="The supplier already offers this pack.",
            ),
        ),
    ]
