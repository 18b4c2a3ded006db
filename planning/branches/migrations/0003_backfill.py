from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("branches", "0002_user_last_branch"),
    ]

    operations = [
        migrations.AddField(
            model_name="branch",
            name="backfill_until",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
