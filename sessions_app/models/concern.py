import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Organisation, Role, Staff, Student
from sessions_app.actors import Paired
from sessions_app.models.session import LATE_ANSWERS, Session

# It waits for its facilitator, and for a lead once it is passed on, until each does something.
WAITS_FOR_OWNER = Q(handled=False, closed_at=None)
WAITS_FOR_LEAD = Q(passed_at__isnull=False, lead_handled=False, closed_at=None)


class ConcernQuerySet(models.QuerySet["Concern"]):
    def visible_to(self, actor: Staff | Paired) -> Self:
        if isinstance(actor, Paired):
            own = self.filter(session__pairings=actor.pairing_id)
            return own.exclude(session__ended_at__lt=timezone.now() - LATE_ANSWERS)
        return self._for(actor, Q(), Q(passed_at__isnull=False))

    def waiting_for(self, actor: Staff) -> Self:
        return self._for(actor, WAITS_FOR_OWNER, WAITS_FOR_LEAD & ~Q(owner=actor))

    def _for(self, actor: Staff, as_owner: Q, as_lead: Q) -> Self:
        wanted = Q(owner=actor) & as_owner
        if actor.holds(Role.LEAD):
            wanted |= Q(organisation=actor.organisation_id) & as_lead
        return self.filter(wanted)


class Concern(models.Model):
    """Words that may be real, or a request to talk. It keeps its own copy, so it outlasts both a
    deleted answer and its session."""

    class Kind(models.TextChoices):
        SAFETY = "safety", _("Someone may be unsafe")
        UNKIND = "unkind", _("Unkind words")
        ASKED = "asked", _("Asked to talk")

    class Naming(models.TextChoices):
        NAMED = "named"
        UNNAMED = "unnamed"  # until someone states a reason
        NEVER = "never"  # its writer was promised that

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="concerns")
    owner = models.ForeignKey(Staff, models.PROTECT, related_name="concerns")
    session = models.ForeignKey(
        Session, models.SET_NULL, null=True, blank=True, related_name="concerns"
    )
    key = models.CharField(max_length=60)  # where it came from, so that a repeat adds to it
    kind = models.CharField(max_length=10, choices=Kind)
    topic = models.CharField(max_length=20, blank=True)
    versions = models.JSONField(default=list, blank=True)  # the words, each time that they changed
    quoted = models.TextField(blank=True)  # someone else's line, which worried the student
    revision = models.PositiveIntegerField(default=0)

    students = models.ManyToManyField(Student, related_name="concerns")  # it is from one of these
    one_erased = models.BooleanField(default=False)  # or from a student who has since been erased
    writers = models.ManyToManyField(Student, related_name="quoted_in")  # of the quoted line
    naming = models.CharField(max_length=10, choices=Naming, default=Naming.NAMED)
    table = models.PositiveSmallIntegerField(null=True, blank=True)
    line = models.PositiveIntegerField(null=True, blank=True)
    # Bare ids, since the debrief is a layer above.
    prompt = models.PositiveBigIntegerField(null=True, blank=True)
    answer = models.UUIDField(null=True, blank=True)

    raised_at = models.DateTimeField(default=timezone.now)
    unread_since = models.DateTimeField(null=True, blank=True, default=timezone.now)
    handled = models.BooleanField(default=False)
    cleared = models.TextField(blank=True)  # the very words that its facilitator let through
    passed_at = models.DateTimeField(null=True, blank=True)
    lead_told = models.BooleanField(default=False)
    lead_handled = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True, blank=True)

    objects = ConcernQuerySet.as_manager()

    class Meta:
        ordering = ["-raised_at", "id"]
        constraints = [models.UniqueConstraint("session", "key", name="one_concern")]
        indexes = [
            models.Index(fields=["organisation"], condition=Q(closed_at=None), name="open_concerns")
        ]

    def __str__(self) -> str:
        return f"Concern {self.pk}"

    @property
    def text(self) -> str:
        return "\n\n".join(self.versions) or self.quoted

    @property
    def authors(self) -> list[Student]:
        """The only way from a concern to its students, for anything that staff can see."""
        return list(self.students.all()) if self.naming == self.Naming.NAMED else []


class ConcernStep(models.Model):
    """One entry in a concern's history."""

    class Action(models.TextChoices):
        READ = "read", _("Read it")
        SHOW = "show", _("Decided that it’s fine")
        HIDE = "hide", _("Kept the words hidden")
        FOLLOW_UP = "follow_up", _("Made a follow-up")
        PASS = "pass", _("Passed it to the safeguarding lead")
        NAME = "name", _("Found who wrote it")
        NOTE = "note", _("Added a note")
        CLOSE = "close", _("Closed it")
        REOPEN = "reopen", _("Opened it again")
        FLAG = "flag", _("Raised it")
        ESCALATE = "escalate", _("Passed it to the safeguarding lead, as it was left waiting")
        RETURN = "return", _("Gave it back, as there is no longer a safeguarding lead")
        AGAIN = "again", _("Heard more from the student")
        REWORD = "reword", _("Showed the student’s new wording")

    concern = models.ForeignKey(Concern, models.CASCADE, related_name="steps")
    # Empty for Aside itself.
    staff = models.ForeignKey(Staff, models.PROTECT, null=True, blank=True, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    note = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.action
