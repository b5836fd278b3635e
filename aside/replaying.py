"""`aside replay`: one line of JSON for each script."""

import json
from collections.abc import Sequence
from pathlib import Path

import msgspec

from games.scripts import IllegalScript, Script, replay
from sessions_app import wording


def replay_files(paths: Sequence[Path]) -> int:
    results = [_replay_file(path) for path in paths]
    for result in results:
        print(json.dumps(result))
    return int(any("refused" in result for result in results))


def _replay_file(path: Path) -> dict[str, object]:
    try:
        script = msgspec.convert(json.loads(path.read_bytes()), Script)
    except (OSError, ValueError, RecursionError) as error:
        return {"refused": 0, "reason": f"{path} isn’t a readable script: {error}"}
    try:
        return replay(script)
    except IllegalScript as illegal:
        return {"refused": illegal.number, "reason": wording.refusal(script.game, illegal.refusal)}
