import uuid

from django.db import models

from people.models import Group, Staff
from records.models.client import Client
from sessions_app.models import Session


class Sitting(models.Model):
    """One meeting of a therapy group. It has no session if it was played on paper."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    group = models.ForeignKey(Group, models.PROTECT, related_name="sittings")
    session = models.ForeignKey(
        Session, models.PROTECT, null=True, blank=True, related_name="sittings"
    )
    # Who ran it, if the group has since been transferred to someone else.
    held_by = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")
    number = models.PositiveSmallIntegerField(default=0)
    title = models.CharField(max_length=200)
    starts_at = models.DateTimeField()
    ended = models.BooleanField(default=False)
    shared = models.TextField(blank=True)  # the paragraph that goes in every client's note

    class Meta:
        ordering = ["starts_at", "id"]
        constraints = [models.UniqueConstraint("session", "number", name="one_sitting")]

    def __str__(self) -> str:
        return self.title


class Visit(models.Model):
    """One client's attendance at a sitting. No minutes means that they were absent."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="visits")
    client = models.ForeignKey(Client, models.PROTECT, related_name="visits")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    minutes = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["sitting__starts_at", "client"]
        constraints = [models.UniqueConstraint("sitting", "client", name="one_visit")]

    def __str__(self) -> str:
        return f"Visit {self.pk}"

    @property
    def has_note(self) -> bool:
        """A signed one stands even if they turn out to have been absent."""
        return bool(self.minutes or (hasattr(self, "note") and self.note.signed_at))
