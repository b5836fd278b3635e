from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models.staff import Staff
from people.services import problems


class Mail(models.Model):
    """One mail to one person. It is written as it is sent, so no row holds a link or a name."""

    class Kind(models.TextChoices):
        CONCERN = "concern", _("Word of a concern")
        TEST = "test", _("Test mail")
        INVITATION = "invitation", _("Invitation")
        RESET = "reset", _("Password link")
        FORGOTTEN = "forgotten", _("Link for a forgotten password")
        NEW_ADDRESS = "new_address", _("Link to confirm an address")
        OLD_ADDRESS = "old_address", _("Word of a changed address")
        REMINDER = "reminder", _("Reminder")

    class Status(models.TextChoices):
        WAITING = "waiting", _("Not sent yet")
        SENDING = "sending", _("Being sent")
        SENT = "sent", _("Sent")  # the mail server took it, which is all that Aside can know
        FAILED = "failed", _("Failed")
        DROPPED = "dropped", _("No longer needed")

    UNSENT = (Status.WAITING, Status.SENDING)
    USEFUL_FOR = {
        Kind.CONCERN: timedelta(days=30),  # a laptop may be shut for a whole holiday
        Kind.TEST: timedelta(minutes=10),
        Kind.INVITATION: timedelta(days=3),
        Kind.RESET: timedelta(days=1),
        Kind.FORGOTTEN: timedelta(hours=1),
        Kind.NEW_ADDRESS: timedelta(days=1),
        Kind.OLD_ADDRESS: timedelta(days=3),
        Kind.REMINDER: timedelta(days=1),
    }

    staff = models.ForeignKey(Staff, models.CASCADE, related_name="mails")
    kind = models.CharField(max_length=20, choices=Kind)
    address = models.EmailField()
    about = models.CharField(max_length=254, blank=True)  # to tell whether it still applies
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    problem = models.CharField(max_length=20, blank=True)
    code = models.CharField(max_length=40, blank=True)  # the server's number, never its words
    tries = models.PositiveIntegerField(default=0)
    asked_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True, blank=True)
    next_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["status", "next_at"])]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def is_held_up(self) -> bool:
        return self.problem in problems.OF_THE_SERVER

    @property
    def advice(self) -> str:
        return str(problems.MAIL.get(self.problem, ""))


class ProviderState(models.Model):
    """How signing in with Google or Microsoft last went. It says nothing of who tried."""

    provider = models.CharField(max_length=20, unique=True)
    worked_at = models.DateTimeField(null=True, blank=True)
    failed_at = models.DateTimeField(null=True, blank=True)
    problem = models.CharField(max_length=20, blank=True)
    code = models.CharField(max_length=40, blank=True)
    silences = models.PositiveIntegerField(default=0)  # times in a row that it has not answered

    def __str__(self) -> str:
        return self.provider

    @property
    def advice(self) -> str:
        return str(problems.SIGN_IN.get(self.problem, ""))
