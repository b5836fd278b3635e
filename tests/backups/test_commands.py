import asyncio
import os
import re
import sqlite3
from contextlib import closing

import httpx
import pytest

from benchmarks.client import ACCOUNT, School
from benchmarks.live.ours import AsideTable
from benchmarks.moves import GAMES
from benchmarks.server import AsideServer
from tests.aside.released import VERSIONS, api_of, check_it_is_whole, unpack_released_data


def elsewhere(tmp_path, name):
    (tmp_path / name).mkdir()
    return AsideServer(tmp_path / name)


def backups_entered(server):
    with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database:
        query = (
            "SELECT action FROM people_auditentry WHERE action LIKE 'data.%' "
            "AND organisation_id = (SELECT max(id) FROM people_organisation) ORDER BY id"
        )
        return [action for (action,) in database.execute(query)]


def test_a_backup_taken_during_play_restores_to_identical_reports(tmp_path):
    async def play(table, moves, until=lambda: True):
        while table.moves < moves or not until():
            await table.move()
            await asyncio.sleep(0.005)

    async def back_up_during_play(school, file):
        finished, playing = (
            AsideTable(school, GAMES["screwed"], *school.start_session(), seed) for seed in (1, 2)
        )
        for table in (finished, playing):
            await table.connect()
            await play(table, 60)
        school.call("POST", f"sessions/{finished.session}/end/")
        backing_up = asyncio.create_task(asyncio.to_thread(school.server.run, "backup", file))
        await play(playing, 0, backing_up.done)
        assert backing_up.result().returncode == 0, backing_up.result().stderr
        for table in (finished, playing):
            table.close()
        return f"sessions/{finished.session}/report/", f"sessions/{playing.session}/tables/1/log/"

    file, restored = tmp_path / "the backup", elsewhere(tmp_path, "restored")
    with AsideServer(tmp_path) as server:
        school = School(server)
        report, log = asyncio.run(back_up_during_play(school, file))
        original = {path: school.call("GET", path) for path in (report, log)}
        assert "already running" in server.run("restore", file, "--overwrite").stderr
    assert os.name == "nt" or not file.stat().st_mode & 0o077
    assert restored.run("restore", file).returncode == 0
    with restored:
        api = api_of(restored, **ACCOUNT)
        assert api.get(report).json() == original[report]
        lines = api.get(log).json()
        assert 60 < len(lines) < len(original[log])
        assert lines == original[log][: len(lines)]
    assert "--overwrite" in restored.run("restore", file).stderr
    assert "before-restore" in restored.run("restore", file, "--overwrite").stdout
    assert set(backups_entered(server)) == {"data.backup"}  # the day's own may be there too
    assert backups_entered(restored)[-2:] == ["data.backup", "data.restore"]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_released_format_opens_whole_after_an_automatic_backup(tmp_path, version):
    def migrations_in(file):
        with closing(sqlite3.connect(file)) as database:
            return set(database.execute("SELECT app, name FROM django_migrations"))

    server = AsideServer(tmp_path)
    unpack_released_data(server, version)
    released = migrations_in(server.data / "aside.sqlite3")
    with server:
        check_it_is_whole(server, version)
        server.stop()
        server.start()
    made = list(server.data.glob("backups/*-before-migration.sqlite3"))
    # The latest release needs no backup until there is a migration after it.
    assert len(made) == (migrations_in(server.data / "aside.sqlite3") != released)
    assert backups_entered(server).count("data.backup") >= len(made)
    for backup in made:
        assert str(backup) in server.output.read_text()
        assert migrations_in(backup) == released
        assert elsewhere(tmp_path, "restored").run("restore", backup).returncode == 0
    with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database:
        for change in ("DELETE FROM {}", "UPDATE {} SET id = id + 1000"):
            for table in ("people_auditentry", "people_auditlink"):
                with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                    database.execute(change.format(table))


def test_data_from_before_there_was_a_trail_is_still_backed_up(tmp_path):
    server = AsideServer(tmp_path)
    unpack_released_data(server, "0.1")
    done = server.run("backup", tmp_path / "backup")
    assert (done.returncode, (tmp_path / "backup").exists()) == (0, True)
    assert "couldn’t be written in the audit trail" in done.stderr


def test_what_is_not_a_backup_is_refused_and_the_operator_can_add_and_recover_accounts(tmp_path):
    server, file = AsideServer(tmp_path), tmp_path / "backup"
    assert "nothing to back up" in server.run("backup", file).stderr
    about = ("--admin", "Sample Admin", "--email", "admin@example.org", "--time-zone", "UTC")
    link = re.search(r"/password/\S+", server.run("add-organisation", "Second", *about).stdout)[0]
    assert "already has an account" in server.run("add-organisation", "Third", *about).stderr
    later = re.search(r"/password/\S+", server.run("recover", "Admin@example.org").stdout)[0]
    assert "couldn’t be written" in server.run("backup", tmp_path / "missing/backup").stderr
    server.run("backup", file)
    assert "already exists" in server.run("backup", file).stderr
    (tmp_path / "cut short").write_bytes(file.read_bytes()[:-9000])
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE django_migrations SET name = '9999_later' WHERE id = 1")
    for name, why in (("backup", "newer"), ("cut short", "backup"), ("nowhere", "can’t be read")):
        refused = server.run("restore", tmp_path / name, "--overwrite")
        assert (refused.returncode, why in refused.stderr, "Traceback" in refused.stderr) == (
            1,
            True,
            False,
        )
    with server:
        assert "Second" in httpx.get(server.url + later, trust_env=False).text
        assert httpx.get(server.url + link, trust_env=False).status_code == 409
