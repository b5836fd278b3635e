"""A teacher's 50-minute period, minute by minute."""

from datetime import timedelta

from django.utils import timezone

from debrief.leading import go_to_phase
from debrief.reading import read_debrief
from debrief.reports.building import build_report
from people import groups
from records.safeguarding import decisions
from sessions_app import clock, joining, playing, practice, safety, stages, tabling
from sessions_app.sweeping import sweep_timers
from tests.cast import Class, screen

INSULT = "Student0 is an idiot."


def test_a_class_of_31_keeps_its_whole_debrief_and_finishes_before_the_bell(teacher, wait):
    start = timezone.now()

    def at(minute):
        wait(start + timedelta(minutes=minute) - timezone.now())
        sweep_timers()

    def play(moves):
        for _ in range(moves):
            for table in room.tables():
                if move := practice.choose(table, [*table.seats, "gm"], timezone.now()):
                    playing.make_move(room.holder(table, move["by"]), table.ref, move)

    room = Class(teacher, timing="one_period", real_dice=False, relaxed=True)
    one, other = room.group.students.all()[10:12]
    groups.keep_apart(teacher, room.group.pk, one=one.pk, other=other.pk)
    room.open()

    at(3)
    *absent, late = room.session.participants.all()[:4]
    tabling.regroup(teacher, room.id, absent=[person.pk for person in (*absent, late)])
    assert sorted(len(table.holders) for table in room.tables()) == [4, 4, 4, 5, 5, 5]
    assert (
        room.participant(one.preferred_name).table != room.participant(other.preferred_name).table
    )

    at(8)
    room.start()
    play(8)

    at(14)
    joining.admit(teacher, room.id, room.join(late.name).device_id)
    assert sorted(len(table.devices) for table in room.tables()) == [4, 4, 5, 5, 5, 5]
    assert room.participant(late.name).seats.count() == 1

    at(16)
    rude = room.tables()[0]
    if rude.state.scene:
        room.say(rude, "gm", "abandon")
    room.say(rude, "gm", "scene", text=INSULT)
    assert "read in private" in screen(room, teacher)
    assert INSULT not in screen(room, teacher) + screen(room, teacher, "projector")
    assert decisions.decide(teacher, room.session.concerns.get().pk, action="hide").text == INSULT

    at(18)
    uneasy = room.tables()[1]
    safety.pause_table(room.holder(uneasy, "gm"), uneasy.ref)
    assert [table.paused for table in room.tables()] == [False, True, False, False, False, False]
    safety.resume_table(teacher, uneasy.ref)

    at(20)
    clock.pause(teacher, room.id)
    at(23)
    clock.resume(teacher, room.id)
    assert room.session.clock.remaining(timezone.now()) == 5 * 60  # six were left, but for the bell
    play(3)

    at(27.5)
    assert {table.warning(timezone.now()) for table in room.tables()} == {"last_minute"}
    at(29)
    assert room.session.stage == "debrief"
    debrief = read_debrief(teacher, room.id)
    assert abs(sum(phase.seconds for phase in debrief.phases) - 21 * 60) < 5
    assert INSULT not in str(debrief)
    for phase in debrief.phases:
        go_to_phase(teacher, room.id, phase.position)
        wait(phase.seconds)
    stages.end_session(teacher, room.id)

    assert room.session.ended_at - start < timedelta(minutes=50, seconds=5)
    report = build_report(teacher, room.id)
    figures = {figure.label: figure.value for figure in report.figures}
    assert (figures["Play"], figures["Debrief"], figures["Students"]) == ("18 min", "21 min", "28")
    assert len(report.tables) == 6
    assert INSULT not in str(report)
