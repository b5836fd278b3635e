import uuid
from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from people.models import Staff, Student


class ClientQuerySet(models.QuerySet["Client"]):
    def visible_to(self, actor: Staff) -> Self:
        return self.filter(therapist=actor).select_related("student")

    def filled_in(self) -> Self:
        return self.exclude(
            consent=Client.Consent.UNASKED, access_needs="", avoid="", discharged_at=None
        )


class Client(models.Model):
    """A student on one therapist's caseload. Nothing on the student's own row shows it."""

    class Consent(models.TextChoices):
        UNASKED = "unasked", _("Not recorded")
        WAITING = "waiting", _("Asked for")
        GIVEN = "given", _("Given")
        WITHDRAWN = "withdrawn", _("Refused or withdrawn")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    student = models.ForeignKey(Student, models.CASCADE, related_name="clients")
    therapist = models.ForeignKey(Staff, models.PROTECT, related_name="clients")
    consent = models.CharField(max_length=10, choices=Consent, default=Consent.UNASKED)
    access_needs = models.TextField(blank=True)
    avoid = models.TextField(blank=True)  # topics, one on each line
    discharged_at = models.DateTimeField(null=True, blank=True)

    objects = ClientQuerySet.as_manager()

    class Meta:
        ordering = ["student__preferred_name", "student__name", "id"]
        constraints = [models.UniqueConstraint("student", "therapist", name="one_client")]

    def __str__(self) -> str:
        return self.student.name
