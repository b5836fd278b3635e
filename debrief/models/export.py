import uuid
from typing import Self

from django.db import models
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from people.models import Staff
from sessions_app.models import Session

CONTENT_TYPES = {"pdf": "application/pdf", "csv": "text/csv; charset=utf-8"}


class ExportQuerySet(models.QuerySet["Export"]):
    def visible_to(self, actor: Staff) -> Self:
        return self.filter(requested_by=actor, session__in=Session.objects.visible_to(actor))


class Export(models.Model):
    """A report file. The row is the work order, so a lost queue loses nothing."""

    class Format(models.TextChoices):
        PDF = "pdf", "PDF"
        CSV = "csv", "CSV"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="exports")
    requested_by = models.ForeignKey(Staff, models.PROTECT, related_name="exports")
    format = models.CharField(max_length=10, choices=Format)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    percent = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    file = models.FileField(upload_to="exports", blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now)

    objects = ExportQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.filename

    @property
    def filename(self) -> str:
        session = self.session
        day = session.starts_at.astimezone(session.group.organisation.zone).date()
        return f"{slugify(f'{day} {session.group} {session}', allow_unicode=True)}.{self.format}"

    def as_download(self) -> HttpResponse:
        # Read whole: a report is small, and under ASGI Django would buffer a stream anyway.
        with self.file.open("rb") as file:
            response = HttpResponse(file.read(), content_type=CONTENT_TYPES[self.format])
        response["Content-Disposition"] = content_disposition_header(True, self.filename) or ""
        return response

    @property
    def pending(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)
