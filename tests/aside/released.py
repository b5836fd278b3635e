"""Databases as each released version left them, and what that version made of them."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx

from tests.cast import PASSWORD

FILES = Path(__file__).with_name("files")
VERSIONS = ("0.1", "0.2")
TEACHER = "teacher@example.org"
CHANGED = object()  # in place of a value that may now be different, or missing


def api_of(server, **credentials):
    api = httpx.Client(base_url=f"{server.url}/api/v1/", trust_env=False, timeout=60)
    api.headers["Authorization"] = f"Token {api.post('tokens/', json=credentials).json()['token']}"
    return api


def signed_in(server, email=TEACHER):
    return api_of(server, email=email, password=PASSWORD)


def unpack_released_data(server, version):
    server.data.mkdir()
    with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database:
        database.executescript(_read(f"{version}.sql.gz"))


def recorded(version):
    """`given` is the API's replies, by account and path. `sessions` and `ids` name the records."""
    stored = json.loads(_read(f"{version}.json.gz"))
    if version != "0.1":
        return stored
    given = {f"sessions/{pk}/report/": report for pk, report in stored["reports"].items()}
    given |= {f"notes/{pk}/": {"text": text} for pk, text in stored["notes"].items()}
    # 0.1 had no overview. These totals are filled in by a migration.
    totals = {"sessions": 3, "play_minutes": 30, "debrief_minutes": 15, "debriefs_skipped": 0}
    overview = "overview.json?first_day=2026-12-01&last_day=2026-12-31"
    given[overview] = {"months": [{"month": "2026-12", **totals}]}
    return {"given": {TEACHER: given}, "sessions": {}, "ids": {}}


def check_it_is_whole(server, version):
    """Every value that the release gave is still given. Returns the teacher's client."""
    release = recorded(version)
    hidden = release["ids"].get("hidden_line")
    for email, replies in release["given"].items():
        with closing(signed_in(server, email)) as api:
            for path, then in replies.items():
                _leave_out_changes(then, hidden)
                now = api.get(path).raise_for_status().json()
                lost = list(_differences(then, now, path))
                assert not lost, "\n".join([f"As {email}:", *lost])
    return signed_in(server)


def _leave_out_changes(reply, hidden_line):
    """Everything that has been changed on purpose since a release."""
    for part in reversed(list(_parts(reply))):
        # A session that was left running is closed.
        if part.get("stage") == "debrief" and "code" in part:
            part.update(stage="ended", clock=None, code=None)
        if part.get("finished") is False:
            part["finished"] = CHANGED
            for prompt in (each for each in _parts(part) if "collected" in each):
                prompt["collected"] = CHANGED
            for table in part["tables"]:
                table["log"].append(CHANGED)
        # A debrief that was ended a week late had that week in its minutes.
        if part.get("number") == 10_100:
            part.update(number=2, value="2 min")
        if (part.get("debrief_minutes") or 0) > 10_100:
            # The totals also gain the session that was left running, and one on paper.
            part["sessions"] += 2
            part["play_minutes"] += 10 + 45
            part["debrief_minutes"] += 2 - 10_100 + 4
        # The notice was reworded.
        if "fiction_notice" in part:
            part["fiction_notice"] = CHANGED
        # Unnamed answers aren't shown where fewer than three were written.
        if part.get("unnamed") and 0 < part.get("count", 0) < 3:
            part["answers"] = [CHANGED if each["unnamed"] else each for each in part["answers"]]
        # A hidden line is left out of the transcript.
        for passage in part.get("transcript", ()):
            passage["quotes"] = [
                CHANGED if each["text"] == "(hidden)" else each for each in passage["quotes"]
            ]
        # It is also taken out of pinned revisions, along with the moments that quote it.
        if part.get("report") and part["title"] == "Left on read":
            _leave_out_line(part["report"], hidden_line)
        # Someone who works alone gains a role.
        if part.get("email") == "solo@example.org":
            part["roles"] = CHANGED


def _leave_out_line(report, line):
    for part in _parts(report):
        for key in part.keys() & {"moments", "askings", "quotes", "log"}:
            field = "number" if key == "log" else "line"
            part[key] = [
                CHANGED if any(inner.get(field) == line for inner in _parts(each)) else each
                for each in part[key]
            ]


def _parts(value):
    """Every dict in a reply, outermost first."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _parts(each)


def _differences(then, now, where):
    """A dict may have gained keys. A list may not have gained items, or changed their order."""
    if then is CHANGED:
        return
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from _differences(value, now[key], f"{where} {key}")
            elif value is not CHANGED:
                yield f"{where} {key} has gone"
    elif isinstance(then, list) and isinstance(now, list):
        kept = [each for each in then if each is not CHANGED]
        expected = kept if len(now) == len(kept) else then
        if len(now) != len(expected):
            yield f"{where} had {len(then)} items, and has {len(now)}"
            return
        for index, pair in enumerate(zip(expected, now, strict=True)):
            yield from _differences(*pair, f"{where} {index}")
    elif then != now:
        yield f"{where} was {then!r}, and is {now!r}"


def _read(name):
    return gzip.decompress((FILES / name).read_bytes()).decode()
