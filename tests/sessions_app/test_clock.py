import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from people.refusals import Refused
from sessions_app import clock, playing, safety, scheduling, stages
from sessions_app.log import store
from sessions_app.models import Entry
from sessions_app.sweeping import sweep_timers
from tests.cast import Lesson

pytestmark = pytest.mark.usefixtures("wait")


def left(lesson):
    return lesson.table.clock.remaining(timezone.now())


def test_pausing_holds_the_clock_and_the_opening_minute(lesson, wait):
    lesson.move("gm", "scene")
    wait(50)
    safety.pause_table(lesson.players["Ana"], lesson.ref)
    assert Entry.objects.values_list("staff", "participant").last() == (None, None)
    wait(3600)
    store._cache.clear()
    assert left(lesson) == 1750
    with pytest.raises(PermissionDenied):
        clock.resume(lesson.players["Ana"], lesson.id)
    clock.resume(lesson.teacher, lesson.id)
    wait(9)
    assert not lesson.table.view().scene.frozen
    wait(1)
    assert lesson.table.view().scene.timed_out


def test_an_overdue_timer_is_settled_before_a_late_move(lesson, wait):
    lesson.move("gm", "scene")
    wait(61)
    with pytest.raises(Refused, match="Nobody opened in time"):
        lesson.move("Ana", "open")


def test_the_clock_rolls_and_settles_a_challenge_that_nobody_watches(lesson, wait):
    lesson.pace(real_dice=False)
    lesson.begin_scene()
    lesson.move("Cy", "challenge")
    store._cache.clear()
    for _ in range(30):
        wait(15)
        sweep_timers()
    assert Entry.objects.values_list("move", "seat").last() == ("settle", "clock")


def test_the_clock_never_invents_real_dice(lesson, wait):
    lesson.begin_scene()
    lesson.move("Cy", "challenge")
    wait(600)
    assert lesson.table.view().contest.picking_sides


def test_spending_a_token_gives_the_others_time_to_answer(lesson, wait):
    lesson.play_scene().begin_scene()
    lesson.move("Cy", "no", dice=[11])
    wait(14)
    lesson.move("Ana", "spend", on="hamlet", dice=[3])
    wait(14)
    assert lesson.table.view().contest
    wait(1)
    assert lesson.table.view().contest is None


def test_the_clock_does_not_redo_what_was_undone(lesson, wait):
    lesson.move("gm", "scene")
    wait(60)
    playing.undo(lesson.teacher, lesson.ref, lesson.table.last_move)
    wait(120)
    assert not lesson.table.view().scene.timed_out


def test_it_warns_lets_the_scene_finish_and_leads_into_the_debrief(lesson, wait):
    lesson.begin_scene()
    warnings = []
    for seconds in (1499, 1, 240, 60):
        wait(seconds)
        warnings.append(lesson.table.warning(timezone.now()))
    assert warnings == [None, "five_minutes", "last_minute", "time_up"]
    wait(120)
    lesson.move("Cy", "build")
    lesson.move("gm", "consequences")
    with pytest.raises(Refused, match="Time is up"):
        lesson.move("gm", "scene")
    wait(19)
    assert lesson.table.stage == "play"
    wait(1)
    sweep_timers()
    assert (lesson.session.stage, left(lesson)) == ("debrief", 1800)


def test_extending_in_overtime_counts_from_now(lesson, wait):
    lesson.begin_scene()
    wait(2000)
    clock.extend(lesson.teacher, lesson.id, 5)
    assert left(lesson) == 300
    lesson.move("gm", "consequences")
    assert lesson.move("gm", "scene").view().scene.number == 2


def test_play_can_stop_while_paused_but_a_played_session_cannot_be_cancelled(lesson):
    lesson.begin_scene()
    clock.pause(lesson.teacher, lesson.id)
    with pytest.raises(Refused):
        scheduling.cancel(lesson.teacher, lesson.id)
    stages.stop_play(lesson.teacher, lesson.id)
    assert lesson.table.finished
    stages.end_session(lesson.teacher, lesson.id)
    assert lesson.session.stage == "ended"


def test_countdowns_start_off_for_therapy_and_contests_wait_on_one_screen(teacher):
    therapy = Lesson(teacher, kind="therapy").open().start().table.pace
    assert (therapy.opening_seconds, therapy.contest_seconds) == (0, 0)
    assert Lesson(teacher, relaxed=True).open().start().table.pace == therapy
    one_screen = Lesson(teacher).open()
    stages.start_play(teacher, one_screen.id, ["romeo", "hamlet"])
    assert (one_screen.table.pace.opening_seconds, one_screen.table.pace.contest_seconds) == (60, 0)
