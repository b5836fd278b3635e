import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aside.settings")

app = Celery("aside")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Otherwise each new thread falls back on an app with no settings.
app.set_default()
