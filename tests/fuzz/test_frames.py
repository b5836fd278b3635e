import json
from typing import get_args

import pytest
from django.core.cache import cache
from hypothesis import given
from hypothesis import strategies as st

from commands import messages
from debrief.planning import debrief_of
from sessions_app import pairing
from tests.cast import Suspects, Therapy, screen
from tests.fuzz.damage import damaged, examples
from tests.fuzz.test_files import SCRIPTS
from web.live import commands


def in_the_lobby(teacher):
    lesson = Therapy(teacher).open()
    lesson.join("Ben")
    return lesson


def in_self_talk(teacher):
    lesson = Therapy(teacher).open().start()
    lesson.begin_scene()
    return lesson


def in_the_thought_police(teacher):
    return Suspects(teacher).open().start().deal(["p1"])


def in_the_debrief(teacher):
    lesson = Therapy(teacher).open().start().play_scene()
    lesson.debrief()
    return lesson


def good_commands(lesson):
    player = lesson.players["Ben"]
    prompts = debrief_of(lesson.session).prompts.values_list("pk", flat=True)
    goal = lesson.goal("Ana").pk if isinstance(lesson, Therapy) else lesson.id
    moves = [move for s in SCRIPTS if s["game"] == lesson.table.lesson.game for move in s["moves"]]
    values = {
        "move": moves, "line": [lesson.table.number], "opening_seconds": [5],
        "participant": [player.participant_id], "device": [player.device_id], "minutes": [5],
        "roles": [["romeo"], ["p2"], []], "seat": ["othello", "p2"], "prompt": list(prompts),
        "what": ["line", "scene", "moments"], "text": ["Hello"], "position": [0, 1, 2, 3],
        "values": [["3"], ["Words"], []], "counts": [[1, 0, 0, 0, 2]], "mode": ["table", "hands"],
        "moment": [None, "1"], "goal": [str(goal)], "mark": ["independent"], "names": ["Eve"],
        "observation": [str(lesson.id)], "answer": [None, str(lesson.id)], "absent": [[]],
        "attendance": ["absent", "here"], "pairing": [pairing.offer(lesson.teacher, lesson.id).pk],
        "contest_seconds": [5], "version": [None],
        "id": ["1"], "table": [1], "to": [1], "of": [1], "tables": [2], "revision": [None, 0],
    }  # fmt: skip
    return st.one_of(
        st.fixed_dictionaries(
            {"do": st.just(kind.__name__.lower())}
            | {f: st.sampled_from(values.get(f, [True, False])) for f in kind.__struct_fields__}
        )
        for kind in [messages.Move] * 5 + list(get_args(messages.AnyCommand))
    )


@pytest.mark.parametrize(
    "moment", [in_the_lobby, in_self_talk, in_the_thought_police, in_the_debrief]
)
def test_any_frame_gets_a_reply_and_leaves_every_screen_drawable(
    moment, teacher, rolled_back, caplog
):
    lesson = moment(teacher)
    good, student, accepted = good_commands(lesson), lesson.players["Ben"], []
    frames = (good | damaged(good) | damaged(good)).map(json.dumps)

    @examples(1.5)
    @given(frames | frames | st.binary(max_size=20), st.sampled_from([teacher, teacher, student]))
    def send(frame, actor):
        cache.clear()
        caplog.clear()
        with rolled_back():
            if not commands.perform(actor, lesson.id, frame).error:
                accepted.append(frame)
                for watcher in (teacher, student):
                    assert screen(lesson, watcher)
        assert not caplog.text

    send()
    assert len(accepted) > 5
