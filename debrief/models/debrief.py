"""A debrief holds its own copy of every word, so editing a framework never changes a report."""

import uuid
from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from debrief.kinds import Kind
from sessions_app.models import Participant, Session, Table


class Debrief(models.Model):
    class Mode(models.TextChoices):
        ALONE = "alone", _("Each student answers alone")
        TABLE = "table", _("Each table answers together")
        ROOM = "room", _("I scribe for the whole room")

    session = models.OneToOneField(Session, models.CASCADE, related_name="debrief")
    framework = models.CharField(max_length=100)
    redirect = models.TextField()
    mode = models.CharField(max_length=10, choices=Mode)
    begun = models.BooleanField(default=False)
    current = models.PositiveSmallIntegerField(default=0)
    # How often it has been resumed. A name is free to claim again each time, so a device is
    # shown only what was answered in this sitting.
    sitting = models.PositiveSmallIntegerField(default=0)
    recapping = models.BooleanField(default=False)
    projected = models.JSONField(null=True, blank=True)

    def __str__(self) -> str:
        return self.framework


class Phase(models.Model):
    debrief = models.ForeignKey(Debrief, models.CASCADE, related_name="phases")
    position = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=100)
    script = models.TextField()
    follow_ups = models.JSONField(default=list)
    weight = models.PositiveSmallIntegerField()  # the framework's minutes
    seconds = models.PositiveIntegerField()  # its share of the time, as last worked out
    reached = models.BooleanField(default=False)
    ready = models.ManyToManyField(Participant, related_name="+")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("debrief", "position", name="phase_position")]

    def __str__(self) -> str:
        return self.title


class Prompt(models.Model):
    debrief = models.ForeignKey(Debrief, models.CASCADE, related_name="prompts")
    # With no phase, it is asked in the lobby.
    phase = models.ForeignKey(Phase, models.CASCADE, null=True, blank=True, related_name="prompts")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    choices = models.JSONField(default=list)
    skill = models.CharField(max_length=20, blank=True)
    wordings = models.JSONField(default=list)  # pairs of a kind of moment and its wording
    # The key of each table's moment. Its words are read from the log, so hiding them works late.
    moments = models.JSONField(default=dict)
    swapped = models.JSONField(default=list)  # the keys of askings that tables had before
    samples = models.JSONField(default=list)  # what practice players answer
    # Pairs of an asking's key and a count for each option, with the latest last.
    hands = models.JSONField(default=list)
    unnamed = models.BooleanField(default=False)
    # Unnamed answers are handed over all at once, or their timing would say whose they are.
    collected = models.BooleanField(default=False)
    # Whether its promise was "no name, unless someone may be in danger", and not "never".
    traceable = models.BooleanField(default=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


# A student's answer to an unnamed question, whoever typed it. A table's or the room's is not.
IS_UNNAMED = models.Q(prompt__unnamed=True, participant__isnull=False)
IS_SHOWING = models.Q(hidden=False, caught="")


class AnswerQuerySet(models.QuerySet["Answer"]):
    def attributed(self) -> Self:
        """Those that may be quoted with their writer's name."""
        return self.filter(IS_SHOWING).exclude(IS_UNNAMED)


class Answer(models.Model):
    """A student's, a table's or, with neither, the room's. The facilitator may have scribed it."""

    # Not a number, which would give away the order that unnamed answers came in.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="answers")
    participant = models.ForeignKey(
        Participant, models.CASCADE, null=True, blank=True, related_name="answers"
    )
    table = models.ForeignKey(Table, models.CASCADE, null=True, blank=True, related_name="answers")
    # The key of the asking that its writer saw. It never changes: a new question gets a new row.
    asked = models.CharField(max_length=60, blank=True)
    # Unnamed answers that were shown together by an ending. Those still coming in have 0.
    batch = models.PositiveSmallIntegerField(default=0)
    scribed = models.BooleanField()
    sitting = models.PositiveSmallIntegerField(default=0)  # always 0 if scribed
    saved_in = models.PositiveSmallIntegerField(default=0)  # the meeting of its last change
    values = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)
    hidden = models.BooleanField(default=False)  # by the facilitator, through any later edit
    caught = models.CharField(max_length=10, blank=True)  # the kind of concern that it raises now
    last_clean = models.JSONField(
        default=list, blank=True
    )  # what tablemates see while it is caught
    traced = models.BooleanField(default=False)  # unnamed, but its writer has been looked up

    objects = AnswerQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["prompt", "participant", "scribed", "sitting", "asked"], name="one_answer"
            ),
            models.UniqueConstraint(
                fields=["prompt", "table", "sitting", "asked"], name="one_table_answer"
            ),
            models.UniqueConstraint(
                fields=["prompt", "asked"],
                condition=models.Q(participant=None, table=None),
                name="one_room_answer",
            ),
        ]

    def __str__(self) -> str:
        return f"Answer {self.pk}"
