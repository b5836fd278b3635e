import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from aside.replaying import replay_files

SCRIPTS = sorted((Path(__file__).parent.parent / "games" / "scripts").glob("*.json"))
LEGAL = next(path for path in SCRIPTS if path.stem == "screwed-third-draft")


def test_the_command_prints_each_scripts_expected_line_without_a_data_folder(tmp_path):
    run = subprocess.run(
        [sys.executable, "-m", "aside", "replay", *SCRIPTS],
        capture_output=True,
        env={**os.environ, "ASIDE_DATA": str(tmp_path / "data")},
    )
    for path, line in zip(SCRIPTS, run.stdout.splitlines(), strict=True):
        assert json.loads(line).items() >= json.loads(path.read_bytes())["expect"].items()
    assert run.returncode == 1  # one of them is illegal on purpose
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_legal_script_exits_zero_however_it_was_saved(tmp_path, encoding):
    copy = tmp_path / "script.json"
    copy.write_text(LEGAL.read_text("utf-8"), encoding, newline="\r\n")
    assert replay_files([copy]) == 0


@pytest.mark.parametrize(
    ("text", "number", "reason"),
    [
        ("{", 0, "isn’t a readable script"),
        ('{"game": "screwed"}', 0, "seats"),
        ('{"game": "chess", "seats": [], "moves": []}', 0, "no game called"),
        ('{"game": "screwed", "seats": ["a"], "moves": []}', 0, "2 to 6 voices"),
        ('{"game": "screwed", "seats": ["a", "b"], "moves": [7]}', 1, "couldn’t read that move"),
    ],
)
def test_a_broken_script_gets_a_reason(tmp_path, capsys, text, number, reason):
    (tmp_path / "script.json").write_text(text)
    assert replay_files([tmp_path / "script.json"]) == 1
    printed = json.loads(capsys.readouterr().out)
    assert printed["refused"] == number
    assert reason in printed["reason"]
