from django.apps import AppConfig


class SessionsConfig(AppConfig):
    name = "sessions_app"

    def ready(self) -> None:
        from sessions_app import access, timekeeping

        access.time_in_doubt.connect(timekeeping.check)
