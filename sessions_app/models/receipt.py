from django.db import models

from sessions_app.models.session import Session


class Receipt(models.Model):
    """A command that was carried out. It has no sender, time or words, so it can name nobody."""

    key = models.CharField(max_length=32, primary_key=True)  # a digest of its id
    session = models.ForeignKey(Session, models.CASCADE, related_name="receipts")
    command = models.CharField(max_length=32)  # a digest of all that it asked
    outcome = models.JSONField()

    def __str__(self) -> str:
        return f"Receipt {self.key}"
