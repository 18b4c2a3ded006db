import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0008_recipe_corrects"),
    ]

    operations = [
        migrations.AddField(
            model_name="dish",
            name="tax_percent",
            field=models.DecimalField(
                blank=True,
                decimal_places=3,
                help_text="If menu prices include tax, and this is not at the usual rate.",
                max_digits=6,
                null=True,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)],
                verbose_name="its own rate of tax, %",
            ),
        ),
        migrations.AddField(
            model_name="ingredient",
            name="cost_category",
            field=models.CharField(
                blank=True,
                choices=[("food", "Food"), ("drink", "Drink"), ("packaging", "Packaging"), ("cleaning", "Cleaning")],
                default="food",
                help_text="Only food is in the food cost. The month end gives the cost of each.",
                max_length=10,
                verbose_name="counts as",
            ),
        ),
    ]
