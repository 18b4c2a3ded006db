import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("branches", "0001_initial"),
        ("orders", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StandingApproval",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("price_change", "Price change"),
                            ("menu_availability", "Menu change"),
                            ("stock_correction", "Stock correction"),
                            ("purchase_order", "Purchase order"),
                            ("refund", "Refund"),
                            ("shift_change", "Shift change"),
                        ],
                        max_length=20,
                        verbose_name="kind of change",
                    ),
                ),
                (
                    "cash_ceiling",
                    models.DecimalField(
                        decimal_places=2,
                        help_text="The most that one change may put at stake.",
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "risk_ceiling",
                    models.CharField(
                        choices=[("low", "Low"), ("medium", "Medium"), ("high", "High")], default="low", max_length=10
                    ),
                ),
                (
                    "most_uses",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ]
                    ),
                ),
                ("uses", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("expires_at", models.DateTimeField()),
                ("key", models.CharField(editable=False, max_length=200)),
                ("granted_at", models.DateTimeField()),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="standing_approvals",
                        to="branches.branch",
                    ),
                ),
                (
                    "granted_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("price_change", "Price change"),
                            ("menu_availability", "Menu change"),
                            ("stock_correction", "Stock correction"),
                            ("purchase_order", "Purchase order"),
                            ("refund", "Refund"),
                            ("shift_change", "Shift change"),
                        ],
                        max_length=20,
                    ),
                ),
                ("payload_json", models.JSONField(verbose_name="payload")),
                ("reason", models.TextField(help_text="In the proposer's words.")),
                ("key", models.CharField(editable=False, max_length=250)),
                ("digest", models.CharField(editable=False, max_length=64)),
                ("agent", models.CharField(blank=True, help_text="Empty for a change made by hand.", max_length=100)),
                ("token_id", models.PositiveBigIntegerField(blank=True, null=True)),
                ("card_json", models.JSONField(verbose_name="card")),
                (
                    "costing",
                    models.PositiveIntegerField(
                        default=1, help_text="Goes up each time that the card is costed afresh."
                    ),
                ),
                ("news", models.JSONField(blank=True, default=list, help_text="What the latest costing changed.")),
                ("created_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("withdrawn", "Withdrawn"),
                            ("lapsed", "Lapsed"),
                            ("overtaken", "No longer possible"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("answer", models.TextField(blank=True, help_text="The manager's own reason.")),
                ("result", models.TextField(blank=True, help_text="What was done, or why it could not be.")),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="proposals", to="branches.branch"
                    ),
                ),
                (
                    "closed_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "order",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="proposal",
                        to="orders.purchaseorder",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="by or for",
                    ),
                ),
                (
                    "standing_approval",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="proposals",
                        to="proposals.standingapproval",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="standingapproval",
            constraint=models.UniqueConstraint(fields=("branch", "key"), name="standing_approval_key_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="standingapproval",
            constraint=models.CheckConstraint(
                condition=models.Q(("uses__lte", models.F("most_uses"))), name="never_overused"
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["status", "branch"], name="proposals_p_status_6f9fd3_idx"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["branch", "created_at"], name="proposals_p_branch__c3c50b_idx"),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(fields=("branch", "key"), name="proposal_key_is_unique"),
        ),
    ]
