"""Runs a whole session at the time that it was scheduled for, in a moment."""

import random
from collections.abc import Callable

import time_machine
from django.utils import timezone

from debrief.answering import save_answer
from debrief.leading import go_to_phase, reveal
from debrief.models import Prompt
from debrief.reading import read_debrief
from debrief.views import PromptView
from people.models import Staff
from sessions_app import joining, playing, practice, seating, stages, tabling
from sessions_app.actors import Player
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session

SECONDS_A_MOVE = (20, 45)
ANSWERING = 0.85


def hold(
    teacher: Staff, session: Session, absent: int, midway: Callable[[Session], None] | None = None
) -> Session:
    chance = random.Random(session.title)
    with time_machine.travel(session.starts_at.timestamp(), tick=False) as clock:
        session = stages.open_session(teacher, session.pk)
        away = chance.sample([person.pk for person in session.participants.all()], absent)
        tabling.regroup(teacher, session.pk, absent=away)
        players = _join(session)
        _answer(session, players, read_debrief(teacher, session.pk).lobby, chance)
        stages.start_play(teacher, session.pk)
        refs = store.tables_of(session)
        while any([_move(teacher, players, ref) for ref in refs]):  # noqa: C419 (every table moves)
            clock.shift(chance.randint(*SECONDS_A_MOVE))
        if midway:
            midway(session)
        reveal(teacher, session.pk)
        for phase in read_debrief(teacher, session.pk).phases:
            go_to_phase(teacher, session.pk, phase.position)
            _answer(session, players, phase.prompts, chance)
            clock.shift(phase.seconds)
        stages.end_session(teacher, session.pk)
    return session


def _join(session: Session) -> dict[int, Player]:
    players = {}
    for person in session.participants.here():
        _device, key = joining.claim(person.code or session.code or "", person.pk, "demo")
        player = joining.identify(key)
        assert player
        players[person.pk] = player
        if person.table and not person.seats.exists():
            role = session.lesson.casting[len(players) - 1]
            seating.seat(player, TableRef.of(person.table), person.pk, [role])
    return players


def _answer(
    session: Session, players: dict[int, Player], asked: list[PromptView], chance: random.Random
) -> None:
    for prompt in Prompt.objects.filter(pk__in=[each.id for each in asked]).exclude(samples=[]):
        for player in players.values():
            if chance.random() < ANSWERING:
                save_answer(player, session.pk, prompt.pk, chance.choice(prompt.samples).split("|"))


def _move(teacher: Staff, players: dict[int, Player], ref: TableRef) -> bool:
    table = playing.look(teacher, ref)
    move = practice.choose(table, [*table.seats, table.game.host], timezone.now())
    if move is None:
        return False
    seated = [
        players[holder.participant_id] for holder in table.holders if holder.role == move["by"]
    ]
    own = seated and move["move"] not in table.lesson.facilitator_moves
    playing.make_move(seated[0] if own else teacher, ref, move)
    return True
