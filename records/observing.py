"""Marks against goals, tapped during a session."""

from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.models import Action
from people.refusals import Invalid, Refused
from records import measures, signed, visits
from records.caseload import record
from records.models import Goal, Note, Observation, Terms, Visit
from records.tallies import terms_for
from sessions_app import fanout
from sessions_app.access import run_session
from sessions_app.actors import Actor, Paired
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.meetings import running
from sessions_app.models import UNDER_WAY, Session, Stage

MARKS_A_VISIT = 1_000


def goals_in(session: Session) -> QuerySet[Goal]:
    """The open goals of whoever is here."""
    here = session.participants.here().values("student")
    return _goals(session).filter(closed_at=None, client__student__in=here)


def last_mark(actor: Actor, session: Session) -> Observation | None:
    """From this device, since another's may be a second observer's."""
    mine = _marks_today(session).filter(pairing=_pairing(actor))
    return mine.select_related("terms__goal__client").last()


@transaction.atomic
def observe(
    actor: Actor,
    session_id: UUID,
    goal_id: UUID,
    mark: str,
    request_id: str | None = None,
    meeting_id: UUID | None = None,
) -> Observation:
    """It is linked to the last move, but leaves no trace in the log.

    One that was tapped offline may come at any time, so it can say which meeting it is from.
    """
    session = run_session(actor, session_id, *UNDER_WAY, Stage.ENDED)
    goal = get_object_or_404(_goals(session), pk=goal_id)
    meeting = running.latest(session)
    meeting = get_object_or_404(session.meetings, pk=meeting_id or meeting.pk)
    visit = visits.visit_at(meeting, goal.client)
    if request_id and (done := visit.observations.filter(request_id=request_id).first()):
        return done
    if visit.observations.count() >= MARKS_A_VISIT:
        raise Refused(_("That is as many marks as one session can hold."), "full")
    record(session.facilitator, Action.CLIENT_CHANGE, goal.client)
    terms, mark = _as_tapped(visit, goal, mark)
    tables = session.tables.all()
    table = tables.filter(members__student=goal.client.student).first() or tables[0]
    in_play = session.stage == Stage.PLAY
    fanout.announce(session_id, answers=True)
    with signed.correcting(session.facilitator, Note.objects.filter(visit=visit)):
        return visit.observations.create(
            terms=terms,
            mark=mark,
            table=table.number,
            line=store.read(TableRef.of(table)).last_move if in_play else None,
            pairing=_pairing(actor),
            request_id=request_id,
        )


@transaction.atomic
def undo(actor: Actor, session_id: UUID, observation_id: UUID) -> None:
    session = run_session(actor, session_id, *UNDER_WAY, Stage.ENDED)
    marks = Observation.objects.filter(
        pk=observation_id, visit__attendance__meeting__session=session
    )
    for mark in marks:
        record(session.facilitator, Action.CLIENT_CHANGE, mark.visit.client)
        with signed.correcting(session.facilitator, Note.objects.filter(visit=mark.visit)):
            mark.delete()
    fanout.announce(session_id, answers=True)


def _goals(session: Session) -> QuerySet[Goal]:
    """A class has none, even if it has a client in it."""
    goals = Goal.objects.visible_to(session.facilitator)
    listed = goals.filter(client__student__in=session.participants.values("student"))
    return listed if session.group.is_therapy else goals.none()


def _as_tapped(visit: Visit, goal: Goal, name: str) -> tuple[Terms, str]:
    """The goal may have been edited since the pad was drawn."""
    terms = goal.terms if visit.meeting.is_running else terms_for(visit, goal)
    for version in (terms, *goal.versions.all()):
        with suppress(Invalid):
            return version, measures.mark_named(goal, version, name)
    return terms, measures.mark_named(goal, terms, name)


def _marks_today(session: Session) -> QuerySet[Observation]:
    return Observation.objects.filter(visit__attendance__meeting=running.latest(session))


def _pairing(actor: Actor) -> int | None:
    return actor.pairing_id if isinstance(actor, Paired) else None
