import uuid
from datetime import datetime
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Staff
from records.models.client import Client
from records.models.visit import Visit

Criterion = tuple[int, int | None, bool, int]


class Measure(models.TextChoices):
    TRIALS = "trials", _("Trials, with a prompt level")
    COUNT = "count", _("A count")
    RATING = "rating", _("A rating from 1 to 5")
    SCALING = "scaling", _("Goal attainment scaling, −2 to +2")


class GoalQuerySet(models.QuerySet["Goal"]):
    def visible_to(self, actor: Staff) -> Self:
        mine = self.filter(client__therapist=actor)
        return mine.select_related("client__student").prefetch_related("versions")


class Goal(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    client = models.ForeignKey(Client, models.PROTECT, related_name="goals")
    number = models.PositiveSmallIntegerField()  # all that a screen that students can see shows
    measure = models.CharField(max_length=10, choices=Measure)
    lettered = models.JSONField(default=list, blank=True)  # marks, in the order of their letters
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)

    objects = GoalQuerySet.as_manager()

    class Meta:
        ordering = ["client", "number"]
        constraints = [models.UniqueConstraint("client", "number", name="goal_number")]

    def __str__(self) -> str:
        return self.terms.label

    @property
    def terms(self) -> "Terms":
        return [*self.versions.all()][-1]

    def terms_at(self, moment: datetime) -> "Terms":
        first, *later = self.versions.all()
        return [first, *(terms for terms in later if terms.created_at <= moment)][-1]


class Terms(models.Model):
    """A goal as it was worded from some day on. An edit adds a row, so old data stands."""

    goal = models.ForeignKey(Goal, models.CASCADE, related_name="versions")
    created_at = models.DateTimeField(default=timezone.now)
    label = models.CharField(max_length=30)
    wording = models.TextField()
    baseline = models.FloatField(null=True, blank=True)  # a percentage, for trials
    target = models.SmallIntegerField()
    out_of = models.PositiveSmallIntegerField(null=True, blank=True)  # trials only
    at_most = models.BooleanField(default=False)  # a count or rating where lower is the aim
    running = models.PositiveSmallIntegerField()  # how many sessions in a row
    prompt_levels = models.JSONField(default=list)
    anchors = models.JSONField(default=list)  # the lowest first
    report_dates = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "terms"

    def __str__(self) -> str:
        return self.label

    @property
    def criterion(self) -> Criterion:
        return self.target, self.out_of, self.at_most, self.running


class Observation(models.Model):
    """Only ever entered by a person. Nothing is inferred from the game."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    visit = models.ForeignKey(Visit, models.CASCADE, related_name="observations")
    terms = models.ForeignKey(Terms, models.PROTECT, related_name="observations")
    mark = models.CharField(max_length=60)  # see records.measures
    at = models.DateTimeField(default=timezone.now)
    # The moment in the log. Both are empty for a mark from a printed tally.
    table = models.PositiveSmallIntegerField(null=True, blank=True)
    line = models.PositiveIntegerField(null=True, blank=True)
    pairing = models.PositiveIntegerField(null=True, blank=True)  # the phone that it was tapped on
    request_id = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001

    class Meta:
        ordering = ["at", "id"]
        constraints = [models.UniqueConstraint("visit", "request_id", name="observation_request")]

    def __str__(self) -> str:
        return self.mark
