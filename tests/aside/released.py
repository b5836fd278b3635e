"""A database as version 0.1 left it, and what that version made of it."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx

from tests.cast import PASSWORD

FILES = Path(__file__).with_name("files")


def api_of(server, **credentials):
    api = httpx.Client(base_url=f"{server.url}/api/v1/", trust_env=False, timeout=60)
    api.headers["Authorization"] = f"Token {api.post('tokens/', json=credentials).json()['token']}"
    return api


def unpack_released_data(server):
    server.data.mkdir()
    with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database:
        database.executescript(gzip.decompress((FILES / "0.1.sql.gz").read_bytes()).decode())


def check_it_is_whole(server):
    expected = json.loads(gzip.decompress((FILES / "0.1.json.gz").read_bytes()))
    api = api_of(server, email="teacher@example.org", password=PASSWORD)
    for session, report in expected["reports"].items():
        assert api.get(f"sessions/{session}/report/").json() == report
    for note, text in expected["notes"].items():
        assert api.get(f"notes/{note}/").json()["text"] == text
    totals = api.get("overview.json?first_day=2026-12-01&last_day=2026-12-31").json()
    assert list(totals["months"][0].values()) == ["2026-12", 3, 30, 15, 0]
    return api
