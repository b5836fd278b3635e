import uuid
from collections.abc import Iterable
from datetime import datetime, time
from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.fields import SpellingField
from people.models.organisation import Organisation
from people.models.staff import Role, Staff
from people.names import NAME_LIMIT as NAME_LIMIT

# Each way that a student is, or has been, in a group: from the student, and from the group.
_TIES = {
    "groups": "students",
    "past_memberships__group": "past_memberships__student",
    "participations__session__group": "sessions__participants__student",
    "attendance__meeting__group": "meetings__attendance__student",
}


def _tied(model: Any, paths: Iterable[str], others: Iterable[models.Model]) -> models.Q:
    rows = (model.objects.filter(**{f"{path}__in": others}).values("pk") for path in paths)
    return models.Q(*(models.Q(pk__in=each) for each in rows), _connector=models.Q.OR)


class StudentQuerySet(models.QuerySet["Student"]):
    def ever_in(self, groups: Iterable["Group"]) -> Self:
        return self.filter(_tied(Student, _TIES.keys(), groups))

    def names(self) -> list[tuple[str, ...]]:
        """Each one's `every_name`."""
        rows = self.order_by().values_list("name", "preferred_name", "earlier_names")
        return [(name, preferred, *earlier) for name, preferred, earlier in rows]


class Student(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(
        Organisation, models.PROTECT, related_name="students", db_index=False
    )
    name = models.CharField(max_length=NAME_LIMIT)
    preferred_name = models.CharField(max_length=NAME_LIMIT)
    earlier_names = models.JSONField(default=list, editable=False)  # which old text may still hold
    external_id = models.CharField(max_length=NAME_LIMIT, blank=True, db_index=True)
    spelling = SpellingField(default="", editable=False)
    section = models.CharField(max_length=NAME_LIMIT, blank=True)

    objects = StudentQuerySet.as_manager()

    class Meta:
        ordering = ["preferred_name", "name", "id"]
        indexes = [models.Index(fields=["organisation", "spelling"])]

    def __str__(self) -> str:
        return self.preferred_name

    def save(self, **how: Any) -> None:
        if not self._state.adding:
            had = (name for names in Student.objects.filter(pk=self.pk).names() for name in names)
            now = (self.name, self.preferred_name)
            self.earlier_names = [name for name in dict.fromkeys(had) if name not in now]
            if how.get("update_fields"):
                how["update_fields"] = {*how["update_fields"], "earlier_names", "spelling"}
        super().save(**how)

    @property
    def every_name(self) -> tuple[str, ...]:
        return (self.name, self.preferred_name, *self.earlier_names)


class GroupQuerySet(models.QuerySet["Group"]):
    def visible_to(self, actor: Staff) -> Self:
        return self.filter(facilitator=actor, practice=False)

    def ever_with(self, students: Iterable[Student]) -> Self:
        return self.filter(_tied(Group, _TIES.values(), students))

    def in_use(self) -> Self:
        return self.filter(archived_at=None)


class Group(models.Model):
    class Kind(models.TextChoices):
        CLASS = "class", _("Class")
        THERAPY = "therapy", _("Therapy group")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="groups")
    facilitator = models.ForeignKey(Staff, models.PROTECT, related_name="groups")
    name = models.CharField(max_length=NAME_LIMIT)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CLASS)
    students = models.ManyToManyField(Student, through="Membership", related_name="groups")
    avoid = models.TextField(blank=True)  # topics to leave out, one on each line
    practice = models.BooleanField(default=False)  # made for one rehearsal
    listed_at = models.DateTimeField(default=timezone.now)  # when a student was last added
    archived_at = models.DateTimeField(null=True, blank=True)

    objects = GroupQuerySet.as_manager()

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_therapy(self) -> bool:
        return self.kind == self.Kind.THERAPY

    @property
    def topics_to_avoid(self) -> list[str]:
        return self.avoid.splitlines()

    def members_at(self, moment: datetime) -> set[uuid.UUID]:
        """Someone is often added later on the day that they first came."""
        day = self.organisation.local(moment)
        joined = ~models.Q(joined_at__gt=datetime.combine(day, time.max, day.tzinfo))
        since_gone = self.past_memberships.filter(joined, left_at__gt=moment)
        rows = (self.memberships.filter(joined), since_gone)
        return {student for each in rows for student in each.values_list("student", flat=True)}

    def everyone(self) -> StudentQuerySet:
        """Its students, and those who have left."""
        return Student.objects.ever_in([self])


class Membership(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="memberships")
    student = models.ForeignKey(Student, models.CASCADE, related_name="memberships")
    # Empty for the group's first list, since the group may have met before it was typed in.
    joined_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        db_table = "people_group_students"
        unique_together = [("group", "student")]

    def __str__(self) -> str:
        return f"Membership {self.pk}"


class PastMembership(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="past_memberships")
    student = models.ForeignKey(Student, models.CASCADE, related_name="past_memberships")
    joined_at = models.DateTimeField(null=True, blank=True)
    left_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Past membership {self.pk}"


ROLE_FOR: dict[str, Role] = {Group.Kind.CLASS: Role.TEACHER, Group.Kind.THERAPY: Role.THERAPIST}


class KeepApart(models.Model):
    """Two students who should not share a table. Only the facilitator ever sees this."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="kept_apart")
    one = models.ForeignKey(Student, models.CASCADE, related_name="+")
    other = models.ForeignKey(Student, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("group", "one", "other", name="kept_apart_once")]

    def __str__(self) -> str:
        return f"Rule {self.pk}"
