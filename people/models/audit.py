"""The audit trail. The database itself refuses to change or delete these rows."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models.organisation import Organisation
from people.models.staff import Staff


class Action(models.TextChoices):
    SIGN_IN = "sign_in", _("Signed in")
    SIGN_IN_FAILED = "sign_in.failed", _("Failed to sign in")
    TOKEN = "token.issue", _("Made an API token")
    TOKEN_REVOKE = "token.revoke", _("Revoked an API token")
    PASSWORD = "password.set", _("Set their password")
    RECOVERY = "password.link", _("Made a password link")
    RECOVERY_ASK = "password.ask", _("Asked for a password link to be emailed")
    MAIL = "staff.mail", _("Asked for a test mail, or for a mail to be tried again")
    FACTOR_ON = "second_factor.on", _("Set up a second factor")
    FACTOR_OFF = "second_factor.off", _("Removed a second factor")
    IDENTITY = "identity.change", _("Changed their single sign-on")
    INVITE = "staff.invite", _("Invited someone")
    UNINVITE = "staff.uninvite", _("Withdrew an invitation")
    ADDRESS_ASK = "address.ask", _("Asked for an address to be changed")
    ADDRESS_CANCEL = "address.cancel", _("Cancelled a change of address")
    ADDRESS = "address.change", _("Changed an address")
    ROLES = "staff.roles", _("Changed someone’s roles")
    DEACTIVATE = "staff.deactivate", _("Deactivated someone")
    REACTIVATE = "staff.reactivate", _("Reactivated someone")
    TRANSFER = "staff.transfer", _("Transferred someone’s groups")
    SETTINGS = "organisation.change", _("Changed the organisation’s settings")
    BACKUP = "data.backup", _("Made a backup")
    RESTORE = "data.restore", _("Restored a backup")
    BACKUP_ASK = "data.ask", _("Asked for a backup")
    BACKUP_DOWNLOAD = "data.download", _("Downloaded a backup")
    BACKUP_FOLDER = "data.folder", _("Chose a second folder for backups")
    BACKUP_FOLDER_OFF = "data.folder_off", _("Stopped copying backups to a second folder")
    KEEPER = "staff.keeper", _("Named the keeper of the backups")

    GROUP_READ = "group.read", _("Read a group’s list")
    GROUP_CHANGE = "group.change", _("Changed a group’s list")
    GROUP_ARCHIVE = "group.archive", _("Archived a group")
    GROUP_RESTORE = "group.restore", _("Restored an archived group")
    SESSION_RUN = "session.run", _("Ran a session")
    SESSION_READ = "session.read", _("Read a session")
    SESSION_CHANGE = "session.change", _("Changed a session’s record")
    SESSION_MOVE = "session.move", _("Moved or changed a scheduled session")
    SESSION_CANCEL = "session.cancel", _("Cancelled a session")
    LIBRARY_DELETE = "library.delete", _("Deleted a scenario or framework of their own")
    SESSION_ABANDON = "session.abandon", _("Closed a session that was left running")
    SESSION_EXPORT = "session.export", _("Exported a session")
    MEETING_LOG = "meeting.log", _("Logged a meeting held on paper")
    MEETING_CHANGE = "meeting.change", _("Corrected a meeting")
    MEETING_VOID = "meeting.void", _("Voided a meeting")
    MEETING_RESTORE = "meeting.restore", _("Restored a voided meeting")
    DOWNLOAD = "export.download", _("Downloaded an export")
    CLIENT_READ = "client.read", _("Read therapy records")
    CLIENT_CHANGE = "client.change", _("Changed therapy records")
    CLIENT_EXPORT = "client.export", _("Exported therapy records")
    DISCHARGE = "client.discharge", _("Discharged a client")
    READMIT = "client.readmit", _("Took a discharged client back on")
    GOAL_CORRECT = "goal.correct", _("Corrected a goal")
    GOAL_DELETE = "goal.delete", _("Deleted a goal")
    NOTE_READ = "note.read", _("Read a note")
    NOTE_CHANGE = "note.change", _("Wrote in a note")
    NOTE_SIGN = "note.sign", _("Signed a note")
    FOLLOW_UP_READ = "follow_up.read", _("Read follow-ups")
    FOLLOW_UP_CHANGE = "follow_up.change", _("Changed a follow-up")
    FOLLOW_UP_CLOSE = "follow_up.close", _("Closed a follow-up")
    FOLLOW_UP_REOPEN = "follow_up.reopen", _("Reopened a follow-up")
    CONCERN_RAISE = "concern.raise", _("Raised a concern")
    CONCERN_READ = "concern.read", _("Read a concern")
    CONCERN_CHANGE = "concern.change", _("Acted on a concern")
    CONCERN_PASS = "concern.pass", _("Passed a concern to the safeguarding lead")
    CONCERN_NAME = "concern.name", _("Found who wrote an unnamed answer")

    SUBMIT = "review.submit", _("Submitted a report")
    REVIEW_READ = "review.read", _("Read a submitted report")
    APPROVE = "review.approve", _("Approved a report")
    RETURN = "review.return", _("Returned a report")

    REQUEST_OPEN = "request.open", _("Opened a records request")
    EMERGENCY = "request.emergency", _("Took emergency access")
    REQUEST_CHANGE = "request.change", _("Changed a records request")
    PACKET_READ = "packet.read", _("Read records under a request")
    RELEASE = "packet.release", _("Released a packet")
    PACKET_EXPORT = "packet.export", _("Downloaded a released packet")
    ERASE = "student.erase", _("Erased a student")
    NAMES_DECIDE = "names.decide", _("Decided whether words are names")
    POLICY = "retention.change", _("Set the retention policy")
    EXPIRE = "retention.run", _("Deleted records past their retention")
    AUDIT_READ = "audit.read", _("Searched the audit trail")
    AUDIT_EXPORT = "audit.export", _("Exported the audit trail")


class AuditEntry(models.Model):
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="audit")
    # Empty for Aside itself, and for the command line.
    staff = models.ForeignKey(
        Staff, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    at = models.DateTimeField(default=timezone.now)
    action = models.CharField(max_length=20, choices=Action)
    subject = models.CharField(max_length=36, blank=True)  # the id of what it was done to
    sealed = models.BooleanField(default=False)  # its ids could show who is in therapy

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "audit entries"
        indexes = [models.Index(fields=["staff", "at"])]

    def __str__(self) -> str:
        return self.action


class AuditLink(models.Model):
    """A student whom an entry concerns. It is a bare id, so that it outlasts an erasure."""

    entry = models.ForeignKey(AuditEntry, models.PROTECT, related_name="links")
    student = models.UUIDField(db_index=True)

    def __str__(self) -> str:
        return str(self.student)
