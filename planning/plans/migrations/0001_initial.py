from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("branches", "0001_initial"),
        ("catalogue", "0001_initial"),
        ("orders", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("body", models.TextField(help_text="The result's JSON.")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Assessment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveBigIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("superseded", "Overtaken by newer facts"),
                            ("failed", "Failed"),
                            ("expired", "Its worker went silent"),
                        ],
                        default="running",
                        max_length=12,
                    ),
                ),
                ("lease_until", models.DateTimeField()),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "route",
                    models.CharField(
                        blank=True,
                        choices=[("harmless", "Harmless"), ("rescue", "Rescue"), ("full", "Full")],
                        max_length=10,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("KEEP_CURRENT_PLAN", "Keep current plan"),
                            ("REVISE_PLAN", "Revise plan"),
                            ("ESCALATE", "Escalate"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("MISSING_REQUIRED_DATA", "Missing required data"),
                            ("NO_FEASIBLE_SUPPLIER", "No feasible supplier"),
                            ("CALCULATION_INCOMPLETE", "Calculation incomplete"),
                            ("TOOL_FAILURE", "Tool failure"),
                            ("REASONER_FAILURE", "Reasoner failure"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="assessments", to="branches.branch"
                    ),
                ),
                ("changes", models.ManyToManyField(related_name="assessments", to="branches.change")),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("approved", models.BooleanField()),
                ("reason", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
                ("revision", models.PositiveBigIntegerField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="PlanDelivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("arrives", models.DateField()),
                ("order_by", models.DateTimeField()),
                (
                    "goods",
                    models.DecimalField(
                        decimal_places=2,
                        help_text="What its lines cost.",
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "delivery_fee",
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
                    "emergency_fee",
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
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalogue.supplier"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "plan deliveries",
                "ordering": ["order_by", "arrives", "id"],
            },
        ),
        migrations.CreateModel(
            name="Approval",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="approvals", to="orders.purchaseorder"
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="approvals", to="plans.decision"
                    ),
                ),
                (
                    "delivery",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="approval", to="plans.plandelivery"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PlanLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(blank=True, max_length=60)),
                ("pack_name", models.CharField(blank=True, max_length=60)),
                (
                    "pack_size",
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
                ("catch_weight", models.BooleanField(default=False)),
                (
                    "packs",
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
                    "delivery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="lines", to="plans.plandelivery"
                    ),
                ),
                (
                    "ingredient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="%(class)ss",
                        to="catalogue.ingredient",
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="%(class)ss",
                        to="catalogue.offer",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PlanVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("published_at", models.DateTimeField()),
                (
                    "assessment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="version", to="plans.assessment"
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="branches.branch"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="plandelivery",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="deliveries", to="plans.planversion"
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="plans.planversion"
            ),
        ),
        migrations.CreateModel(
            name="Confirmation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveBigIntegerField()),
                ("at", models.DateTimeField()),
                (
                    "basis",
                    models.ForeignKey(
                        help_text="The last run in which the engine worked it out.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="plans.assessment",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="confirmations",
                        to="plans.planversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(editable=False)),
                (
                    "objective",
                    models.CharField(
                        choices=[
                            ("economic", "Lose the least to waste, fees and running out"),
                            ("cash", "Spend the least that covers the forecast, with nothing spare"),
                        ],
                        default="economic",
                        max_length=10,
                    ),
                ),
                (
                    "days",
                    models.PositiveSmallIntegerField(
                        default=14,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(21),
                        ],
                        verbose_name="days to plan",
                    ),
                ),
                (
                    "budget",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="The most that one plan may ask you to approve.",
                        max_digits=14,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "cover_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="A smaller move in stock or demand leaves the plan standing.",
                        validators=[django.core.validators.MaxValueValidator(50)],
                        verbose_name="stock threshold, %",
                    ),
                ),
                (
                    "price_percent",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="A rival offer must be this much cheaper to matter.",
                        validators=[django.core.validators.MaxValueValidator(50)],
                        verbose_name="price threshold, %",
                    ),
                ),
                (
                    "keep_percent",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="A plan is replaced only by one that is this much better.",
                        validators=[django.core.validators.MaxValueValidator(50)],
                        verbose_name="saving threshold, %",
                    ),
                ),
                (
                    "minutes_before_cutoff",
                    models.PositiveSmallIntegerField(
                        default=120,
                        help_text="When the full plan for that cut-off is made.",
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="minutes before a cut-off",
                    ),
                ),
                (
                    "time_limit_s",
                    models.PositiveSmallIntegerField(
                        default=60,
                        validators=[django.core.validators.MaxValueValidator(600)],
                        verbose_name="search time limit, seconds",
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="policies", to="branches.branch"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "policies",
            },
        ),
        migrations.AddField(
            model_name="assessment",
            name="policy",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="plans.policy"),
        ),
        migrations.CreateModel(
            name="RecordedCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "at",
                    models.DateTimeField(db_index=True, help_text="On the server's clock, as the provider's bill is."),
                ),
                ("purpose", models.CharField(max_length=40)),
                ("model", models.TextField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("ok", "Ok"),
                            ("malformed", "Malformed"),
                            ("empty", "Empty"),
                            ("timed_out", "Timed out"),
                            ("rate_limited", "Rate limited"),
                            ("unavailable", "Unavailable"),
                            ("refused", "Refused"),
                        ],
                        max_length=20,
                    ),
                ),
                ("prompt_tokens", models.PositiveBigIntegerField()),
                ("completion_tokens", models.PositiveBigIntegerField()),
                (
                    "cost",
                    models.DecimalField(
                        decimal_places=8, help_text="In US dollars, if it is known.", max_digits=15, null=True
                    ),
                ),
                ("latency_ms", models.PositiveIntegerField()),
                (
                    "assessment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="model_calls",
                        to="plans.assessment",
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="model_calls", to="branches.branch"
                    ),
                ),
            ],
            options={
                "verbose_name": "model call",
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("unknown", "Something that the plan needs is unknown"),
                            ("no_supply", "The suppliers cannot cover what is needed"),
                            ("ours", "ReStock could not finish the plan"),
                            ("second_look", "Look before you approve"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "subjects",
                    models.JSONField(
                        help_text="What it is about, so that a new trouble is told from one already seen."
                    ),
                ),
                ("message", models.TextField()),
                ("opened_at", models.DateTimeField()),
                ("resolved_at", models.DateTimeField(null=True)),
                ("note", models.TextField(blank=True)),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="reviews", to="branches.branch"
                    ),
                ),
                (
                    "cleared_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cleared_reviews",
                        to="plans.assessment",
                    ),
                ),
                (
                    "evidence",
                    models.ForeignKey(
                        help_text="The last run that found the cause.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reviews",
                        to="plans.assessment",
                    ),
                ),
                (
                    "resolved_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="SalesMonth",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("sales", models.JSONField()),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="sales_months", to="branches.branch"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="assessment",
            name="stored_result",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="plans.storedresult",
                to_field="digest",
            ),
        ),
        migrations.CreateModel(
            name="StoredSnapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveBigIntegerField()),
                ("body", models.TextField(help_text="The snapshot's JSON, without its sales.")),
                ("sales_digests", models.JSONField()),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="snapshots", to="branches.branch"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="assessment",
            name="snapshot",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="plans.storedsnapshot"
            ),
        ),
        migrations.CreateModel(
            name="LineEdit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("arrives", models.DateField()),
                ("packs", models.PositiveIntegerField(validators=[django.core.validators.MaxValueValidator(1000000)])),
                ("planned_packs", models.PositiveIntegerField(help_text="What the plan had before the edit.")),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="line_edits", to="branches.branch"
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalogue.offer"
                    ),
                ),
                (
                    "order",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="line_edits",
                        to="orders.purchaseorder",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("branch", "offer", "arrives"), name="one_edit_a_line")],
            },
        ),
        migrations.CreateModel(
            name="MailedNotice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                ("claimed_at", models.DateTimeField()),
                ("sent_at", models.DateTimeField(blank=True, null=True)),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="mailed_notices", to="branches.branch"
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("branch", "recipient", "key"), name="notice_is_mailed_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Pin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="pins", to="branches.branch"
                    ),
                ),
                (
                    "ingredient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalogue.ingredient"
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalogue.supplier"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("branch", "ingredient"), name="one_pin_an_ingredient")],
            },
        ),
        migrations.AddConstraint(
            model_name="planversion",
            constraint=models.UniqueConstraint(fields=("branch", "number"), name="version_number_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="policy",
            constraint=models.UniqueConstraint(fields=("branch", "number"), name="policy_number_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                condition=models.Q(("cleared_by", None), ("resolved_at", None)),
                fields=("branch", "cause"),
                name="one_open_review_a_cause",
            ),
        ),
        migrations.AddConstraint(
            model_name="salesmonth",
            constraint=models.UniqueConstraint(fields=("branch", "digest"), name="sales_month_is_unique"),
        ),
        migrations.AddIndex(
            model_name="assessment",
            index=models.Index(fields=["branch", "-id"], name="plans_asses_branch__bb3606_idx"),
        ),
        migrations.AddConstraint(
            model_name="assessment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "running")), fields=("branch",), name="one_run_a_branch"
            ),
        ),
        migrations.AddConstraint(
            model_name="assessment",
            constraint=models.CheckConstraint(
                condition=models.Q(("status", "succeeded"), ("outcome", ""), _connector="XOR"),
                name="only_success_has_an_outcome",
            ),
        ),
    ]
