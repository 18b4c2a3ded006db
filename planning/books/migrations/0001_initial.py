import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import planning.branches.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("branches", "0004_tax"),
        ("invoices", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Closing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first_day", models.DateField()),
                ("figures_json", models.JSONField(editable=False)),
                (
                    "left_open",
                    models.JSONField(
                        default=list, editable=False, help_text="The warnings that it was closed in spite of."
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="closings", to="branches.branch"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("key", models.CharField(editable=False, max_length=200)),
                (
                    "package",
                    models.CharField(choices=[("xero", "Xero"), ("quickbooks", "QuickBooks Online")], max_length=12),
                ),
                ("until", models.DateField(help_text="It holds bills dated up to this day.")),
                (
                    "files_json",
                    models.JSONField(
                        editable=False, help_text="Each as it was made, so that it can be downloaded again."
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="exports", to="branches.branch"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExportedBill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "is_void",
                    models.BooleanField(
                        default=False, help_text="The export told the bookkeeper that it was taken back."
                    ),
                ),
                (
                    "as_sent",
                    models.JSONField(help_text="Its supplier, number, date and total, as the package was given them."),
                ),
                (
                    "export",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="bills", to="books.export"
                    ),
                ),
                (
                    "invoice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="exported", to="invoices.invoice"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ExportReversal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "export",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="reversal", to="books.export"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Reopening",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "closing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="reversal", to="books.closing"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StatedSales",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first_day", models.DateField()),
                (
                    "net",
                    planning.branches.fields.MoneyField(
                        blank=True,
                        decimal_places=3,
                        help_text="Empty goes back to the sales that ReStock holds.",
                        max_digits=15,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000000000),
                        ],
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="stated_sales", to="branches.branch"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "stated sales",
            },
        ),
        migrations.CreateModel(
            name="Accounts",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "package",
                    models.CharField(choices=[("xero", "Xero"), ("quickbooks", "QuickBooks Online")], max_length=12),
                ),
                (
                    "date_order",
                    models.CharField(
                        choices=[("day", "Day first: 31/12/2027"), ("month", "Month first: 12/31/2027")], max_length=5
                    ),
                ),
                ("codes", models.JSONField(blank=True, default=dict, help_text="The account, by heading.")),
                ("tax_names", models.JSONField(blank=True, default=dict, help_text="By `exports.bills.tax_key`.")),
                (
                    "supplier_names",
                    models.JSONField(blank=True, default=dict, help_text="By id, where it differs from ReStock's."),
                ),
                (
                    "days_to_pay",
                    models.PositiveSmallIntegerField(
                        default=0, validators=[django.core.validators.MaxValueValidator(365)]
                    ),
                ),
                (
                    "first_day",
                    models.DateField(blank=True, help_text="Bills dated earlier are never exported.", null=True),
                ),
                (
                    "tracking",
                    models.CharField(blank=True, help_text="Xero's tracking category for branches.", max_length=100),
                ),
                (
                    "location",
                    models.CharField(blank=True, help_text="This branch's option or location.", max_length=100),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="accounts", to="branches.branch"
                    ),
                ),
            ],
            options={
                "verbose_name": "accounts",
                "verbose_name_plural": "accounts",
                "constraints": [
                    models.UniqueConstraint(fields=("branch", "package"), name="one_set_of_accounts_a_package")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="export",
            constraint=models.UniqueConstraint(fields=("branch", "number"), name="export_number_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="export",
            constraint=models.UniqueConstraint(fields=("branch", "key"), name="export_key_is_unique"),
        ),
    ]
