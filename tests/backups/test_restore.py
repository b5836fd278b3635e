"""Real processes on SQLite. `tests/scaled` tells the same story on PostgreSQL."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import UUID

import httpx
import pytest

from backups import files
from benchmarks.client import ACCOUNT, School
from benchmarks.server import AsideServer
from benchmarks.services import eventually
from tests.aside.released import api_of, unpack_released_data

CHILD = "Quillon Zephyrine"


def server_in(folder, **env):
    folder.mkdir()
    return AsideServer(folder, env)


def status_of(server, token):
    headers = {"Authorization": token}
    return httpx.get(f"{server.url}/api/v1/groups/", headers=headers, trust_env=False).status_code


class Story:
    """After the day's backup, a child is erased, two people leave, and a token is revoked."""

    def __init__(self, server, drive):
        with server:
            school = School(server)
            self.group = school.call("POST", "groups/", name="8B", names=f"{CHILD}\nBen Stays")[
                "id"
            ]
            self.leaver, leaver = school.invite("leaver@example.org", "teacher")
            self.returner, returner = school.invite("returner@example.org", "teacher")
            self.demoted, demoted = school.invite("demoted@example.org", "teacher", "admin")
            invitation = school.call(
                "POST", "staff/", name="Sample Typo", email="typo@example.org", roles=["admin"]
            )
            self.withdrawn = re.search(r"/password/\S+", invitation["link"])[0]
            revoked = api_of(server, **ACCOUNT)
            drive.mkdir()
            folder = {"folder": str(drive), "password": ACCOUNT["password"]}
            second = Path(school.call("PUT", "backups/second-folder/", **folder)["second_folder"])
            school.call("POST", "backups/")
            eventually(lambda: not school.call("GET", "backups/")["pending"], 120)
            self.backup = files.backups_in(server.data / "backups")[0].path
            self.copy = second / self.backup.name
            eventually(self.copy.exists, 120)
            assert CHILD.encode() in self.backup.read_bytes()

            request = school.call("POST", "requests/", kind="erasure", name=CHILD, requester="X")
            school.call("POST", f"requests/{request['id']}/erasure/")
            school.call("DELETE", f"staff/{invitation['staff']['id']}/")
            self.leaver.call(
                "PUT", "address/", email="gone@example.org", password=folder["password"]
            )
            for staff, active in ((leaver, False), (returner, False), (returner, True)):
                school.call("PATCH", f"staff/{staff}/", active=active)
            school.call("PUT", f"staff/{demoted}/", roles=["teacher"])
            link = school.call("POST", f"staff/{demoted}/link/", reason="It was seen.")["link"]
            self.demoted.submit(link, password="a newer sample password")
            handing = {"to": returner, "kinds": ["class"], "reason": "A new timetable."}
            school.call("POST", f"staff/{demoted}/transfer/", **handing)
            revoked.delete("tokens/current/").raise_for_status()
            self.token = school.http.headers["Authorization"]
            self.ended = [
                client.headers["Authorization"]
                for client in (self.leaver.http, self.returner.http, revoked)
            ]
            school.call("PUT", "backups/second-folder/", **folder)  # which copies the record now

    def check(self, server, done):
        assert done.returncode == 0, done.stderr
        for line in (
            "Students erased again: 1.",
            "Deactivated again: Sample Colleague (leaver@example.org).",
            "Deactivated again: Sample Typo",
            "API tokens revoked again: 4.",
            "Roles changed again: Sample Colleague (demoted@example.org).",
            "run `aside recover demoted@example.org`",
            "(demoted@example.org) has back the groups that were transferred",
        ):
            assert line in done.stdout
        assert "returner" not in done.stdout
        with server, httpx.Client(base_url=server.url, trust_env=False) as http:
            assert [status_of(server, each) for each in (self.token, *self.ended)] == [
                200, 401, 401, 401,
            ]  # fmt: skip
            for who, status in (("leaver", 400), ("returner", 201), ("demoted", 400)):
                email = f"{who}@example.org"
                signing_in = http.post("/api/v1/tokens/", json=ACCOUNT | {"email": email})
                assert signing_in.status_code == status
            http.cookies = self.leaver.http.cookies
            assert http.get("/groups/").headers["Location"].startswith("/sign-in/")
            assert http.get(self.withdrawn).status_code == 409
            api = api_of(server, **ACCOUNT)
            (demoted,) = (s for s in api.get("staff/").json()["results"] if "demoted" in s["email"])
            assert (demoted["roles"], demoted["is_invited"]) == (["teacher"], False)
            group = api.get(f"groups/{self.group}/").text
            assert ("Ben Stays" in group, CHILD in group) == (True, False)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    folder = tmp_path_factory.mktemp("story")
    server = server_in(folder / "laptop", ASIDE_BACKUP_PLACES=str(folder))
    told = Story(server, folder / "usb")
    told.data = server.data
    return told


@pytest.fixture
def laptop(story, tmp_path):
    server = server_in(tmp_path / "a laptop?")
    shutil.copytree(story.data, server.data)
    (server.data / "backups.json").unlink()  # or it would change the drive that others read
    with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return server


def overwrite_table(file, table):
    with closing(sqlite3.connect(file)) as database:
        query = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        ((page,),) = database.execute(query, [table])
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xff" * 4096)


DAMAGE = {
    "one table": lambda file: overwrite_table(file, "people_staff"),
    "not a database": lambda file: file.write_bytes(b"\x99" * 20_000),
    "cut short": lambda file: os.truncate(file, 100_000),
    "missing": Path.unlink,
}


