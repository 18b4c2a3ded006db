"""Django's settings. docs/running.md lists the variables that they are read from."""

from pathlib import Path

import django_stubs_ext

from restock import environment

django_stubs_ext.monkeypatch()

DEBUG = environment.flag("RESTOCK_DEBUG")

# Data

DATA_DIR = environment.make_private(environment.data_directory())
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = environment.redis_url()
MEDIA_ROOT = DATA_DIR / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
# A count sheet posts a few fields for each of several hundred ingredients.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

INSTALLED_APPS = [
    "restock",
    "planning.branches",
    "planning.catalogue",
    "planning.ledger",
    "planning.counting",
    "planning.house",
    "planning.orders",
    "planning.plans",
    "planning.proposals",
    "planning.backtests",
    "planning.imports",
    "planning.demo",
    "unfold",
    "ninja",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

# Addresses

PUBLIC_ADDRESS = environment.public_address()
# For links in mail. Without RESTOCK_BASE_URL, the server puts the address that it listens on here.
BASE_URL = f"{PUBLIC_ADDRESS.scheme}://{PUBLIC_ADDRESS.netloc}" if PUBLIC_ADDRESS else "http://127.0.0.1:8000"
EXTRA_HOSTS = environment.text("RESTOCK_ALLOWED_HOSTS").replace(",", " ").split()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *EXTRA_HOSTS]
if PUBLIC_ADDRESS:
    ALLOWED_HOSTS.append(str(PUBLIC_ADDRESS.hostname))
    CSRF_TRUSTED_ORIGINS = [BASE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BASE_URL.startswith("https:")

# Requests

ROOT_URLCONF = "restock.urls"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "restock.web.middleware.SignInMiddleware",
    "restock.web.middleware.BranchMiddleware",
    "restock.web.middleware.FeedbackMiddleware",
]
# While an agent works in a tab, its page stays and frames the pages that follow.
X_FRAME_OPTIONS = "SAMEORIGIN"
CSRF_FAILURE_VIEW = "restock.web.errors.stale_form"

AUTH_USER_MODEL = "branches.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "/"

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

# Pages

# The wheel carries templates/ and static/ inside this package, where Django finds them as it does for any app.
_CHECKOUT = [] if Path(__file__).with_name("templates").is_dir() else [Path(__file__).resolve().parents[1]]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [root / "templates" for root in _CHECKOUT],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "restock.web.navigation.shell",
            ],
            "builtins": ["django.templatetags.static", "restock.web.tags"],
        },
    }
]
FORM_RENDERER = "restock.web.rendering.FormRenderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [root / "static" for root in _CHECKOUT]
WHITENOISE_USE_FINDERS = True

# Language models

REASONER = environment.reasoner()

# Mail

_MAIL = environment.mail_server()
MAIL_CONFIGURED = bool(_MAIL["host"])
EMAIL_HOST = _MAIL["host"]
EMAIL_PORT = _MAIL["port"]
EMAIL_HOST_USER = _MAIL["user"]
EMAIL_HOST_PASSWORD = _MAIL["password"]
EMAIL_USE_TLS = _MAIL["tls"]
EMAIL_USE_SSL = _MAIL["ssl"]
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = environment.mail_sender()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # A refusal or a mistyped address is an ordinary answer; only a fault is news.
        "django.request": {"level": "ERROR"},
    },
}
