import uuid
from datetime import datetime
from typing import Self

from django.db import models

from records.models.client import Client
from sessions_app.models import Attendance, Meeting


class VisitQuerySet(models.QuerySet["Visit"]):
    def held(self) -> Self:
        return self.filter(
            attendance__meeting__ends_at__isnull=False, attendance__meeting__voided_at=None
        )

    def in_full(self) -> Self:
        return self.select_related("client__student", "attendance__meeting", "note")


class Visit(models.Model):
    """A meeting's place in one client's file, which holds their marks and their note."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    attendance = models.OneToOneField(Attendance, models.PROTECT, related_name="visit")
    client = models.ForeignKey(Client, models.PROTECT, related_name="visits")

    objects = VisitQuerySet.as_manager()

    class Meta:
        ordering = ["attendance__meeting__starts_at", "client"]

    def __str__(self) -> str:
        return f"Visit {self.pk}"

    @property
    def meeting(self) -> Meeting:
        return self.attendance.meeting

    @property
    def starts_at(self) -> datetime:
        return self.attendance.began

    @property
    def minutes(self) -> int:
        return self.attendance.minutes

    @property
    def has_note(self) -> bool:
        """A signed one stands even if they turn out to have been absent."""
        counts = self.minutes and not self.meeting.voided_at
        return hasattr(self, "note") and bool(counts or self.note.signed_at)
