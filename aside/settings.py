"""Aside needs no configuration. `docs/operator.md` lists the variables that it will read."""

import os
import ssl
from datetime import timedelta
from pathlib import Path

import django_stubs_ext
import environ
from csp.constants import NONE, SELF

from aside.data_folder import data_folder, secret_key
from aside.database import postgresql
from aside.providers import single_sign_on
from aside.service_urls import mail_settings, service_url

django_stubs_ext.monkeypatch()  # lets annotations subscript Django's generic classes
env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
DATA_FOLDER = data_folder()
PORT = env.int("ASIDE_PORT", default=8000)
PUBLIC_URL = env.str("ASIDE_PUBLIC_URL", default="").rstrip("/")
HOST = env.str("ASIDE_HOST", default="127.0.0.1").strip("[]")
LOOPBACK = "[::1]" if HOST == "::1" else "127.0.0.1"
HOME_URL = PUBLIC_URL or f"http://{LOOPBACK}:{PORT}"  # for links that leave the page
REDIS_URL = service_url(os.environ, "REDIS")
REDIS_CHECK = "aside.redis_link.problem"
DATABASE_URL = service_url(os.environ, "DATABASE")
SCALED = bool(DATABASE_URL and REDIS_URL)

SECRET_KEY = env.str("ASIDE_SECRET_KEY", default="") or secret_key(DATA_FOLDER)
DEBUG = env.bool("ASIDE_DEBUG", default=False)
ALLOWED_HOSTS = ["*"]  # a laptop's address changes, so web.gate checks the host instead
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^api/", "^health$", "^ready$"]  # programs on the same machine
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_NAME = "aside_staff"
CSRF_COOKIE_NAME = "aside_csrf"
SIGN_IN_LASTS = timedelta(hours=12)
SESSION_COOKIE_AGE = SIGN_IN_LASTS.seconds
DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024
LARGEST_REQUEST = 8 * 1024 * 1024  # a 5 MB roster, in base64
FILE_UPLOAD_MAX_MEMORY_SIZE = LARGEST_REQUEST  # so that an upload is never written to disk
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

EMAIL_OAUTH: tuple[str, ...] = ()
_mail = mail_settings(os.environ)
globals().update(_mail)
MAIL_IS_SET_UP = bool(_mail)
_mailbox = _mail.get("EMAIL_HOST_USER") or ""  # most servers send only from the account's own
DEFAULT_FROM_EMAIL = env.str(
    "ASIDE_FROM_EMAIL", default=_mailbox if "@" in _mailbox else "aside@localhost"
)
EMAIL_TIMEOUT = 20

# Not rest_framework: that only adds its browsable pages, whose tags would load it with every form.
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "knox",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "aside",
    "people",
    "sessions_app",
    "debrief",
    "records",
    "web",
    "api",
]
MIDDLEWARE = [
    "aside.page_urls.leave_api_unloaded",
    "django.middleware.security.SecurityMiddleware",
    "aside.compressing.GzipStatic",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "web.gate.Gate",
]
ROOT_URLCONF, PAGE_URLCONF = "aside.urls", "aside.page_urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        # A wheel carries its templates inside the package; a checkout has them beside it.
        "DIRS": [PACKAGE / "templates", PACKAGE.parent / "templates"],
        "OPTIONS": {"environment": "web.jinja.environment"},
    },
    {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True},
]
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_FOLDER / "aside.sqlite3",
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        # A deferred transaction fails at once, without waiting, when two writers meet.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    },
}
DATABASES = {"default": postgresql(DATABASE_URL) if DATABASE_URL else SQLITE}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
PAGE_THREADS = 4
# SQLite has no network to wait for, so more would only fight over Python's lock.
STUDENT_THREADS = 2 if DATABASE_URL else 1
PROVIDER_THREADS = 2
LOCAL_CACHE = "django.core.cache.backends.locmem.LocMemCache"
CACHES = {
    "default": {
        "BACKEND": "aside.cache.SharedCache" if SCALED else LOCAL_CACHE,
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "aside",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}

AUTH_USER_MODEL = "people.Staff"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
SINGLE_SIGN_ON = single_sign_on(env)
BACKUPS_KEPT_FOR = timedelta(days=30)
BACKUP_PLACES = env.list("ASIDE_BACKUP_PLACES", default=[])

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step
WHITENOISE_ALLOW_ALL_ORIGINS = False
WHITENOISE_AUTOREFRESH = DEBUG
MEDIA_ROOT = DATA_FOLDER / "files"
STORAGES = {
    "default": env.json(
        "ASIDE_STORAGE", {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    ),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
# Sending never waits for Redis, since a sweep sends it again. A worker waits for ever.
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 2}
    if REDIS_URL
    else {"polling_interval": 0.05}
)
if REDIS_URL.startswith("rediss://"):  # left to itself, Celery would accept any certificate
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_POOL = "aside.lanes:Lanes"
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_IMPORTS = [
    "sessions_app.sweeping",
    "sessions_app.rehearsing",
    "sessions_app.reminding",
    "commands.receipts",
    "debrief.exporting",
    "debrief.review.submitting",
    "people.accounts",
    "people.addresses",
    "people.passwords",
    "people.services.outbox",
    "people.services.status",
    "records.oversight.releasing",
    "records.oversight.retention",
    "records.oversight.scrubbing",
    "records.safeguarding.escalation",
    "backups.schedule",
]
# Due work lives in rows, so beat keeps no file.
CELERY_BEAT_SCHEDULER = "aside.clock_watch:SteadyScheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "sessions_app.sweeping.sweep_timers": 5,
        "sessions_app.rehearsing.discard_old_rehearsals": 600,
        "sessions_app.reminding.send_reminders": 300,
        "commands.receipts.discard_old_receipts": 3_600,
        "debrief.exporting.requeue_lost": 10,
        "debrief.exporting.delete_expired": 600,
        "people.accounts.discard_old_sign_ins": 600,
        "people.passwords.mail_forgotten": 5,
        "people.services.outbox.send_due": 5,
        "people.services.outbox.discard_old_mail": 3_600,
        "debrief.review.submitting.catch_up_all": 5,
        "records.oversight.releasing.discard_old_packets": 600,
        "records.oversight.retention.apply_policies": 900,
        "records.oversight.scrubbing.scrub": 60,
        "records.safeguarding.escalation.escalate_and_tell": 30,
        "backups.schedule.tend": 30,
    }.items()
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "api.authentication.StaffToken",
        "api.authentication.SeatKey",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["api.authentication.IsStaff"],
    "DEFAULT_PARSER_CLASSES": ["api.parsing.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 100,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
REST_KNOX = {"TOKEN_TTL": timedelta(days=90)}
SPECTACULAR_SETTINGS = {
    "TITLE": "Aside",
    "DESCRIPTION": "Schedule a session, play it, debrief it and export its report.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/icon.svg",
    "POSTPROCESSING_HOOKS": ["api.schema.add_shared_parts"],
}

LOG_FORMAT = env.str("ASIDE_LOG", default="json" if SCALED else "plain")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "aside.logs.Json"}, "plain": {"()": "aside.logs.Plain"}},
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": "json" if LOG_FORMAT == "json" else "plain",
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "aside.pages": {"level": "INFO" if LOG_FORMAT == "json" else "WARNING"},
        "django": {"handlers": []},  # its own would print an error's text, and mail it
        "django.request": {"level": "ERROR"},  # refused requests are routine
    },
}
