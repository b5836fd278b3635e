"""The one record of when a group met, who was there and for how long. Every figure reads it."""

import uuid
from datetime import datetime
from typing import Self

from django.db import models
from django.utils.translation import gettext as _

from people.models import Group, Staff, Student
from sessions_app.models.session import Session


def whole_minutes(seconds: float) -> int:
    return int(seconds + 30) // 60


class MeetingQuerySet(models.QuerySet["Meeting"]):
    def visible_to(self, actor: Staff) -> Self:
        mine = self.filter(group__facilitator=actor, group__practice=False)
        return mine.exclude(ends_at=None).select_related("group__organisation")

    def held(self) -> Self:
        """Those that count."""
        return self.filter(ends_at__isnull=False, voided_at=None)


class Meeting(models.Model):
    """A session has one for each day that it ran. One that was held on paper has no session."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    group = models.ForeignKey(Group, models.PROTECT, related_name="meetings", db_index=False)
    session = models.ForeignKey(
        Session, models.CASCADE, null=True, blank=True, related_name="meetings", db_index=False
    )
    number = models.PositiveSmallIntegerField(default=0)  # after the first, it is a resumed debrief
    on_paper = models.BooleanField(default=False)  # a therapy meeting also outlasts its session
    held_by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    title = models.CharField(max_length=200)

    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True, blank=True)
    play_seconds = models.PositiveIntegerField(default=0)
    debrief_seconds = models.PositiveIntegerField(default=0)
    # Whether it got past stepping out of role. Empty if it was on paper, and nobody has said.
    debriefed = models.BooleanField(null=True, default=False)
    size = models.PositiveSmallIntegerField(default=0)  # which an erasure does not change
    # While it runs, the time that is yet to be counted: see sessions_app.meetings.stretches.
    stretches = models.JSONField(default=list, blank=True)
    left_running = models.BooleanField(default=False)  # so it was closed at its last activity
    voided_at = models.DateTimeField(null=True, blank=True)

    summary = models.TextField(blank=True)  # in therapy, the paragraph that goes in every note
    notes_due = models.BooleanField(default=False)  # it has ended, and is yet to be written up

    objects = MeetingQuerySet.as_manager()

    class Meta:
        ordering = ["starts_at", "number", "id"]
        constraints = [models.UniqueConstraint("session", "number", name="meeting_number")]
        indexes = [
            models.Index(fields=["group", "starts_at"]),
            models.Index(  # it holds all that a month's totals need
                fields=[
                    "starts_at", "group", "ends_at", "voided_at", "size", "number", "play_seconds",
                    "debrief_seconds", "debriefed", "session",
                ],
                name="meeting_totals",
            ),
            models.Index(fields=["id"], condition=models.Q(notes_due=True), name="meeting_due"),
        ]  # fmt: skip

    def __str__(self) -> str:
        return _("%s (debrief)") % self.title if self.number else self.title

    @property
    def is_running(self) -> bool:
        return bool(self.stretches)

    @property
    def play_minutes(self) -> int:
        return whole_minutes(self.play_seconds)

    @property
    def debrief_minutes(self) -> int:
        return whole_minutes(self.debrief_seconds)


class AttendanceQuerySet(models.QuerySet["Attendance"]):
    def present(self) -> Self:
        return self.exclude(seconds=None)

    def held(self) -> Self:
        return self.filter(meeting__ends_at__isnull=False, meeting__voided_at=None)


class Attendance(models.Model):
    """One student who was expected at a meeting. All three times are empty if they were absent."""

    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="attendance", db_index=False)
    student = models.ForeignKey(Student, models.PROTECT, related_name="attendance")
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    seconds = models.PositiveIntegerField(null=True, blank=True)  # less any time away

    objects = AttendanceQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("meeting", "student", name="expected_once")]

    def __str__(self) -> str:
        return f"Attendance {self.pk}"

    @property
    def minutes(self) -> int:
        """Nought only for someone who was absent."""
        return 0 if self.seconds is None else max(whole_minutes(self.seconds), 1)

    @property
    def began(self) -> datetime:
        """When they came or, if they didn't, when they were due."""
        return self.starts_at or self.meeting.starts_at
