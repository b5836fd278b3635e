"""The examples in the docs are run as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

from django.apps import apps

from aside.replaying import replay_files
from benchmarks.client import School
from benchmarks.server import AsideServer

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_script_prints_the_line_shown(tmp_path, capsys):
    script, printed = blocks("scripts.md", "json")
    (tmp_path / "script.json").write_text(script)
    replay_files([tmp_path / "script.json"])
    assert capsys.readouterr().out == printed


def test_the_api_example_runs(tmp_path):
    with AsideServer(tmp_path) as server:
        token = School(server).http.headers["Authorization"].split()[1]
        env = {**os.environ, "ASIDE_URL": server.url, "ASIDE_TOKEN": token, "PYTHONUTF8": "1"}
        command = [sys.executable, "-c", *blocks("api.md", "python")]
        output = subprocess.check_output(command, env=env, timeout=60)
    assert b"Most of us felt tense." in output


def test_the_privacy_page_gives_every_stored_field():
    rows = [row.split("|") for row in (DOCS / "privacy.md").read_text("utf-8").splitlines()]
    listed = {
        (record, field)
        for row in rows
        if len(row) == 5
        for record in row[1].strip().split(", ")
        for field in re.findall(r"`(\w+)`", row[2])
    }
    assert listed == {
        (model.__name__, field.name)
        for model in apps.get_models()
        if model._meta.app_label not in ("auth", "contenttypes")  # Django's own, and unused
        for field in (*model._meta.fields, *model._meta.many_to_many)
        if field.name != "id"
    }
