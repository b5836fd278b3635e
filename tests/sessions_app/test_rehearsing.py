import msgspec
import pytest
from django.utils import timezone

from debrief.leading import go_to_phase
from debrief.reading import read_debrief
from games.scripts import Script, replay
from people.models import Group, Student
from sessions_app import playing, practice, rehearsing, stages
from sessions_app.content.editions import make_lesson
from sessions_app.content.library import built_in
from sessions_app.log.scripting import export_script
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session


def rehearse(teacher, scenario="a-seat-at-lunch", **options):
    session = rehearsing.rehearse(teacher, make_lesson(built_in()[scenario], options=options))
    stages.start_play(teacher, session.pk)
    return TableRef(session.pk, 1)


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        ("too-loud", {}),
        ("left-on-read", {"turn_order": "round"}),
        ("my-fault", {"turn_order": "shuffled"}),
        ("the-street", {}),
        ("the-club", {"entangled": True, "telepaths": "unknown"}),
    ],
)
def test_practice_players_need_only_a_host_and_their_game_replays(teacher, wait, scenario, options):
    ref = rehearse(teacher, scenario, **options)
    while (table := playing.look(teacher, ref)).stage == "play":
        if practice.due(table, timezone.now()) is None and (
            move := practice.choose(table, [table.game.host], timezone.now())
        ):
            playing.make_move(teacher, ref, move)
        wait(2)
    go_to_phase(teacher, ref.session_id, 2)
    (prompt,) = read_debrief(teacher, ref.session_id).phases[2].prompts
    assert (len(prompt.answers), any(quote.text for quote in prompt.at(1).quotes[1:])) == (4, True)

    stages.end_games(teacher, ref.session_id)
    script = msgspec.json.decode(msgspec.json.encode(export_script(teacher, ref)), type=Script)
    assert len(script.moves) > 25
    assert replay(script) == table.game.result(playing.look(teacher, ref).state)


def test_a_rehearsal_is_in_no_list_and_leaves_nothing_behind(teacher, wait, browser_of):
    rehearse(teacher, "too-loud")
    rehearse(teacher)
    assert Session.objects.count() == 1
    assert not Session.objects.records()
    assert not Group.objects.visible_to(teacher)
    assert "A seat at lunch" not in browser_of(teacher).get("/").text
    wait(25 * 3600)
    rehearsing.discard_old_rehearsals()
    assert not any(model.objects.exists() for model in (Session, Group, Student))
