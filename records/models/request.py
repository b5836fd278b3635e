import uuid
from collections.abc import Collection
from datetime import timedelta
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from people.models import Organisation, Staff, Student
from people.models.group import StudentQuerySet

EMERGENCY_LASTS = timedelta(hours=1)


class RequestQuerySet(models.QuerySet["RecordsRequest"]):
    def about(self, students: Collection[Student]) -> Self:
        """Those that were never settled too, unless they turned out to be about someone else."""
        others = Match.objects.filter(included=True).exclude(student__in=students)
        unsettled = Q(included=None) & ~Q(request__in=others.values("request"))
        theirs = Match.objects.filter(Q(included=True) | unsettled, student__in=students)
        return self.filter(pk__in=list(theirs.values_list("request", flat=True)))


class RecordsRequest(models.Model):
    """An admin's stated ground for reaching one child's records, whoever keeps them."""

    class Kind(models.TextChoices):
        COPY = "copy", _("Records request")
        ERASURE = "erasure", _("Erasure")
        EMERGENCY = "emergency", _("Emergency access")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="requests")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=100, blank=True)  # empty once they are erased
    requester = models.CharField(max_length=200, blank=True)
    reason = models.TextField(blank=True)
    due_on = models.DateField(null=True, blank=True)
    opened_by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    opened_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)
    holding = models.BooleanField(default=False)
    redactions = models.JSONField(default=list, blank=True)
    left_out = models.JSONField(default=list, blank=True)  # the keys of parts of the packet
    previewed = models.CharField(max_length=100, blank=True)  # who, and a digest of what they saw
    # The therapists who had names to decide when its packet was last built, which takes a while.
    waits_for = models.JSONField(default=list, blank=True)

    objects = RequestQuerySet.as_manager()

    class Meta:
        ordering = ["-opened_at", "id"]

    def __str__(self) -> str:
        return self.name or gettext("An erased student")

    @property
    def is_open(self) -> bool:
        lapsed = timezone.now() - self.opened_at > EMERGENCY_LASTS
        return not (self.closed_at or (self.kind == self.Kind.EMERGENCY and lapsed))

    @property
    def students(self) -> StudentQuerySet:
        return Student.objects.filter(matches__request=self, matches__included=True)


class MatchQuerySet(models.QuerySet["Match"]):
    def holds(self) -> Self:
        """One that nobody has ruled out yet is held too."""
        return self.filter(request__holding=True).exclude(included=False)


def protect_if_held(collector: Any, field: Any, matches: Any, using: str) -> None:
    held = Match.objects.holds().filter(pk__in=matches.values("pk")).exists()
    (models.PROTECT if held else models.CASCADE)(collector, field, matches, using)


class Match(models.Model):
    """A row that may be the child. Each member of staff has their own row for a student."""

    request = models.ForeignKey(RecordsRequest, models.CASCADE, related_name="matches")
    student = models.ForeignKey(Student, protect_if_held, related_name="matches")
    included = models.BooleanField(null=True)  # None until a person decides

    objects = MatchQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "matches"
        constraints = [models.UniqueConstraint("request", "student", name="matched_once")]

    def __str__(self) -> str:
        return f"Match {self.pk}"


class Disclosure(models.Model):
    request = models.OneToOneField(RecordsRequest, models.CASCADE, related_name="disclosure")
    released_by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    released_at = models.DateTimeField(default=timezone.now)
    recipient = models.CharField(max_length=200, blank=True)
    digest = models.CharField(max_length=64)
    content = models.BinaryField()  # the packed Document, until it has had time to be sent

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Disclosure {self.pk}"
