"""A release kept no earlier names, so an upgrade gathers them from sessions and signed notes."""

import json
import sqlite3
from contextlib import closing

import pytest

from benchmarks.server import AsideServer
from tests.aside.released import VERSIONS, unpack_released_data

# What a rename, a namesake, a tag on a class list and an erasure left in a release's rows.
SLIPS = """
UPDATE people_student SET name = 'Kai Adeyemi', preferred_name = 'Kai' WHERE name = 'Ana Díaz';
UPDATE sessions_app_participant SET name = 'Ben O. 2' WHERE name = 'Ben';
UPDATE people_student SET preferred_name = 'IEP' WHERE preferred_name = 'Cy';
UPDATE sessions_app_participant SET name = 'IEP' WHERE name = 'Cy';
UPDATE records_note SET signed = replace(signed, 'Client: Ben', 'Client: [name]');
"""


@pytest.mark.parametrize("version", VERSIONS)
def test_an_upgrade_finds_the_names_that_a_student_had_and_no_others(version, tmp_path):
    server = AsideServer(tmp_path)
    unpack_released_data(server, version)
    with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database:
        database.executescript(SLIPS)
    with server:
        pass
    with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database:
        query = "SELECT name, earlier_names, spelling FROM people_student"
        rows = [(name, json.loads(had), spelt) for name, had, spelt in database.execute(query)]
    assert {(name, each) for name, had, _spelt in rows for each in had} == {
        ("Kai Adeyemi", "Ana"),
        ("Kai Adeyemi", "Ana Díaz"),
    }
    assert all(" diaz " in spelt for _name, had, spelt in rows if "Ana Díaz" in had)
    assert not any(" iep " in spelt for _name, _had, spelt in rows)
