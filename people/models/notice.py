from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models.group import Student
from people.models.staff import Staff


class Notice(models.Model):
    """Tells someone that an admin reached into their records. Nobody can dismiss it."""

    class Kind(models.TextChoices):
        REQUEST = "request", _("opened a records request that covers a client of yours")
        ERASURE = "erasure", _("opened a request to erase a client of yours")
        EMERGENCY = "emergency", _("took emergency access to a client of yours")
        ERASED = "erased", _("erased a client of yours")
        CONCERN = "concern", _("erased a student, and with them a concern that was still open")
        RECOVERY = "recovery", _("made a link that sets your password")
        RECOVERY_ASK = "recovery_ask", _("asked Aside to email you a link that sets your password")
        SECOND_FACTOR = "second_factor", _("removed your second factor")
        ADDRESS = "address", _("asked you to change your email address")
        GAVE = "gave", _("transferred your groups to someone else")
        GOT = "got", _("transferred someone else’s groups to you")
        BACKUP = "backup", _("downloaded a backup, which holds your records")
        BACKUP_FOLDER = "backup_folder", _("chose a second folder for backups of your records")

    staff = models.ForeignKey(Staff, models.CASCADE, related_name="notices")
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    student = models.ForeignKey(
        Student, models.SET_NULL, null=True, blank=True, related_name="notices"
    )
    reason = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.get_kind_display()
