import uuid
from functools import cached_property
from typing import Self

import msgspec
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Group, Staff
from sessions_app.actors import Actor, Player, SharedScreen, System
from sessions_app.content.shapes import Lesson
from sessions_app.countdown import Countdown


class Stage(models.TextChoices):
    SCHEDULED = "scheduled", _("Scheduled")
    OPEN = "open", _("Open to join")
    PLAY = "play", _("Playing")
    DEBRIEF = "debrief", _("In debrief")
    ENDED = "ended", _("Finished")


class SessionQuerySet(models.QuerySet["Session"]):
    def visible_to(self, actor: Actor) -> Self:
        match actor:
            case Staff():
                return self.filter(facilitator=actor)
            case Player():
                return self.filter(
                    participants__devices=actor.device_id, participants__devices__status="active"
                )
            case SharedScreen():
                return self.filter(pk=actor.session_id, facilitator=actor.staff_id)
            case System():
                return self.all()


class Session(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    group = models.ForeignKey(Group, models.PROTECT, related_name="sessions")
    facilitator = models.ForeignKey(Staff, models.PROTECT, related_name="sessions")
    starts_at = models.DateTimeField()
    play_minutes = models.PositiveSmallIntegerField()
    debrief_minutes = models.PositiveSmallIntegerField()
    real_dice = models.BooleanField(default=False)
    # A copy, so that later edits to the library never change what a group played.
    lesson_data = models.JSONField()

    stage = models.CharField(max_length=10, choices=Stage, default=Stage.SCHEDULED)
    clock_ends_at = models.DateTimeField(null=True, blank=True)
    clock_left = models.FloatField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    code = models.CharField(max_length=8, null=True, blank=True, unique=True)
    joining_until = models.DateTimeField(null=True, blank=True)

    objects = SessionQuerySet.as_manager()

    class Meta:
        ordering = ["-starts_at", "id"]
        indexes = [
            models.Index(fields=["facilitator", "starts_at"]),
            models.Index(fields=["stage"]),
        ]

    def __str__(self) -> str:
        return self.lesson.scenario.title

    @cached_property
    def lesson(self) -> Lesson:
        return msgspec.convert(self.lesson_data, Lesson)

    @property
    def clock(self) -> Countdown:
        return Countdown(self.clock_ends_at, self.clock_left)

    @property
    def is_live(self) -> bool:
        return self.stage not in (Stage.SCHEDULED, Stage.ENDED)

    @property
    def joining_open(self) -> bool:
        return self.joining_until is not None and self.joining_until > timezone.now()
