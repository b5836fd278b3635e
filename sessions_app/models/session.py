import uuid
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Group, Staff
from sessions_app.actors import Actor, Player, SharedScreen, System
from sessions_app.content.lesson import Lesson
from sessions_app.countdown import Countdown
from sessions_app.models.content import LessonCopy, lesson_named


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

    def records(self) -> Self:
        """Leaves out rehearsals."""
        return self.filter(group__practice=False)


class Session(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    group = models.ForeignKey(Group, models.PROTECT, related_name="sessions")
    facilitator = models.ForeignKey(Staff, models.PROTECT, related_name="sessions")
    starts_at = models.DateTimeField()
    play_minutes = models.PositiveSmallIntegerField()
    debrief_minutes = models.PositiveSmallIntegerField()
    real_dice = models.BooleanField(default=False)
    relaxed = models.BooleanField(default=False)
    copy = models.ForeignKey(LessonCopy, models.PROTECT, related_name="sessions")
    title = models.CharField(max_length=200)  # the scenario's, so that a list reads no lesson
    continues = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="sequel"
    )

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
        return self.title

    @property
    def lesson(self) -> Lesson:
        return lesson_named(self.copy_id)

    def use(self, lesson: Lesson) -> None:
        self.copy, self.title = LessonCopy.of(lesson), lesson.scenario.title[:200]

    @property
    def rehearsal(self) -> bool:
        return self.group.practice

    @property
    def clock(self) -> Countdown:
        return Countdown(self.clock_ends_at, self.clock_left)

    @property
    def is_live(self) -> bool:
        return self.stage not in (Stage.SCHEDULED, Stage.ENDED)

    @property
    def joining_open(self) -> bool:
        return self.joining_until is not None and self.joining_until > timezone.now()
