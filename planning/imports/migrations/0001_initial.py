import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("branches", "0001_initial"),
        ("catalogue", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("ingredients", "Ingredients"),
                            ("suppliers", "Suppliers"),
                            ("offers", "Offers"),
                            ("preps", "Preps"),
                            ("dishes", "Dishes"),
                            ("recipes", "Recipes"),
                            ("modifiers", "Modifiers"),
                            ("sales", "Sales"),
                            ("counts", "Counts"),
                        ],
                        max_length=20,
                    ),
                ),
                ("filename", models.CharField(max_length=255)),
                ("digest", models.CharField(max_length=64)),
                ("key", models.CharField(max_length=200, verbose_name="idempotency key")),
                ("at", models.DateTimeField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("stopped", "Needs attention"),
                            ("ready", "Ready to import"),
                            ("saving", "Importing"),
                            ("done", "Imported"),
                            ("undone", "Undone"),
                        ],
                        default="checking",
                        max_length=10,
                    ),
                ),
                ("answers_json", models.JSONField(default=dict)),
                ("report_json", models.JSONField(default=dict)),
                ("trail", models.JSONField(default=list, help_text="What it changed, for undoing it.")),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("lease_until", models.DateTimeField(blank=True, null=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="branches.branch"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Extract",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("key", models.CharField(blank=True, max_length=200, verbose_name="idempotency key")),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("from_opening", models.BooleanField()),
                ("to_closing", models.BooleanField()),
                ("until", models.DateTimeField()),
                ("lines", models.JSONField()),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="extracts", to="branches.branch"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="extracts",
                        to="imports.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TillDay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("until", models.DateTimeField(help_text="Empty once the whole day is known.", null=True)),
                ("sold", models.JSONField(default=dict, help_text="By an item's name, or “item/modifier”.")),
                ("recorded", models.JSONField(default=dict, help_text="By dish, or “dish/modifier”.")),
                ("fact_ids", models.JSONField(default=list)),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="till_days", to="branches.branch"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TillName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_modifier", models.BooleanField()),
                ("key", models.TextField()),
                ("label", models.CharField(max_length=303)),
                ("ignored", models.BooleanField(default=False)),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="till_names", to="branches.branch"
                    ),
                ),
                (
                    "dish",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalogue.dish",
                    ),
                ),
                (
                    "modifier",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalogue.modifier",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("compressed", models.BinaryField()),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="upload", to="imports.import"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="import",
            constraint=models.UniqueConstraint(fields=("branch", "key"), name="import_key_is_unique"),
        ),
        migrations.AddIndex(
            model_name="extract",
            index=models.Index(fields=["branch", "day"], name="imports_ext_branch__69f0a3_idx"),
        ),
        migrations.AddIndex(
            model_name="extract",
            index=models.Index(fields=["branch", "key"], name="imports_ext_branch__fbec27_idx"),
        ),
        migrations.AddConstraint(
            model_name="tillday",
            constraint=models.UniqueConstraint(fields=("branch", "day"), name="one_till_day_a_day"),
        ),
        migrations.AddConstraint(
            model_name="tillname",
            constraint=models.UniqueConstraint(fields=("branch", "is_modifier", "key"), name="till_name_is_unique"),
        ),
    ]
