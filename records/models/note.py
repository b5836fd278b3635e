import uuid
from typing import Self

from django.db import models
from django.utils import timezone

from people.models import Staff
from records.models.visit import Visit
from sessions_app.models import Meeting


class NoteQuerySet(models.QuerySet["Note"]):
    def visible_to(self, actor: Staff) -> Self:
        mine = self.filter(visit__client__therapist=actor)
        return mine.select_related("visit__client__student", "visit__attendance__meeting__group")

    def unsigned(self) -> Self:
        return self.filter(
            signed_at=None,
            visit__attendance__seconds__isnull=False,
            visit__attendance__meeting__voided_at=None,
        )

    def of(self, meeting: Meeting) -> Self:
        return self.filter(visit__attendance__meeting=meeting)


class Note(models.Model):
    """What is typed has the same parts in every format, so changing the format loses nothing."""

    class Format(models.TextChoices):
        DAP = "dap", "DAP"
        SOAP = "soap", "SOAP"
        BIRP = "birp", "BIRP"
        GIRP = "girp", "GIRP"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    visit = models.OneToOneField(Visit, models.CASCADE, related_name="note")
    format = models.CharField(max_length=4, choices=Format, default=Format.DAP)
    observed = models.TextField(blank=True)
    assessment = models.TextField(blank=True)
    plan = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=0)

    signed_at = models.DateTimeField(null=True, blank=True)
    signed_by = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")
    signed = models.JSONField(null=True, blank=True)  # every word, as it stood
    signature = models.JSONField(null=True, blank=True)  # see records.signed.Signature
    quotes = models.JSONField(default=dict, blank=True)  # the line of `signed` for each answer
    # What it last had on record, while something is changing that.
    facts_before = models.JSONField(null=True, blank=True)

    objects = NoteQuerySet.as_manager()

    class Meta:
        ordering = ["visit"]
        indexes = [
            models.Index(fields=["visit"], condition=models.Q(signed_at=None), name="unsigned")
        ]

    def __str__(self) -> str:
        return f"Note {self.pk}"


class Addendum(models.Model):
    note = models.ForeignKey(Note, models.CASCADE, related_name="addenda")
    author = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    byline = models.TextField()  # who wrote it and when, as that read then
    text = models.TextField()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "addenda"

    def __str__(self) -> str:
        return f"Addendum {self.pk}"
