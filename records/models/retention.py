from django.db import models
from django.utils.translation import gettext_lazy as _

from people.models import Organisation


class Retention(models.Model):
    """How long one kind of record is kept. An organisation with no rows has no policy yet."""

    class Kind(models.TextChoices):
        WORDS = "words", _("Students’ typed words and debrief answers")
        SESSIONS = "sessions", _("Sessions, with their logs and reports")
        THERAPY = "therapy", _("Therapy files")
        FOLLOW_UPS = "follow_ups", _("Closed follow-ups")
        CONCERNS = "concerns", _("Closed safeguarding concerns")
        GROUPS = "groups", _("Groups with no sessions left")
        REQUESTS = "requests", _("Closed requests and their disclosures")

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="retention")
    kind = models.CharField(max_length=10, choices=Kind)
    months = models.PositiveSmallIntegerField(null=True, blank=True)  # empty keeps them for good

    class Meta:
        constraints = [models.UniqueConstraint("organisation", "kind", name="one_period")]

    def __str__(self) -> str:
        return self.kind


class Scrub(models.Model):
    """Work that is due: deleted rows have yet to be cleared out of the database's own files."""

    asked_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Scrub {self.pk}"
