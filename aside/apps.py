from django.apps import AppConfig
from django.conf import settings


class AsideConfig(AppConfig):
    name = "aside"

    def ready(self) -> None:
        if settings.SCALED:
            from aside import relay
            from sessions_app import fanout

            fanout.listen(relay.publish)
