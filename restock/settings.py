"""Settings, read from the environment."""

from pathlib import Path

import django_stubs_ext
import environ
from platformdirs import user_data_path

django_stubs_ext.monkeypatch()
env = environ.Env()

DATA_DIR = Path(env.str("RESTOCK_DATA_DIR", default="") or user_data_path("restock"))
SECRET_KEY = "x"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "planning.branches",
    "planning.catalogue",
    "planning.ledger",
    "planning.orders",
    "planning.plans",
]
DATABASES = {"default": env.db_url("DATABASE_URL", default=f"sqlite:///{DATA_DIR}/restock.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
AUTH_USER_MODEL = "branches.User"
TIME_ZONE = "UTC"
