from django.db import models

from people.models.staff import Staff


class NameDecision(models.Model):
    """What a person said of a word that may be a name. It holds a keyed hash, and no words."""

    keeper = models.ForeignKey(Staff, models.CASCADE, related_name="name_decisions")  # of the text
    key = models.CharField(max_length=32)
    is_name = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("keeper", "key", name="decided_once")]

    def __str__(self) -> str:
        return self.key
