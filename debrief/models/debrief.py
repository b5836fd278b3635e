"""A debrief holds its own copy of every word, so editing a framework never changes a report."""

from django.db import models

from sessions_app.models import Participant, Session, Table


class Debrief(models.Model):
    session = models.OneToOneField(Session, models.CASCADE, related_name="debrief")
    framework = models.CharField(max_length=100)
    current = models.PositiveSmallIntegerField(default=0)
    furthest = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return self.framework


class Phase(models.Model):
    debrief = models.ForeignKey(Debrief, models.CASCADE, related_name="phases")
    position = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=100)
    script = models.TextField()
    follow_ups = models.JSONField(default=list)
    seconds = models.PositiveIntegerField()
    seconds_left = models.FloatField()  # as it was when the group last moved off this phase

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("debrief", "position", name="phase_position")]

    def __str__(self) -> str:
        return self.title


class Prompt(models.Model):
    class Kind(models.TextChoices):
        ALOUD = "aloud"
        TEXT = "text"

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="prompts")
    table = models.ForeignKey(Table, models.CASCADE, related_name="prompts")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    quotes = models.JSONField(default=list)
    suggestions = models.JSONField(default=list)
    samples = models.JSONField(default=list)  # what practice players answer

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Answer(models.Model):
    """A student's own answer, or one scribed for a student or, with no participant, the group."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="answers")
    participant = models.ForeignKey(
        Participant, models.CASCADE, null=True, blank=True, related_name="answers"
    )
    scribed = models.BooleanField()
    text = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["prompt", "participant", "scribed"], name="one_answer"),
            models.UniqueConstraint(
                fields=["prompt"], condition=models.Q(participant=None), name="one_group_answer"
            ),
        ]

    def __str__(self) -> str:
        return f"Answer {self.pk}"
