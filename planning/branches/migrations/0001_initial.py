import datetime

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import planning.branches.fields
import planning.branches.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Branch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("address", models.TextField(blank=True, help_text="Printed on orders.")),
                ("email", models.EmailField(blank=True, help_text="Where suppliers' replies go.", max_length=254)),
                ("phone", models.CharField(blank=True, max_length=40)),
                (
                    "time_zone",
                    models.CharField(max_length=60, validators=[planning.branches.models.validate_time_zone]),
                ),
                ("currency", models.CharField(max_length=3, validators=[planning.branches.models.validate_currency])),
                ("opens_at", models.TimeField(default=datetime.time(11, 0))),
                ("closes_at", models.TimeField(default=datetime.time(22, 0))),
                (
                    "day_ends_at",
                    models.TimeField(
                        default=datetime.time(4, 0),
                        help_text="Sales up to this time belong to the day before.",
                        verbose_name="business day ends at",
                    ),
                ),
                (
                    "closed_weekdays",
                    planning.branches.fields.WeekdaysField(blank=True, default=list, verbose_name="closed every"),
                ),
                (
                    "country",
                    models.CharField(blank=True, help_text="For public holidays, such as SG or GB.", max_length=2),
                ),
                (
                    "subdivision",
                    models.CharField(blank=True, help_text="The state or region, such as SCT.", max_length=10),
                ),
                ("revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("is_demo", models.BooleanField(default=False, editable=False)),
                ("clock_offset", models.DurationField(default=datetime.timedelta, editable=False)),
            ],
            options={
                "verbose_name_plural": "branches",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("agent", "An AI agent: reads and proposes"),
                            ("till", "A till: reads and posts sales"),
                            ("script", "A script: only reads"),
                        ],
                        max_length=10,
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField()),
                ("last_used_at", models.DateTimeField(blank=True, null=True)),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
                ("branches", models.ManyToManyField(related_name="tokens", to="branches.branch")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("action", models.CharField(max_length=60)),
                ("summary", models.TextField()),
                ("detail", models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ("revision", models.PositiveBigIntegerField()),
                (
                    "actor",
                    models.ForeignKey(
                        help_text="Empty for ReStock itself.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="audit_entries", to="branches.branch"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "audit entries",
                "indexes": [models.Index(fields=["branch", "-id"], name="branches_au_branch__a9beea_idx")],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveBigIntegerField()),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("sales", "Sales"),
                            ("promotion", "Promotion"),
                            ("count", "Count"),
                            ("correction", "Correction"),
                            ("waste", "Waste"),
                            ("delivery", "Delivery"),
                            ("order_placed", "Order placed"),
                            ("order_fell_short", "Order fell short"),
                            ("supplier_availability", "Supplier availability"),
                            ("supplier_price", "Supplier price"),
                            ("supplier_status", "Supplier status"),
                            ("catalogue", "Catalogue"),
                            ("policy", "Policy"),
                            ("manager_edit", "Manager edit"),
                            ("scheduled", "Scheduled"),
                            ("requested", "Requested"),
                            ("review_resolved", "Review resolved"),
                        ],
                        max_length=30,
                    ),
                ),
                ("summary", models.TextField()),
                ("ingredient_ids", models.JSONField(default=list, help_text="Those that a sent order fell short of.")),
                ("at", models.DateTimeField()),
                ("assessed", models.BooleanField(default=False)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="changes", to="branches.branch"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "indexes": [
                    models.Index(condition=models.Q(("assessed", False)), fields=["branch"], name="changes_waiting")
                ],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("auditor", "Auditor"),
                            ("staff", "Staff"),
                            ("manager", "Manager"),
                            ("owner", "Owner"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "branch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="memberships", to="branches.branch"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "person",
                "verbose_name_plural": "people",
                "constraints": [models.UniqueConstraint(fields=("branch", "user"), name="one_role_a_branch")],
            },
        ),
    ]
