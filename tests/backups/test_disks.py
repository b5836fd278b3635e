"""A data folder that is read-only or full, and other things that an operator can get wrong."""

import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import psutil
import pytest

from backups import files
from benchmarks.server import AsideProcess, AsideServer
from benchmarks.services import eventually, free_port
from tests.aside.released import recorded, signed_in, unpack_released_data

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they use Linux's limits")


def says(done, words):
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert words in done.stderr


def test_a_read_only_folder_is_explained_and_can_still_be_backed_up(tmp_path, program):
    def run(*words):
        # Root would otherwise write there anyway.
        meek = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        command = [*meek, sys.executable, "-m", "aside", *map(str, words)]
        return subprocess.run(command, env=server.env, capture_output=True, text=True, timeout=120)

    server = AsideServer(tmp_path)
    server.data.mkdir(mode=0o500)
    says(run("--no-browser"), "can’t write to its data folder")
    server.data.rmdir()
    unpack_released_data(server, "0.2")
    with server:  # and killed, which leaves its last changes in the write-ahead log
        signed_in(server).post("groups/", json={"name": "Typed last", "names": "Eve"})
    (server.data / "aside.sqlite3-shm").unlink()
    for path in (*server.data.iterdir(), server.data):
        path.chmod(0o500)
    for words in (["--no-browser"], ["recover", "a@example.org"], ["restore", "file"]):
        says(run(*words), "can’t write to its data folder")
    assert run("backup", tmp_path / "rescued").returncode == 0
    assert files.is_sound(tmp_path / "rescued")
    assert b"Typed last" in (tmp_path / "rescued").read_bytes()
    assert not list(tmp_path.glob(f"{files.DRAFT}*"))


def test_on_a_full_disk_ready_says_so_and_a_note_can_be_read_and_is_entered_later(tmp_path):
    def reads():
        with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database:
            query = "SELECT count(*) FROM people_auditentry WHERE action = 'note.read'"
            return database.execute(query).fetchone()[0]

    email, path = next(
        (email, path)
        for email, replies in recorded("0.2")["given"].items()
        for path in replies
        if path.startswith("notes/") and path.count("/") == 2
    )
    server = AsideServer(tmp_path)
    unpack_released_data(server, "0.2")
    with server:
        api, process = signed_in(server, email), psutil.Process(server.process.pid)
        admin = signed_in(server, "admin@example.org")
        api.get("notes/").raise_for_status()
        process.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
        ready = api.get(f"{server.url}/ready")
        assert (ready.status_code, ready.json()["writable"]) == (503, False)
        assert [api.get(path).status_code for _again in range(2)] == [200, 200]
        assert admin.get("audit/").status_code == 503  # an admin's reads are never put off
        held = reads()
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
        assert eventually(lambda: reads() - held) == 1
        assert api.get(f"{server.url}/ready").json()["status"] == "ok"


def test_a_file_where_a_folder_should_be_is_explained(tmp_path):
    server, file = AsideServer(tmp_path), tmp_path / "file"
    file.write_text("mine")
    says(server.run("demo", "--out", file), "is a file")
    says(server.run("demo", "--out", file / "inside"), "Not a directory")
    says(AsideServer(tmp_path, {"ASIDE_DATA": str(file)}).run("--no-browser"), "is a file")
    assert file.read_text() == "mine"


def test_it_listens_on_the_ipv6_loopback_and_prints_a_link_that_works(tmp_path):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        says(AsideServer(tmp_path, {"ASIDE_HOST": "::1"}).run("--no-browser"), "ASIDE_HOST")
        return
    words = ("--no-browser", "--port", str(free_port()))
    with AsideProcess(tmp_path, {"ASIDE_HOST": "::1"}, *words) as server:
        link = eventually(lambda: server.setup_link, 120)
        assert link.startswith("http://[::1]:")
        assert httpx.get(link, trust_env=False, timeout=60).status_code == 200
