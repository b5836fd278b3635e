import uuid
from typing import Self

from django.db import models
from django.utils import timezone

from people.models import Staff, Student


class FollowUpQuerySet(models.QuerySet["FollowUp"]):
    def visible_to(self, actor: Staff) -> Self:
        return self.filter(owner=actor).select_related("student")


class FollowUp(models.Model):
    """A private reminder about a student. It is in no log and no report."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(Staff, models.PROTECT, related_name="follow_ups")
    student = models.ForeignKey(Student, models.PROTECT, related_name="follow_ups")
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)

    objects = FollowUpQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return f"Follow-up {self.pk}"
