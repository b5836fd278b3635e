"""The examples in the docs are run as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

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
