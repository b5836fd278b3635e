from importlib import import_module

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created

from aside import database


class AsideConfig(AppConfig):
    name = "aside"

    def ready(self) -> None:
        import_module("backups.removals")  # these two follow the audit trail
        import_module("backups.keeper")
        connection_created.connect(database.mark_in_use)
        if settings.SCALED:
            from aside import relay
            from sessions_app import fanout

            fanout.listen(relay.publish)
