from django.db import models

from people.models import Student
from sessions_app.models.session import Session
from sessions_app.models.table import Table


class Participant(models.Model):
    """A student on one session's list, whether or not they use a device."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="participants")
    student = models.ForeignKey(Student, models.PROTECT, related_name="participations")
    name = models.CharField(max_length=110)
    absent = models.BooleanField(default=False)
    # A therapy client's personal join code.
    code = models.CharField(max_length=8, null=True, blank=True, unique=True)

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint("session", "student", name="listed_once")]

    def __str__(self) -> str:
        return self.name


class Device(models.Model):
    """A browser or API client that has claimed a participant's name."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        ACTIVE = "active"
        REMOVED = "removed"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="devices")
    key_digest = models.CharField(max_length=64, unique=True)
    status = models.CharField(max_length=10, choices=Status)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Device {self.pk}"


class Seat(models.Model):
    """A participant's hold on a role. Several may share one, and the game never sees who."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="seats")
    role = models.CharField(max_length=40)
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="seats")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("participant", "role", name="role_held_once")]

    def __str__(self) -> str:
        return self.role
