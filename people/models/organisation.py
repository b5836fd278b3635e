from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone


class Organisation(models.Model):
    name = models.CharField(max_length=100)
    time_zone = models.CharField(max_length=64)
    help_contact = models.CharField(max_length=200, blank=True)
    original_edition = models.BooleanField(default=False)
    needs_second_factor = models.BooleanField(default=False)
    reviews_everything = models.BooleanField(default=False)
    # The school's own additions to screening, one on each line.
    safety_phrases = models.TextField(blank=True)
    unkind_phrases = models.TextField(blank=True)
    escalate_minutes = models.PositiveSmallIntegerField(default=30)  # for an unread concern

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def local(self, moment: datetime) -> datetime:
        """As its own clocks show it. Only a staff page can rely on Django's current time zone."""
        return moment.astimezone(self.zone)

    def day_of(self, moment: datetime) -> date:
        return self.local(moment).date()

    def today(self) -> date:
        return self.day_of(timezone.now())


class Holiday(models.Model):
    """Days that a weekly series skips."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="holidays")
    name = models.CharField(max_length=100)
    first_day = models.DateField()
    last_day = models.DateField()

    class Meta:
        ordering = ["first_day", "id"]

    def __str__(self) -> str:
        return self.name

    def covers(self, day: date) -> bool:
        return self.first_day <= day <= self.last_day
