"""The examples in the docs are run as they are written."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.apps import apps
from django.utils.text import slugify

from aside.cli import _parser
from aside.replaying import replay_files
from benchmarks.client import School
from benchmarks.server import AsideServer

DOCS = Path(__file__).parent.parent / "docs"
PAGES = [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]
EVERYTHING = "\n".join(page.read_text("utf-8") for page in PAGES)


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


def test_every_command_is_one_that_aside_takes_and_each_of_those_is_listed():
    examples = {"N": "8001", "ZONE": "UTC"}
    shown = set(re.findall(r"(?:`|exec worker )aside( [^`\n]*)", EVERYTHING))
    found = set()
    for command in shown:
        words = [examples.get(word, word) for word in re.sub(r"[][]|\.\.\.", "", command).split()]
        if words[1:] or words[0] in ("serve", "demo", "worker", "beat"):  # not just its name
            found.add(_parser().parse_args(words).command)
    assert found == set(re.search(r"{(.*?)}", _parser().format_usage())[1].split(","))


@pytest.mark.parametrize("module", sorted(set(re.findall(r"-m (benchmarks\.\w+)", EVERYTHING))))
@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")
def test_each_benchmark_loads(module):
    assert "usage:" in subprocess.check_output([sys.executable, "-m", module, "-h"], text=True)


def test_exports_go_where_the_storage_example_says(tmp_path):
    (example,) = blocks("scaling.md", "json")
    storage = example.replace('"/mnt/aside"', json.dumps(str(tmp_path / "shared")))
    with AsideServer(tmp_path, {"ASIDE_STORAGE": storage}) as server:
        school = School(server)
        session, _keys = school.start_session()
        school.call("POST", f"sessions/{session}/stop/")
        content = school.export(f"sessions/{session}/exports/", format="csv")
    assert [file.read_bytes() for file in tmp_path.glob("shared/exports/*")] == [content]


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in map(slugify, headings), (page.name, file, anchor)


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
