"""A whole session to try alone. It has a group of its own, which no list or record shows."""

from datetime import timedelta

from celery import shared_task
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from people.groups import enrol
from people.models import Group, Role, Staff, Student
from sessions_app import fanout, seating, stages
from sessions_app.content.lesson import Lesson
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session

PLAYERS = ("Ana", "Ben", "Cy", "Dee")
PLAY_MINUTES, DEBRIEF_MINUTES = 3, 2
KEPT_FOR = timedelta(days=1)


@transaction.atomic
def rehearse(actor: Staff, lesson: Lesson, framework: str = "") -> Session:
    """An open session with a practice player in each seat. It replaces the last rehearsal."""
    actor.require(Role.TEACHER, Role.THERAPIST)
    _discard(Session.objects.filter(facilitator=actor))
    names = "\n".join(_("%(name)s (Practice %(name)s) Sample") % {"name": name} for name in PLAYERS)
    group = actor.groups.create(
        organisation_id=actor.organisation_id, name=_("Practice players"), practice=True
    )
    enrol(group, names)
    session = Session(group=group, facilitator=actor, starts_at=timezone.now(), framework=framework)
    session.play_minutes, session.debrief_minutes = PLAY_MINUTES, DEBRIEF_MINUTES
    session.use(lesson)
    session.save()
    session = stages.open_session(actor, session.pk)
    for person, role in zip(session.participants.all(), lesson.casting, strict=False):
        seating.seat(actor, TableRef(session.pk, 1), person.pk, [role])
    return session


@shared_task
@transaction.atomic
def discard_old_rehearsals() -> None:
    _discard(Session.objects.filter(starts_at__lt=timezone.now() - KEPT_FOR))


def _discard(sessions: QuerySet[Session]) -> None:
    for session in sessions.filter(group__practice=True):
        fanout.announce(session.pk)
        students = list(
            Student.objects.filter(groups=session.group_id).values_list("pk", flat=True)
        )
        session.concerns.all().delete()
        session.delete()
        Group.objects.filter(pk=session.group_id).delete()
        Student.objects.filter(pk__in=students).delete()
