from django.db import models

from people.fields import OrderedJSONField
from people.models import Staff
from sessions_app.models.session import Session


class Table(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, related_name="tables")
    number = models.PositiveSmallIntegerField()
    # A continued game starts from the earlier table's line `base`, and numbers its own from there.
    previous = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="next"
    )
    base = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("session", "number", name="table_number")]

    def __str__(self) -> str:
        return f"Table {self.number}"


class Entry(models.Model):
    """One line of a table's log: a game move, or a control row when `move` is blank."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    move = models.CharField(max_length=20, blank=True)
    seat = models.CharField(max_length=40, blank=True)
    events = OrderedJSONField()
    words = OrderedJSONField(default=dict, blank=True)
    caught = models.BooleanField(default=False)  # screening held its words back
    fields = OrderedJSONField(default=dict, blank=True)  # the rest of the move, as a script has it
    # Who entered it. Both are empty for the clock, and for a student's pause or pass.
    # Neither has an index, which would slow every move, and so neither has a constraint, which
    # would have a deletion search the whole log. An erased student leaves a number with no row.
    staff = models.ForeignKey(
        Staff,
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    participant = models.ForeignKey(
        "Participant",
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    request_id = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001

    class Meta:
        ordering = ["number"]
        verbose_name_plural = "entries"
        constraints = [
            # This is what orders competing moves and exposes a stale cache.
            models.UniqueConstraint(fields=["table", "number"], name="entry_number"),
            models.UniqueConstraint(fields=["table", "request_id"], name="entry_request"),
        ]

    def __str__(self) -> str:
        return f"Line {self.number}"
