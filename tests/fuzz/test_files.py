"""Scripts, scenarios, frameworks and class lists: each is refused in words, or works."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from aside.replaying import replay_files
from debrief.frameworks import authoring as frameworks
from debrief.frameworks.library import get_framework
from people import groups
from people.refusals import Refused
from people.rosters import importing, read_roster
from sessions_app.content import authoring
from sessions_app.content.library import get_scenario
from tests.cast import Class, screen
from tests.fuzz.damage import corrupted, damaged, examples, words

TESTS = Path(__file__).parents[1]
SCRIPTS = [json.loads(path.read_bytes()) for path in sorted(TESTS.glob("games/scripts/*.json"))]
WORKBOOKS = [path.read_bytes() for path in sorted(TESTS.glob("people/files/class.*"))]
ROWS = [
    ["Last Name", "First Name", "ID", "Section"],
    ["Díaz", "Ana", "1", "A"],
    ["Li", "Bo", "2", "B"],
]


def as_json(content):
    return json.loads(json.dumps(authoring.portable(content)))


def test_scripts(tmp_path, capsys):
    @examples(3)
    @given(damaged(st.sampled_from(SCRIPTS)))
    def replay(script):
        (tmp_path / "script.json").write_text(json.dumps(script))
        failed = replay_files([tmp_path / "script.json"])
        assert bool(json.loads(capsys.readouterr().out).get("reason")) == failed

    replay()


def test_scenarios(teacher, browser_of, rolled_back):
    good = [as_json(get_scenario(teacher, name)) for name in ("left-on-read", "the-family")]
    browser, played = browser_of(teacher), []

    @examples(0.6)
    @given(damaged(st.sampled_from(good)))
    def import_and_play(data):
        with rolled_back(), suppress(Refused):
            scenario = authoring.import_scenario(teacher, io.BytesIO(json.dumps(data).encode()))
            assert browser.get(f"/library/{scenario.id}/").status_code == 200
            lesson = Class(teacher, 4, scenario=scenario.id).open().start()
            played.append(screen(lesson, teacher))

    import_and_play()
    assert played


def test_frameworks(teacher, lesson, rolled_back):
    good = as_json(get_framework(teacher, "gibbs"))
    led = []

    @examples(0.4)
    @given(damaged(st.just(good)))
    def write_and_lead(data):
        with rolled_back(), suppress(Refused):
            later = lesson.again()
            frameworks.choose(
                teacher, later.id, framework=frameworks.write_framework(teacher, data).id
            )
            later.open().start().play_scene().debrief()
            led.append(screen(later, teacher))

    write_and_lead()
    assert led


@st.composite
def with_a_part_corrupted(draw, workbook):
    """Past the zip's own checksums."""
    source, out = zipfile.ZipFile(io.BytesIO(workbook)), io.BytesIO()
    victim = draw(st.sampled_from(source.namelist()))
    with zipfile.ZipFile(out, "w") as archive:
        for name in source.namelist():
            part = source.read(name)
            archive.writestr(name, draw(corrupted(st.just(part))) if name == victim else part)
    return out.getvalue()


@st.composite
def tables(draw):
    rows = [[draw(st.just(cell) | st.just(cell) | words) for cell in row] for row in ROWS]
    text = "\n".join(map(draw(st.sampled_from(",;\t")).join, rows))
    return text.encode(draw(st.sampled_from(["utf-8", "utf-16", "cp1252"])), "replace")


def test_class_lists(teacher, rolled_back):
    group, imported = groups.create_group(teacher, name="Sample", names="Ana Díaz"), []
    zipped = [with_a_part_corrupted(book) for book in WORKBOOKS if book.startswith(b"PK")]

    @examples(2)
    @given(st.one_of(tables(), corrupted(tables() | st.sampled_from(WORKBOOKS)), *zipped))
    def read_and_import(content):
        with rolled_back(), suppress(Refused):
            listed = read_roster(content).students
            imported.append(importing.import_roster(teacher, group.pk, listed))

    read_and_import()
    assert imported