def test_the_data_that_is_replaced_says_whom_to_remove_again(story, laptop):
    (laptop.data / "removals.json").unlink()  # as under a version that kept no such record
    done = laptop.run("restore", story.backup, "--overwrite")
    assert "Students erased again: 1." in done.stdout
    assert "Deactivated again: Sample Colleague (leaver@example.org)." in done.stdout
    assert "API tokens revoked again: 4." in done.stdout
    assert "Roles changed again" in done.stdout


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_noticed_at_the_start_and_the_advice_mends_it(story, laptop, kind):
    DAMAGE[kind](laptop.data / "aside.sqlite3")
    (laptop.data / "backups/2020-01-01-000000-000000-daily.sqlite3").write_text("older")
    for newer in files.backups_in(laptop.data / "backups"):
        if newer.path.name > story.backup.name:
            newer.path.write_text("This one has rotted too.")
    refused = laptop.run("recover", ACCOUNT["email"])
    assert (refused.returncode, "Traceback" in refused.stderr) == (1, False)
    named = re.search(r'restore "(.*)" --overwrite', refused.stderr)[1]
    assert Path(named).name == story.backup.name
    done = laptop.run("restore", named, "--overwrite")
    assert bool(list(laptop.data.glob("backups/*-damaged.sqlite3"))) == (kind != "missing")
    story.check(laptop, done)


def test_the_second_folder_alone_is_enough_when_the_laptop_is_lost(story, tmp_path):
    new = server_in(tmp_path / "new")
    # Two slashes begin the path of a network drive on Windows, and mean nothing elsewhere.
    story.check(new, new.run("restore", story.copy if os.name == "nt" else f"/{story.copy}"))


def test_naming_the_second_folder_itself_isnt_blamed_on_the_disk(story, tmp_path):
    assert "is a folder" in server_in(tmp_path / "new").run("restore", story.copy.parent).stderr


def test_with_no_record_it_says_that_they_are_back(story, tmp_path):
    done = server_in(tmp_path / "new").run("restore", story.backup)
    assert "erased or deactivated since then is back" in done.stdout


def test_a_restore_that_was_a_mistake_is_undone_with_nothing_lost(story, laptop):
    with laptop:
        newer = api_of(laptop, email="demoted@example.org", password="a newer sample password")
    mistake = laptop.run("restore", story.backup, "--overwrite")
    before = re.search(r"before is in (.*), for 30 days", mistake.stdout)[1]
    undone = laptop.run("restore", before, "--overwrite")
    assert (undone.returncode, " again" in undone.stdout) == (0, False), undone.stdout
    with laptop:
        assert status_of(laptop, newer.headers["Authorization"]) == 200
        assert api_of(laptop, email="demoted@example.org", password="a newer sample password")


def test_the_same_persons_fresh_start_on_a_new_laptop_is_no_record(story, tmp_path):
    with server_in(tmp_path / "new") as new:
        School(new)
    done = new.run("restore", story.backup, "--overwrite")
    assert "erased or deactivated since then is back" in done.stdout
    with new:
        assert status_of(new, story.token) == 200
        assert api_of(new, **ACCOUNT).get(f"groups/{story.group}/").status_code == 200


def test_an_account_that_only_shares_a_number_is_left_alone(story, laptop, tmp_path):
    other = shutil.copy(story.backup, tmp_path / "other")
    with closing(sqlite3.connect(other)) as database, database:
        database.executescript(
            "DROP TRIGGER people_auditentry_no_update;"
            "UPDATE people_auditentry SET at = '2020-01-01 00:00:00';"
            "UPDATE people_staff SET email = 'other.' || email;"
        )
    done = laptop.run("restore", other, "--overwrite")
    assert (done.returncode, "Deactivated again" in done.stdout) == (0, False)


def test_the_operator_can_get_back_in_when_the_only_admin_has_since_left(story, laptop):
    with closing(sqlite3.connect(laptop.data / "aside.sqlite3")) as database, database:
        database.execute("UPDATE people_staff SET is_active = 0, epoch = 1 WHERE id = 1")
    assert "no active admin" in laptop.run("restore", story.backup, "--overwrite").stdout
    assert laptop.run("recover", ACCOUNT["email"]).returncode == 1
    assert "/password/" in laptop.run("recover", ACCOUNT["email"], "--as-admin").stdout
    assert "can now download" in laptop.run("keeper", ACCOUNT["email"]).stdout


def test_a_client_with_sessions_and_notes_is_erased_again_from_a_released_backup(
    tmp_path, own_database
):
    released, server = server_in(tmp_path / "then"), server_in(tmp_path / "now", **own_database())
    unpack_released_data(released, "0.2")
    backup = released.data / "aside.sqlite3"
    with closing(sqlite3.connect(backup)) as database:
        child, name = database.execute(
            "SELECT s.id, s.name FROM people_student s "
            "JOIN records_client c ON c.student_id = s.id "
            "JOIN sessions_app_participant p ON p.student_id = s.id "
            "WHERE s.organisation_id = 1 ORDER BY s.name"
        ).fetchone()
    assert name.encode() in backup.read_bytes()
    server.data.mkdir()
    (server.data / "removals.json").write_text(json.dumps({"students": [str(UUID(child))]}))
    done = server.run("restore", backup)
    assert "Students erased again: 1." in done.stdout, done.stderr
    assert server.run("backup", tmp_path / "after").returncode == 0
    with closing(sqlite3.connect(tmp_path / "after")) as database:
        for table in ("records_client", "sessions_app_participant"):
            students = {pk for (pk,) in database.execute(f"SELECT student_id FROM {table}")}
            assert (bool(students), child in students) == (True, False)
