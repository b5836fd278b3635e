import uuid
from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Group, Staff
from sessions_app.actors import Actor, Paired, Player, SharedScreen, System
from sessions_app.content.lesson import Lesson
from sessions_app.countdown import Countdown
from sessions_app.models.content import LessonCopy, lesson_named

STEP_OUT_MINUTES = 2
# Long enough for an answer that was typed offline to arrive after the session has ended.
LATE_ANSWERS = timedelta(minutes=15)
# A group can talk for an hour with nothing pressed. After this long, it has gone.
LONGEST_QUIET = timedelta(minutes=90)
# A smaller step than this may only be two servers that disagree.
CLOCK_SLACK = timedelta(seconds=30)


def unbelievable(since: datetime, now: datetime) -> bool:
    """Whether a session was left running since then, or the computer's clock has gone back."""
    return not -CLOCK_SLACK <= now - since <= LONGEST_QUIET


class Stage(models.TextChoices):
    SCHEDULED = "scheduled", _("Scheduled")
    OPEN = "open", _("Open to join")
    PLAY = "play", _("Playing")
    DEBRIEF = "debrief", _("In debrief")
    ENDED = "ended", _("Finished")


LIVE = (Stage.OPEN, Stage.PLAY, Stage.DEBRIEF)
UNDER_WAY = (Stage.PLAY, Stage.DEBRIEF)


class Mode(models.TextChoices):
    EACH = "each", _("A device each")
    TABLE = "table", _("One device per table")
    SCREEN = "screen", _("One screen, mine")


class Timing(models.TextChoices):
    STANDARD = "standard", _("Standard: 30 play, 30 debrief")
    ONE_PERIOD = "one_period", _("One period: 5 briefing, 18 play, 21 debrief")
    TWO_DAYS = "two_days", _("Two days: 30 play, then 30 debrief")
    CUSTOM = "custom", _("Custom")


class SessionQuerySet(models.QuerySet["Session"]):
    def visible_to(self, actor: Actor) -> Self:
        match actor:
            case Staff():
                return self.filter(facilitator=actor)
            case Player():
                return self.exclude(ended_at__lt=timezone.now() - LATE_ANSWERS).filter(
                    participants__devices=actor.device_id, participants__devices__status="active"
                )
            case Paired():
                return self.filter(pairings=actor.pairing_id)
            case SharedScreen():
                return self.filter(pk=actor.session_id, facilitator=actor.staff_id)
            case System():
                return self.all()

    def records(self) -> Self:
        """Leaves out rehearsals."""
        return self.filter(group__practice=False)

    def mark_changed(self) -> None:
        self.filter(stage=Stage.ENDED).update(changed_at=timezone.now(), review_due=True)


class Session(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    group = models.ForeignKey(Group, models.PROTECT, related_name="sessions")
    facilitator = models.ForeignKey(Staff, models.PROTECT, related_name="sessions")
    # Who ran it, if it has since been transferred to someone else.
    held_by = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")

    starts_at = models.DateTimeField()
    timing = models.CharField(max_length=10, choices=Timing, default=Timing.CUSTOM)
    briefing_minutes = models.PositiveSmallIntegerField(default=0)
    play_minutes = models.PositiveSmallIntegerField()
    debrief_minutes = models.PositiveSmallIntegerField()
    ends_by = models.DateTimeField(null=True, blank=True)  # the bell
    debrief_at = models.DateTimeField(null=True, blank=True)  # the second of two days
    series = models.UUIDField(null=True, blank=True, db_index=True)
    moved_from = models.DateTimeField(null=True, blank=True)  # its place in that, if it left it
    sequence = models.PositiveIntegerField(default=0)  # calendars take the highest as current
    reminded_for = models.DateTimeField(null=True, blank=True)

    copy = models.ForeignKey(LessonCopy, models.PROTECT, related_name="sessions")
    title = models.CharField(max_length=200)  # the scenario's, so that a list reads no lesson
    continues = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="sequel"
    )
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.EACH)
    real_dice = models.BooleanField(default=False)
    relaxed = models.BooleanField(default=False)
    framework = models.CharField(max_length=40, blank=True)  # the debrief's; blank for the default
    short_debrief = models.BooleanField(default=False)

    stage = models.CharField(max_length=10, choices=Stage, default=Stage.SCHEDULED)
    clock_ends_at = models.DateTimeField(null=True, blank=True)
    clock_left = models.FloatField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    # When someone last did something in it. A later move may be in a table's log.
    active_at = models.DateTimeField(null=True, blank=True)
    words_unread = models.BooleanField(default=False)  # nobody has read what was typed in it
    changed_at = models.DateTimeField(null=True, blank=True)  # when it ended, or any later change
    review_due = models.BooleanField(default=False)  # review has yet to take in that change
    cleared_at = models.DateTimeField(null=True, blank=True)  # when retention removed its words

    code = models.CharField(max_length=8, null=True, blank=True, unique=True)
    joining_until = models.DateTimeField(null=True, blank=True)

    objects = SessionQuerySet.as_manager()

    class Meta:
        ordering = ["-starts_at", "id"]
        indexes = [
            models.Index(fields=["facilitator", "starts_at"]),
            models.Index(fields=["stage", "starts_at"]),
            models.Index(fields=["id"], condition=models.Q(review_due=True), name="review_due"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def lesson(self) -> Lesson:
        return lesson_named(self.copy_id)

    def use(self, lesson: Lesson) -> None:
        self.copy, self.title = LessonCopy.of(lesson), lesson.scenario.title[:200]

    @property
    def leader(self) -> Staff:
        return self.held_by or self.facilitator

    @property
    def rehearsal(self) -> bool:
        return self.group.practice

    @property
    def clock(self) -> Countdown:
        return Countdown(self.clock_ends_at, self.clock_left)

    @property
    def debrief_today(self) -> timedelta:
        return timedelta(minutes=STEP_OUT_MINUTES if self.debrief_at else self.debrief_minutes)

    @property
    def last_call(self) -> datetime | None:
        """When the debrief must start, to keep its length before the bell."""
        return self.ends_by - self.debrief_today if self.ends_by else None

    @property
    def ends_at(self) -> datetime:
        before = timedelta(minutes=self.briefing_minutes + self.play_minutes)
        return self.ends_by or self.starts_at + before + self.debrief_today

    @property
    def held_at(self) -> datetime:
        """When it really began, or else when it is due to."""
        first = min(self.meetings.all(), key=lambda meeting: meeting.number, default=None)
        return first.starts_at if first else self.starts_at

    @property
    def resumed(self) -> bool:
        """Whether the group has met again for its debrief."""
        return any(meeting.number and not meeting.voided_at for meeting in self.meetings.all())

    @property
    def is_live(self) -> bool:
        return self.stage in LIVE

    @property
    def joining_open(self) -> bool:
        return self.joining_until is not None and self.joining_until > timezone.now()


class Pulse(models.Model):
    """Counts the changes that leave no line in a log, so that whatever has cached it can tell."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="pulse")
    changes = models.PositiveIntegerField(default=0)
    answers = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Pulse {self.pk}"


class Cancellation(models.Model):
    """What is left of a cancelled session, so that a subscribed calendar can be told."""

    id = models.UUIDField(primary_key=True)
    facilitator = models.ForeignKey(Staff, models.CASCADE, related_name="cancellations")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    debrief_at = models.DateTimeField(null=True, blank=True)
    sequence = models.PositiveIntegerField()

    def __str__(self) -> str:
        return str(self.pk)
