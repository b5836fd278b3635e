from django.apps import AppConfig


class SessionsConfig(AppConfig):
    name = "sessions_app"

    def ready(self) -> None:
        from people import groups
        from sessions_app import access, attendance, timekeeping

        access.time_in_doubt.connect(timekeeping.check)
        groups.renamed.connect(attendance.follow_rename)
