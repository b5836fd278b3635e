import uuid
from datetime import date
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Group, Staff
from sessions_app.models import Session


class ExportQuerySet(models.QuerySet["Export"]):
    def visible_to(self, actor: Staff) -> Self:
        return self.filter(requested_by=actor)


class Export(models.Model):
    """A report file. The row is the work order, so a lost queue loses nothing."""

    class Kind(models.TextChoices):
        SESSION = "session", _("Session report")
        TAKE_HOME = "take_home", _("Take-home sheets")
        GROUP = "group", _("Group report")
        BUNDLE = "bundle", _("Session reports, zipped")
        MOVES = "moves", _("Every move")
        REVIEWED = "reviewed", _("Submitted reports, zipped")

    class Format(models.TextChoices):
        PDF = "pdf", "PDF"
        DOCX = "docx", "DOCX"
        XLSX = "xlsx", "XLSX"
        CSV = "csv", "CSV"
        JSON = "json", "JSON"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    requested_by = models.ForeignKey(Staff, models.PROTECT, related_name="exports")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SESSION)
    format = models.CharField(max_length=10, choices=Format)
    named = models.BooleanField(default=True)
    session = models.ForeignKey(
        Session, models.CASCADE, null=True, blank=True, related_name="exports"
    )
    group = models.ForeignKey(Group, models.CASCADE, null=True, blank=True, related_name="exports")
    first_day = models.DateField(null=True, blank=True)
    last_day = models.DateField(null=True, blank=True)

    revisions = models.JSONField(default=list, blank=True)  # their ids
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    percent = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    filename = models.CharField(max_length=200)
    file = models.FileField(upload_to="exports", blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now)

    objects = ExportQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.filename

    @property
    def days(self) -> tuple[date, date]:
        return self.first_day or date.min, self.last_day or date.max

    @property
    def pending(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)
