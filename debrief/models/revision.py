import uuid
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from people.models import Organisation, Role, Staff
from sessions_app.models import Session


class RevisionQuerySet(models.QuerySet["Revision"]):
    def visible_to(self, actor: Staff) -> Self:
        if actor.holds(Role.REVIEWER):
            return self.filter(organisation=actor.organisation_id)
        return self.filter(session__facilitator=actor)


class Revision(models.Model):
    """A session's report, exactly as it stood when it went for review."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        APPROVED = "approved", _("Approved")
        RETURNED = "returned", _("Returned")
        REPLACED = "replaced", _("Replaced before review")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="revisions")
    # These two repeat the session's, so that the queue is read from one index.
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="+", db_index=False)
    held_at = models.DateTimeField()
    number = models.PositiveSmallIntegerField()
    latest = models.BooleanField(default=True)
    title = models.CharField(max_length=200)
    content = models.BinaryField()  # a packed Document; empty once an erasure has overridden it
    erased_at = models.DateTimeField(null=True, blank=True)
    submitted_at = models.DateTimeField(default=timezone.now)
    # Empty if Aside sent it: under the organisation's rule, or after a change.
    submitted_by = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    reviewer = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")
    reviewed_at = models.DateTimeField(null=True, blank=True)
    comment = models.TextField(blank=True)

    objects = RevisionQuerySet.as_manager()

    class Meta:
        ordering = ["-held_at", "-number"]
        constraints = [models.UniqueConstraint("session", "number", name="revision_number")]
        indexes = [
            # With `latest`, since reading it from a row means reading past the content.
            models.Index(fields=["organisation", "status", "held_at", "number", "latest"]),
            models.Index(fields=["organisation", "held_at", "number", "latest"]),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def group_name(self) -> str:
        group = self.session.group
        return gettext("Therapy group") if group.is_therapy else group.name
