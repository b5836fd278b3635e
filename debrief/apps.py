from django.apps import AppConfig


class DebriefConfig(AppConfig):
    name = "debrief"

    def ready(self) -> None:
        from debrief import withdrawing
        from sessions_app import moderating

        moderating.words_hidden.connect(withdrawing.outdate)
