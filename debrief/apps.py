from django.apps import AppConfig


class DebriefConfig(AppConfig):
    name = "debrief"

    def ready(self) -> None:
        from debrief import batches, withdrawing
        from sessions_app import moderating, stages

        moderating.words_hidden.connect(withdrawing.outdate)
        stages.closed.connect(batches.close)
