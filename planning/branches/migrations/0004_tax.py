from decimal import Decimal

import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("branches", "0003_backfill"),
    ]

    operations = [
        migrations.AddField(
            model_name="branch",
            name="prices_include_tax",
            field=models.BooleanField(
                default=False,
                help_text="And so do the till's takings. Plans, margins and reports then take it off.",
                verbose_name="menu prices include tax",
            ),
        ),
        migrations.AddField(
            model_name="branch",
            name="reclaims_tax",
            field=models.BooleanField(
                default=True,
                help_text="As with VAT or GST when you are registered. If it is not, the month end counts it as a cost.",
                verbose_name="tax on purchases is reclaimed",
            ),
        ),
        migrations.AddField(
            model_name="branch",
            name="sales_tax_percent",
            field=models.DecimalField(
                blank=True,
                decimal_places=3,
                default=Decimal("0"),
                help_text="The usual rate, such as 20. A dish can have its own.",
                max_digits=6,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)],
                verbose_name="tax in menu prices, %",
            ),
        ),
    ]
