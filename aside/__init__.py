"""The running program: settings, routing, Celery and the command line."""

from aside.celery import app as celery_app

__all__ = ["celery_app"]
