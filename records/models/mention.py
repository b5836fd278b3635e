from django.db import models
from django.utils import timezone

from people.models import Organisation, Staff
from records.models.request import RecordsRequest


class PossibleMention(models.Model):
    """A word that may be an erased student's name, until someone who may read it has decided."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="possible_mentions")
    request = models.ForeignKey(
        RecordsRequest, models.SET_NULL, null=True, blank=True, related_name="possible_mentions"
    )
    # Empty for any admin.
    reader = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")
    source = models.CharField(max_length=20)  # see records.oversight.places
    row = models.CharField(max_length=36)
    word = models.TextField()
    key = models.CharField(max_length=32)  # a hash of the word and its neighbours
    groups = models.TextField(blank=True)  # the ids of the student's, since their name is gone
    erased_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Possible mention {self.pk}"
