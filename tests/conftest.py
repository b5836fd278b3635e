import os
import shutil
from contextlib import contextmanager

import pytest
import time_machine
from django.core.cache import cache
from django.db import connection, transaction
from django.http import HttpResponse
from django.test import Client, RequestFactory
from django.utils import timezone
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from aside.providers import single_sign_on
from backups import files, removals, state
from benchmarks.services import PostgreSQL, find_program
from people.models import Role
from people.services import outbox
from people.tokens import issue_token
from sessions_app import network
from sessions_app.actors import SYSTEM
from tests.cast import Lesson, make_colleague, make_staff
from tests.provider import LocalProvider
from web import idle
from web.live import rooms

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.register_profile("long", max_examples=2_000, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def program():
    """Finds a program that only some tests need. CI must have it."""

    def find(*names):
        path = next(filter(None, map(find_program, names)), None)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def postgresql(program):
    program("initdb")
    with PostgreSQL(durable=False) as server:
        yield server


@pytest.fixture(scope="session")
def own_database(request):
    """Gives a real server the settings for an empty database, of the kind that is being tested."""
    if connection.vendor == "sqlite":
        return dict
    server = request.getfixturevalue("postgresql")
    return lambda: {"DATABASE_URL": server.new_database()}


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if connection.vendor == "postgresql":
        connection.settings_dict["PORT"] = request.getfixturevalue("postgresql").port


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Django empties SQLite's tables with DELETE, which the audit trail would refuse."""
    if connection.vendor == "sqlite":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            for table in ("people_auditentry", "people_auditlink"):
                cursor.execute(f"DROP TRIGGER {table}_no_delete")
    yield
    with django_db_blocker.unblock():  # or the database is still in use
        rooms.in_background(lambda: connection.close()).result()


@pytest.fixture(autouse=True)
def _forget_rates():
    cache.clear()


@pytest.fixture(autouse=True)
def _forget_backups():
    """What is kept outside the database would otherwise reach the next test."""
    yield
    for file in (state.path(), removals.path()):
        file.unlink(missing_ok=True)
    shutil.rmtree(files.home(), ignore_errors=True)


@pytest.fixture
def teacher(transactional_db):
    """Tests commit for real, since caches and screens act only on a commit."""
    yield make_staff("teacher")
    network.set_open(SYSTEM, False)


@pytest.fixture
def stranger(teacher):
    return make_staff("stranger")


@pytest.fixture
def admin(teacher):
    return make_colleague(teacher, "admin", Role.ADMIN)


@pytest.fixture
def reviewer(teacher):
    return make_colleague(teacher, "reviewer", Role.REVIEWER)


@pytest.fixture
def therapist(teacher):
    return make_colleague(teacher, "therapist", Role.THERAPIST)


@pytest.fixture
def provider(settings):
    with LocalProvider() as local:
        settings.SINGLE_SIGN_ON = single_sign_on(local.environment())
        yield local


@pytest.fixture
def delivered(settings, mailoutbox):
    """Sets mail up. Calling it runs the sweep, and gives all that has been sent."""
    settings.MAIL_IS_SET_UP = True

    def sweep():
        outbox.send_due()
        return mailoutbox

    return sweep


@pytest.fixture
def lobby(teacher):
    return Lesson(teacher).open()


@pytest.fixture
def lesson(lobby):
    """Ana, Ben and Cy are playing Romeo, Othello and Hamlet. Dee has not joined."""
    return lobby.start()


@pytest.fixture
def wait():
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller.shift


@pytest.fixture
def rolled_back():
    """Lets a test play the same moment twice, down to the ids of new rows."""

    @contextmanager
    def block():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT array_agg(sequencename::text), array_agg(coalesce(last_value, 1)) "
                    "FROM pg_sequences"
                )
                ids = cursor.fetchone()
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        if connection.vendor == "postgresql":  # its sequences don't roll back
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT setval(s, n) FROM unnest(%s::regclass[], %s::bigint[]) AS _(s, n)", ids
                )

    return block


@pytest.fixture
def browser_of():
    def client_for(staff=None, **extra):
        client = Client(**{"HTTP_HOST": "localhost"} | extra)
        if staff:
            client.force_login(staff)
            request = RequestFactory().get("/")
            request.user, request.session = staff, client.session
            client.cookies.update(idle.keep_awake(request, HttpResponse()).cookies)
        return client

    return client_for


@pytest.fixture
def api():
    """A client for a member of staff, for a seat key, or for nobody."""

    def client_for(who=None, **extra):
        if who:
            header = f"Seat {who}" if isinstance(who, str) else f"Token {issue_token(who)[1]}"
            extra["HTTP_AUTHORIZATION"] = header
        return APIClient(HTTP_HOST="localhost", **extra)

    return client_for
