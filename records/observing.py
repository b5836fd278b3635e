"""Marks against goals: tapped during play, or entered and corrected afterwards."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Action, Staff
from people.refusals import Invalid, Refused
from records import drafting, visits
from records.caseload import record
from records.goals import MOST_COUNT, get_goal
from records.measures import mark_named
from records.models import Goal, Measure, Note, Observation, Terms, Visit
from sessions_app import fanout
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session, Stage

MARKS_A_VISIT = 1_000


def goals_in(session: Session) -> QuerySet[Goal]:
    """The open goals of whoever is here. A class has none, even if it has a client in it."""
    goals = Goal.objects.visible_to(session.facilitator).filter(closed_at=None)
    here = session.participants.here().values("student")
    return goals.filter(client__student__in=here) if session.group.is_therapy else goals.none()


def last_mark(session: Session) -> Observation | None:
    return _marks_today(session).last()


@transaction.atomic
def observe(
    actor: Actor, session_id: UUID, goal_id: UUID, mark: str, request_id: str | None = None
) -> Observation:
    """It is linked to the last move, but leaves no trace in the log."""
    session = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF)
    goal = get_object_or_404(goals_in(session), pk=goal_id)
    visit = visits.visit_now(session, goal.client)
    if request_id and (done := visit.observations.filter(request_id=request_id).first()):
        return done
    if visit.observations.count() >= MARKS_A_VISIT:
        raise Refused(_("That is as many marks as one session can hold."), "full")
    record(session.facilitator, Action.CLIENT_CHANGE, goal.client)
    table = session.tables.get(members__student=goal.client.student)
    snapshot = store.read(TableRef.of(table))
    fanout.announce(session_id, answers=True)
    return visit.observations.create(
        terms=goal.terms,
        mark=mark_named(goal.measure, goal.terms, mark),
        table=table.number,
        line=snapshot.last_move if session.stage == Stage.PLAY else None,
        request_id=request_id,
    )


@transaction.atomic
def undo(actor: Actor, session_id: UUID, observation_id: UUID) -> None:
    session = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF)
    _marks_today(session).filter(pk=observation_id).delete()
    fanout.announce(session_id, answers=True)


def terms_for(visit: Visit, goal: Goal) -> Terms:
    """The terms that this visit's marks were made under, or else those in force then."""
    first = visit.observations.filter(terms__goal=goal).select_related("terms").first()
    return first.terms if first else goal.terms_at(visit.sitting.starts_at)


@transaction.atomic
def amend(
    actor: Staff,
    visit_id: UUID,
    *,
    minutes: int | None = None,
    tallies: Mapping[UUID, Mapping[str, int]] = {},
    corrections: Mapping[UUID, str | None] = {},
) -> Visit:
    """`tallies` replace each goal's marks from paper. `corrections` change tapped ones."""
    visit = visits.get_visit(actor, visit_id)
    record(actor, Action.CLIENT_CHANGE, visit.client)
    with _on_record(actor, visit):
        if minutes not in (None, visit.minutes):
            visit.minutes = visits.checked_minutes(minutes or 0)
            visit.ends_at = visit.starts_at + timedelta(minutes=visit.minutes)
            visit.save()
        for observation_id, mark in corrections.items():
            _correct(get_object_or_404(visit.observations, pk=observation_id), mark)
        for goal_id, counts in tallies.items():
            _tally(visit, get_goal(actor, goal_id), counts)
        if visit.minutes:
            visits.draft_for(visit)
        elif (minutes is not None or tallies) and visit.observations.exists():
            raise Invalid(
                _("%s has marks, so give their minutes, or remove the marks.") % visit.client,
                "minutes",
            )
    return visit


def _marks_today(session: Session) -> QuerySet[Observation]:
    return Observation.objects.filter(visit__sitting__session=session, visit__sitting__ended=False)


@contextmanager
def _on_record(actor: Staff, visit: Visit) -> Iterator[None]:
    """A signed note cannot change, so a change to its facts becomes an addendum."""
    note = Note.objects.filter(visit=visit).exclude(signed_at=None).first()
    before = drafting.facts(visit) if note else []
    yield
    after = drafting.facts(visit) if note else []
    if note and after != before:
        lines = [_("Was: %s") % line for line in before if line not in after]
        lines += [_("Now: %s") % line for line in after if line not in before]
        note.addenda.create(author=actor, text="\n".join([_("The record was corrected."), *lines]))


def _correct(observation: Observation, mark: str | None) -> None:
    if mark is None:
        observation.delete()
    else:
        observation.mark = mark_named(observation.terms.goal.measure, observation.terms, mark)
        observation.save()


def _tally(visit: Visit, goal: Goal, counts: Mapping[str, int]) -> None:
    if goal.client_id != visit.client_id or not all(0 <= n <= MOST_COUNT for n in counts.values()):
        message = _("Give counts from 0 to %d, for this client’s own goals.") % MOST_COUNT
        raise Invalid(message, "tallies")
    terms = terms_for(visit, goal)
    wanted = Counter(
        {mark_named(goal.measure, terms, name): count for name, count in counts.items()}
    )
    if goal.measure == Measure.COUNT and counts.get("1") == 0 and not +wanted:
        wanted["0"] = 1  # a count of nought is a result, and perhaps the best one
    from_paper = visit.observations.filter(terms__goal=goal, table=None)
    if Counter(from_paper.values_list("mark", flat=True)) != +wanted:
        from_paper.delete()
        now = timezone.now()
        Observation.objects.bulk_create(
            Observation(visit=visit, terms=terms, mark=mark, at=now + timedelta(microseconds=order))
            for order, mark in enumerate(wanted.elements())
        )
