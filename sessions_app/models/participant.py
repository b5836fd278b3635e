import math
from collections.abc import Iterator

from django.db import models
from django.utils import timezone

from people.models import Student
from sessions_app.models.session import Session, Stage
from sessions_app.models.table import Table


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def here(self) -> "ParticipantQuerySet":
        return self.filter(absent=False, left_at=None)


class Participant(models.Model):
    """A student on one session's list, whether or not they use a device.

    It says where they are now. The record of when they were there is their `Attendance`.
    """

    session = models.ForeignKey(Session, models.CASCADE, related_name="participants")
    student = models.ForeignKey(Student, models.PROTECT, related_name="participations")
    table = models.ForeignKey(Table, models.SET_NULL, null=True, blank=True, related_name="members")
    name = models.CharField(max_length=110)
    absent = models.BooleanField(default=False)
    arrived_at = models.DateTimeField(null=True, blank=True)  # only if play had started
    left_at = models.DateTimeField(null=True, blank=True)
    stints = models.JSONField(default=list, blank=True)  # tables and parts they were moved from
    kept_place = models.JSONField(null=True, blank=True)  # see sessions_app.attendance.Place
    stepped_out = models.BooleanField(default=False)  # for the console; no report has it
    # A therapy client's personal join code.
    code = models.CharField(max_length=8, null=True, blank=True, unique=True)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint("session", "student", name="listed_once")]

    def __str__(self) -> str:
        return self.name

    def spells(self) -> Iterator[tuple[int, list[str], float, float]]:
        """Each table that they sat at, their parts there, and from when until when."""
        arrived, until = self.arrived_at.timestamp() if self.arrived_at else 0, 0
        for stint in self.stints:
            start, until = stint.get("from", until or arrived), stint["until"]
            yield stint["table"], stint["roles"], start, until
        if self.table:
            end = self.left_at.timestamp() if self.left_at else math.inf
            roles = [seat.role for seat in self.seats.all()]
            yield self.table.number, roles, max(arrived, until), end

    def end_spell(self) -> None:
        """Before their table or parts change in play, so that each line stays with its speaker."""
        if self.table and self.session.stage != Stage.OPEN:
            *_earlier, (table, roles, start, end) = self.spells()
            until = min(end, timezone.now().timestamp())
            self.stints.append({"table": table, "roles": roles, "from": start, "until": until})
            self.save(update_fields=["stints"])

    @property
    def is_here(self) -> bool:
        return not (self.absent or self.left_at)


class DeviceQuerySet(models.QuerySet["Device"]):
    def set_aside(self) -> None:
        self.filter(status=Device.Status.WAITING).update(status=Device.Status.REMOVED)
        self.filter(status=Device.Status.ACTIVE).update(status=Device.Status.AWAY)

    def bring_back(self) -> None:
        """Unless another has asked for the name meanwhile, which the facilitator must settle."""
        away = self.filter(status=Device.Status.AWAY)
        away.filter(participant__devices__status=Device.Status.WAITING).update(
            status=Device.Status.REMOVED
        )
        away.update(status=Device.Status.ACTIVE)


class Device(models.Model):
    """A browser or API client that has claimed a participant's name."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        ACTIVE = "active"
        AWAY = "away"  # its student is marked absent or gone, and it waits for them to be back
        REMOVED = "removed"
        LAPSED = "lapsed"  # from an earlier day, so it no longer holds the name

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="devices")
    key_digest = models.CharField(max_length=64, unique=True)
    status = models.CharField(max_length=10, choices=Status)

    objects = DeviceQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Device {self.pk}"


class Pairing(models.Model):
    """A second device for running one session. It has a code until that is used, and then a key."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="pairings")
    code = models.CharField(max_length=12, null=True, blank=True, unique=True)
    key_digest = models.CharField(max_length=64, null=True, blank=True, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Pairing {self.pk}"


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
