"""The game server's settings. `restock restbench serve` points the data directory at a folder of its own first."""

from pathlib import Path

from restock.settings import *  # noqa: F403
from restock.settings import STATICFILES_DIRS, TEMPLATES

INSTALLED_APPS = ["restock.restbench", "ninja", "django.contrib.staticfiles"]
SECURE_SSL_REDIRECT = False  # RESTOCK_BASE_URL is the restaurant's address, and not the game's
ROOT_URLCONF = "restock.restbench.urls"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.common.CommonMiddleware",
]

# The restock app is not installed here, so Django would not look in it for the files that a wheel puts there.
_PACKAGE = Path(__file__).parents[1]
STATICFILES_DIRS = STATICFILES_DIRS or [_PACKAGE / "static"]
TEMPLATES = [
    {
        **TEMPLATES[0],
        "DIRS": TEMPLATES[0]["DIRS"] or [_PACKAGE / "templates"],
        "OPTIONS": {"builtins": ["django.templatetags.i18n", "django.templatetags.static", "restock.web.tags"]},
    }
]
