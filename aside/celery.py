import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aside.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every URL, the API's too

app = Celery("aside")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Otherwise each new thread falls back on an app with no settings.
app.set_default()
# Having a receiver at all is what stops Celery from replacing Aside's logging with its own.
signals.setup_logging.connect(lambda **_: None, weak=False)
