from zoneinfo import ZoneInfo

from django.db import models


class Organisation(models.Model):
    name = models.CharField(max_length=100)
    time_zone = models.CharField(max_length=64)
    help_contact = models.CharField(max_length=200, blank=True)
    original_edition = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)
