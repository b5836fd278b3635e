import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.client import School
from benchmarks.server import AsideServer
from benchmarks.services import PostgreSQL
from tests.aside.released import VERSIONS, check_it_is_whole, unpack_released_data


def server_in(folder, **env):
    folder.mkdir()
    return AsideServer(folder, env)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_schools_data_moves_to_postgresql_and_back_whole(tmp_path, version):
    first, last = server_in(tmp_path / "first"), server_in(tmp_path / "last")
    unpack_released_data(first, version)
    with first:
        trail = check_it_is_whole(first, version).get("audit/").json()
        assert first.run("backup", tmp_path / "out").returncode == 0
    with PostgreSQL(durable=False) as postgresql:
        moved = server_in(tmp_path / "moved", DATABASE_URL=postgresql.new_database())
        assert moved.run("restore", tmp_path / "out").returncode == 0
        with moved:
            api = check_it_is_whole(moved, version)
            assert api.get("audit/", params={"before": trail[0]["id"] + 1}).json() == trail
            assert api.post("groups/", json={"name": "New", "names": "Eve"}).status_code == 201
            assert "already running" in moved.run("restore", tmp_path / "out", "--overwrite").stderr
            assert moved.run("backup", tmp_path / "back").returncode == 0
    assert last.run("restore", tmp_path / "back").returncode == 0
    with last:
        assert "New" in check_it_is_whole(last, version).get("groups/").text


def test_a_game_in_play_carries_on_after_the_move(tmp_path):
    with server_in(tmp_path / "first") as first:
        school = School(first)
        session, keys = school.start_session(relaxed=True)
        moves = f"/api/v1/sessions/{session}/tables/1/moves/"
        school.http.post(moves, json={"by": "gm", "move": "scene", "text": "Rain."})
        first.run("backup", tmp_path / "out")
    with PostgreSQL(durable=False) as postgresql:
        moved = server_in(tmp_path / "moved", DATABASE_URL=postgresql.new_database())
        moved.run("restore", tmp_path / "out")
        with moved:
            seat = {"Authorization": f"Seat {keys['romeo']}"}
            thought = {"by": "romeo", "move": "open", "text": "Run."}
            table = school.http.post(moved.url + moves, json=thought, headers=seat)
    assert "Rain." in table.text
    assert "Run." in table.text


def test_djangos_deployment_check_is_clean(tmp_path):
    env = AsideServer(tmp_path, {"ASIDE_PUBLIC_URL": "https://aside.example.org"}).env
    manage = os.fspath(Path(__file__).parents[2] / "manage.py")
    command = [sys.executable, manage, "check", "--deploy", "--fail-level", "WARNING"]
    assert "no issues (0 silenced)" in subprocess.check_output(command, env=env, text=True)
