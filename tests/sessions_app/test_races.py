"""Two changes at once, in the order that could go wrong. SQLite has one lock; PostgreSQL, many."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from people.refusals import Refused
from sessions_app import joining, playing
from sessions_app.access import lock_session
from sessions_app.log import store
from sessions_app.log.controls import SeatsChanged
from sessions_app.models import Device, Stage
from tests.cast import Class


def someone_is_waiting():
    if connection.vendor == "sqlite":
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)")
        return cursor.fetchone()[0]


@contextmanager
def transaction_with_a_rival():
    """Gives a way to start something on another connection, and let it run until it must wait."""

    def on_its_own_connection(job, *arguments):
        try:
            return job(*arguments)
        finally:
            connection.close()

    def start(job, *arguments):
        rival = pool.submit(on_its_own_connection, job, *arguments)
        while not (rival.done() or someone_is_waiting()):
            time.sleep(0.01)
        return rival

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        yield start


def test_a_claim_that_waited_while_joining_was_closed_is_refused(lobby):
    code, ana = lobby.session.code, lobby.participant("Ana").pk
    with transaction_with_a_rival() as start:
        joining.set_joining(lobby.teacher, lobby.id, False)
        claim = start(joining.claim, code, ana, "127.0.0.1")
    with pytest.raises(Refused, match="Joining is closed"):
        claim.result()
    assert not Device.objects.exists()


def test_a_shared_write_does_not_deadlock_with_a_change_to_every_table(teacher):
    room = Class(teacher, size=10).open().start()
    first, second = (table.ref for table in room.tables())
    scene = {"by": "gm", "move": "scene"}
    moves = {ref: (teacher, ref, scene, "a request") for ref in (second, first)}
    with transaction_with_a_rival() as start:
        store.append_control(first, teacher, SeatsChanged())
        together = start(playing.make_together, moves)
        store.append_control(second, teacher, SeatsChanged())
    assert together.result() in ([], [second, first])


def test_the_bell_does_not_deadlock_with_a_change_to_the_session(wait, lesson):
    wait(31 * 60)
    with transaction_with_a_rival() as start:
        lock_session(lesson.id)
        bell = start(playing.settle_overdue, lesson.ref)
        store.append_control(lesson.ref, lesson.teacher, SeatsChanged())
    assert bell.result().stage == lesson.session.stage == Stage.DEBRIEF
