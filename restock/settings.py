"""Django's settings. docs/running.md lists the variables that they are read from."""

import logging
from datetime import timedelta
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
BACKUP_DIR = environment.backup_directory(DATA_DIR)
BACKUPS_KEPT = environment.whole_number("RESTOCK_BACKUPS_KEPT", default=14, least=0)
# Each process has its own. What is derived is kept apart, so that it never crowds out a count of attempts.
_IN_MEMORY = "django.core.cache.backends.locmem.LocMemCache"
CACHES = {
    "default": {"BACKEND": _IN_MEMORY},
    "derived": {"BACKEND": _IN_MEMORY, "LOCATION": "derived", "TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 1000}},
}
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
    "planning.invoices",
    "planning.invoices.proposing",
    "planning.tills",
    "planning.mailboxes",
    "planning.books",
    "planning.demo",
    "unfold",
    "ninja",
    "django_htmx",
    "axes",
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
# Set by a server that listens on every address, with no RESTOCK_BASE_URL: where its own computer finds it.
LOCAL_URL = ""
EXTRA_HOSTS = environment.extra_hosts()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *EXTRA_HOSTS]
if PUBLIC_ADDRESS:
    ALLOWED_HOSTS.append(str(PUBLIC_ADDRESS.hostname))
    CSRF_TRUSTED_ORIGINS = [BASE_URL]
MCP_ORIGINS = environment.mcp_origins()

# TLS. uvicorn takes the scheme and the client's address from the proxies in FORWARDED_ALLOW_IPS, and from no one else.

environment.check_proxies()
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BASE_URL.startswith("https:")
SECURE_SSL_HOST = PUBLIC_ADDRESS.netloc if PUBLIC_ADDRESS else None
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = True
SILENCED_SYSTEM_CHECKS = [
    "security.W019",  # ReStock frames its own pages; see X_FRAME_OPTIONS
    "security.W021",  # whether a domain joins the browsers' HSTS preload list, for good, is for its owner to say
]

# Requests

ROOT_URLCONF = "restock.urls"
MIDDLEWARE = [
    "restock.web.http_middleware.RequestLogMiddleware",
    "restock.web.http_middleware.ProxyCheckMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "restock.web.http_middleware.ContentPolicyMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "restock.web.languages.LanguageMiddleware",
    "restock.web.middleware.SignInMiddleware",
    "restock.web.middleware.BranchMiddleware",
    "restock.web.middleware.FeedbackMiddleware",
    "axes.middleware.AxesMiddleware",
]
# While an agent works in a tab, its page stays and frames the pages that follow.
X_FRAME_OPTIONS = "SAMEORIGIN"
CSRF_FAILURE_VIEW = "restock.web.errors.stale_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{kind: ["'self'"] for kind in ("default-src", "script-src", "style-src", "form-action", "frame-ancestors")},
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
    }
}

# Signing in

AUTH_USER_MODEL = "branches.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "/"
PASSWORD_RESET_TIMEOUT = 3600
AUTHENTICATION_BACKENDS = ["restock.web.throttling.ThrottledBackend"]
# By the pair: a kitchen shares one address, and a stranger elsewhere must not lock the owner out before a cut-off.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
AXES_CLIENT_IP_CALLABLE = "restock.web.throttling.client_address"
AXES_USERNAME_CALLABLE = "restock.web.throttling.username_tried"
AXES_LOCKOUT_TEMPLATE = "locked_out.html"
# A password is often typed into the username's box.
AXES_SENSITIVE_PARAMETERS = ["username"]

LANGUAGE_CODE = "en-gb"
LANGUAGES = [(LANGUAGE_CODE, "English"), ("es-mx", "Español (1,234.5)"), ("es", "Español (1.234,5)")]
FORMAT_MODULE_PATH = "restock.formats"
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
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "restock.web.tags"],
        },
    }
]
FORM_RENDERER = "restock.web.rendering.FormRenderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [root / "static" for root in _CHECKOUT]
WHITENOISE_USE_FINDERS = True

# Language models

REASONER = environment.reasoner()

# Tills

TILL_URLS = {
    "square": environment.till_url("RESTOCK_SQUARE_URL", default="https://connect.squareup.com"),
    "toast": environment.till_url("RESTOCK_TOAST_URL", default="https://ws-api.toasttab.com"),
}

# Mail

_MAIL = environment.mail_server()
MAIL_CONFIGURED = bool(_MAIL["host"])
EMAIL_BACKEND = "restock.mail.EmailBackend"
EMAIL_HOST = _MAIL["host"]
EMAIL_PORT = _MAIL["port"]
EMAIL_HOST_USER = _MAIL["user"]
EMAIL_HOST_PASSWORD = _MAIL["password"]
EMAIL_USE_TLS = _MAIL["tls"]
EMAIL_USE_SSL = _MAIL["ssl"]
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = environment.mail_sender()

# The log

LOG_FORMAT = environment.choice("RESTOCK_LOG_FORMAT", "text", "json")
_LEVEL = environment.choice("RESTOCK_LOG_LEVEL", "warning", "info", "error").upper()
_SECRETS = [SECRET_KEY, *environment.secret_values()]
logging.captureWarnings(LOG_FORMAT == "json")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"blanking": {"()": f"restock.logs.{LOG_FORMAT.capitalize()}", "secrets": _SECRETS}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "blanking"}},
    "root": {"handlers": ["console"], "level": "ERROR" if _LEVEL == "ERROR" else "WARNING"},
    "loggers": {
        "restock": {"level": _LEVEL},
        "planning": {"level": _LEVEL},
        "restock.status": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        # A refusal or a mistyped address is an ordinary answer; only a fault is news.
        "django.request": {"level": "ERROR"},
    },
}
