"""Who sits at which table, and the parts that they are given there."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from games.registry import GAMES
from people.refusals import Invalid, Refused
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.balancing import Apart, balanced, conflicts
from sessions_app.log import controls, store
from sessions_app.log.drafting import Draft
from sessions_app.log.snapshot import TableRef
from sessions_app.models import LIVE, Device, Mode, Participant, Seat, Session, Stage, Table

USUAL_SIZE, SMALLEST, LARGEST_ALONE = 5, 3, 7


def usual_count(session: Session, people: int) -> int:
    alone = session.mode == Mode.SCREEN or people <= LARGEST_ALONE
    return 1 if alone else math.ceil(people / USUAL_SIZE)


def most_tables(people: int) -> int:
    return max(people // SMALLEST, 1)


def kept_apart(session: Session) -> Apart:
    """As pairs of participants."""
    listed = dict(session.participants.values_list("student", "pk"))
    pairs = session.group.kept_apart.values_list("one", "other")
    return {frozenset((listed[a], listed[b])) for a, b in pairs if a in listed and b in listed}


def seated_together(session: Session, people: Sequence[Any]) -> list[tuple[Any, Any]]:
    """The pairs who should be kept apart and are not."""
    apart, here = kept_apart(session), [person for person in people if person.is_here]
    return [
        (one, other)
        for one, other in itertools.combinations(here if apart else (), 2)
        if one.table_id == other.table_id and frozenset((one.pk, other.pk)) in apart
    ]


@transaction.atomic
def regroup(
    actor: Actor, session_id: UUID, *, absent: Collection[int] = (), tables: int | None = None
) -> None:
    """Takes attendance and makes the tables. A continued game keeps the tables that it has."""
    session = run_session(actor, session_id, Stage.OPEN)
    everyone = list(session.participants.all())
    away = [person.pk for person in everyone if person.pk in absent]
    here = [person for person in everyone if person.pk not in absent]
    if tables is not None and not 1 <= tables <= most_tables(len(here)):
        message = _("With %(people)d students here, choose from 1 to %(most)d tables.")
        raise Invalid(message % {"people": len(here), "most": most_tables(len(here))}, "tables")
    session.participants.update(absent=False, kept_place=None)
    session.participants.filter(pk__in=away).update(absent=True, table=None)
    Seat.objects.filter(participant__in=away).delete()
    Device.objects.filter(participant__in=away).set_aside()
    Device.objects.filter(participant__in=here).bring_back()
    if session.continues_id:
        for person in here:
            place(actor, session, person)
    else:
        _deal(actor, session, here, tables or usual_count(session, len(here)))
    store.append_to_all(session, actor, controls.SeatsChanged())


@transaction.atomic
def move_to_table(actor: Actor, session_id: UUID, participant_id: int, number: int) -> None:
    session = run_session(actor, session_id, *LIVE)
    person = get_object_or_404(session.participants, pk=participant_id)
    table = get_object_or_404(session.tables, number=number)
    if not person.is_here:
        raise Refused(_("Mark %s as here first.") % person, "not_here")
    if (left := person.table) != table:
        person.end_spell()
        person.seats.all().delete()
        _sit(session, person, table)
        hand_on_host(session, left)
        store.append_to_all(session, actor, controls.SeatsChanged())


def add_table(actor: Actor, session: Session, number: int, **resumed: object) -> Table:
    table = session.tables.create(number=number, **resumed)
    first_line = controls.TableOpened(controls.FORMAT, session.lesson.game, session.lesson.options)
    store.append(TableRef.of(table), actor, lambda *_: Draft([first_line]))
    return table


def place(actor: Actor, session: Session, person: Participant) -> None:
    """Someone with no table joins the smallest that breaks no rule. The caller logs the change."""
    if person.table_id:
        return
    seated = list(session.participants.here().values_list("table", "pk"))
    members = {table: [pk for at, pk in seated if at == table.pk] for table in session.tables.all()}
    in_use = [table for table in members if members[table]] or list(members)
    apart = kept_apart(session)
    best = min(in_use, key=lambda t: (conflicts(person.pk, members[t], apart), len(members[t])))
    _sit(session, person, best)


def give_part(session: Session, person: Participant, table: Table) -> None:
    """A part that nobody here is playing, if there is one, and otherwise the least shared.

    Once secrets are dealt they get none: only the facilitator may hand over a classmate's.
    """
    snapshot = store.read(TableRef.of(table))
    game, in_play = snapshot.game, snapshot.seats
    if game.secret and any(game.secret(snapshot.state, seat) for seat in in_play):
        return
    held = Counter(table.seats.filter(participant__left_at=None).values_list("role", flat=True))
    roles = list(dict.fromkeys([*in_play, *(r for r in held if r != game.host)]))
    if not in_play or game.late_seats:
        roles = list(dict.fromkeys([*roles, *session.lesson.casting]))[: game.max_seats]
    person.seats.create(table=table, role=min(roles, key=held.__getitem__))


def hand_on_host(session: Session, table: Table | None) -> Participant | None:
    """Where students host, a table whose host has gone, or has no device, gets another."""
    host = session.lesson.host.id
    if table is None or _tables_in_use(session) < 2:
        return None
    members = Participant.objects.here().filter(table=table)
    able = (
        members.filter(devices__status=Device.Status.ACTIVE)
        if session.mode == Mode.EACH
        else members
    )
    able = able if able.exists() else members
    if not able.filter(seats__role=host).exists() and (heir := able.first()):
        heir.end_spell()
        heir.seats.create(table=table, role=host)
        return heir
    return None


def _tables_in_use(session: Session) -> int:
    return session.tables.exclude(members=None).count()


def _sit(session: Session, person: Participant, table: Table) -> None:
    person.table = table
    person.save(update_fields=["table"])
    chooses = session.mode == Mode.EACH and _tables_in_use(session) == 1
    if session.stage == Stage.PLAY or (session.stage == Stage.OPEN and not chooses):
        give_part(session, person, table)


def _deal(actor: Actor, session: Session, here: Sequence[Participant], count: int) -> None:
    # Spare tables stay, empty, until play starts: a cached table's number must never be reused.
    tables = list(session.tables.all())
    tables += [add_table(actor, session, number + 1) for number in range(len(tables), count)]
    # A small group with a device each chooses its own parts, and keeps any that it has chosen.
    chooses = count == 1 and session.mode == Mode.EACH and len(here) <= LARGEST_ALONE
    if not chooses or len(tables) > 1:
        Seat.objects.filter(table__session=session).delete()
    groups = balanced([person.pk for person in here], count, kept_apart(session), random.Random())
    for table, members in zip(tables, groups, strict=False):
        session.participants.filter(pk__in=members).update(table=table)
        if not chooses:
            Seat.objects.bulk_create(
                Seat(table=table, participant_id=person, role=role)
                for person, role in _parts(session, members, student_host=count > 1)
            )


def _parts(session: Session, members: list[int], *, student_host: bool) -> list[tuple[int, str]]:
    """With more people than parts, each part is a team."""
    lesson = session.lesson
    roles = lesson.casting[: GAMES[lesson.game].max_seats]
    players = members[1:] if student_host and not lesson.host_plays else members
    parts = [(person, roles[index % len(roles)]) for index, person in enumerate(players)]
    return [*parts, (members[0], lesson.host.id)] if student_host else parts
