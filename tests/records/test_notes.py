import re
from datetime import timedelta

import pytest
from django.utils import timezone

from debrief import leading
from debrief.answering import save_answer
from people.refusals import Invalid, Refused
from records import caseload, documents, files, goals, meetings, notes, visits
from records.models import Note
from records.tallies import Marks
from sessions_app import attendance, stages
from tests.cast import Therapy, answer_names, screen
from tests.files import text_of

EVERYONE = {"Ana": "Díaz", "Ben": "Okafor", "Cy": "Lee", "Dee": "Novak"}


@pytest.fixture
def group(teacher, wait):
    return Therapy(teacher).open()


def text(note):
    return documents.note_text(notes.get_note(note.visit.client.therapist, note.pk))


def answer_everything(group, words):
    for phase in group.debrief().phases:
        leading.go_to_phase(group.teacher, group.id, phase.position)
        for prompt in phase.prompts:
            for name, player in group.players.items():
                if prompt.kind in ("text", "try", "feeling", "retake"):
                    save_answer(player, group.id, prompt.id, [words(name, prompt)])


def signed(note, **typed):
    notes.save_draft(note.visit.client.therapist, note.pk, **{"assessment": "Settled."} | typed)
    return notes.sign(note.visit.client.therapist, note.pk)


def test_a_draft_has_the_facts_with_real_minutes_and_no_judgement(group, teacher, wait):
    goal, dee = group.goal("Ana"), group.participant("Dee").pk
    attendance.mark(teacher, group.id, dee, "absent")
    group.start().play_scene().mark(goal, "independent", "prompted:Verbal", "passed")
    wait(600)
    attendance.mark(teacher, group.id, dee, "here")
    wait(900)
    answer_everything(group, lambda name, prompt: f"{prompt.kind}, {'un' * prompt.unnamed}named")
    attendance.mark(teacher, group.id, group.participant("Cy").pk, "left")
    wait(1200)
    waiting = group.end()
    minutes = {name: note.visit.minutes for name, note in waiting.items()}
    assert minutes == {"Ana": 45, "Ben": 45, "Cy": 25, "Dee": 35}
    draft = text(waiting["Ana"])
    for fact in (
        "(45 min), group of 4.",
        "Role-played “A seat at lunch”",
        "Asks for a break: independent in 1 of 2 (50%); 1 with a prompt (Verbal); passed once.",
        "How did it feel to play your part? “feeling, named”",
        "ASSESSMENT\n\nPLAN\nChose to try: “try, named”",
    ):
        assert fact in draft
    assert "unnamed" not in draft
    with pytest.raises(Invalid, match="assessment"):
        notes.sign(teacher, waiting["Ana"].pk)


@pytest.mark.parametrize("format", Note.Format.values)
def test_every_format_holds_every_part(group, teacher, format):
    goal = group.goal("Ana")
    group.start().mark(goal, "independent")
    answer_everything(group, lambda name, prompt: f"my {prompt.kind}")
    typed = {part: f"my {part}" for part in ("shared", "observed", "assessment", "plan")}
    whole = text(signed(group.end()["Ana"], format=format, **typed))
    assert "".join(line[0] for line in whole.splitlines() if line.isupper()) == format.upper()
    for part in (*typed.values(), "my feeling", "my try", "1 of 1"):
        assert part in whole


def test_no_clients_note_or_report_names_another(group, teacher):
    roll = ", ".join(f"{given} {family}, {given.lower()}’s" for given, family in EVERYONE.items())
    set_goals = [
        group.goal(name, wording=roll, label="Ana Ben Cy Dee", prompt_levels=["Ben"])
        for name in EVERYONE
    ]
    group.start().move("gm", "scene", text=roll)
    group.move("Ana", "open", text=roll)
    for goal in set_goals:
        group.mark(goal, "prompted:Ben")
    answer_everything(group, lambda name, prompt: roll)
    today = timezone.localdate()
    for name, note in group.end().items():
        signed(note, shared=roll, format="girp")
        client, term = note.visit.client_id, (today - timedelta(days=2), today)
        made = [files.note_file(teacher, note.pk, format) for format in ("txt", "pdf", "docx")]
        made += [
            files.progress_file(teacher, client, format, *term)
            for format in ("pdf", "docx", "json")
        ]
        made += [
            files.service_log_file(teacher, client, format, *term) for format in ("xlsx", "csv")
        ]
        others = [
            word for given, family in EVERYONE.items() if given != name for word in (given, family)
        ]
        for file in made:
            format = file.name.rpartition(".")[2]
            words = file.content.decode() if format == "txt" else text_of(format, file.content)
            assert name in words
            assert not re.findall(rf"\b(?:{'|'.join(others)})\b", words + file.name, re.I), (
                file.name
            )
        assert "a peer’s" in text(note)


def test_a_typed_name_is_caught_before_signing(group, teacher):
    waiting = group.start().end()
    with pytest.raises(Refused, match="another student: Okafor, ben"):
        signed(waiting["Ana"], observed="Ana waited for ben.", plan="Ring Mrs Okafor.")
    answer_names(teacher, lambda asked: True, note=waiting["Ana"].pk)
    assert "Ana waited for a peer." in text(notes.sign(teacher, waiting["Ana"].pk))
    with pytest.raises(Refused, match="another student"):
        notes.add_addendum(teacher, waiting["Ana"].pk, text="It was Cy.")
    notes.save_draft(teacher, waiting["Ben"].pk, assessment="Sat in the lee of the door.")
    assert notes.sign(teacher, waiting["Ben"].pk, not_names=["lee"]).signed_at


def test_signing_locks_a_note_and_corrections_are_dated_addenda(group, teacher):
    goal = group.goal("Ana")
    tapped = group.start().mark(goal, "independent")
    waiting = group.end()
    before = text(signed(waiting["Ana"], shared="First words."))
    assert "First words." in text(waiting["Ben"])
    notes.save_draft(teacher, waiting["Ben"].pk, shared="Second words.")
    with pytest.raises(Refused, match="addendum"):
        notes.save_draft(teacher, waiting["Ana"].pk, assessment="Changed.")
    meetings.correct_visit(teacher, tapped.visit_id, marks=Marks({}, {tapped.pk: "prompted:Model"}))
    notes.add_addendum(teacher, waiting["Ana"].pk, text="She also asked for time.")
    after = text(waiting["Ana"])
    assert after.startswith(before)
    assert after.count("ADDENDUM: SAMPLE TEACHER") == 2
    assert "independent in 0 of 1 (0%); 1 with a prompt (Model)" in after
    assert [str(note.visit.client).split()[0] for note in notes.unsigned(teacher)] == [
        "Ben",
        "Cy",
        "Dee",
    ]


def test_a_stale_tab_cannot_overwrite_a_draft_or_the_shared_paragraph(group, teacher):
    waiting = group.start().end()
    ana, ben, old = waiting["Ana"].pk, waiting["Ben"].pk, waiting["Ben"].visit.meeting.summary
    notes.save_draft(teacher, ana, revision=0, assessment="Newer.", shared="New.", shared_was=old)
    with pytest.raises(Refused, match="another tab"):
        notes.save_draft(teacher, ana, revision=0, assessment="Older.")
    with pytest.raises(Refused, match="another tab"):
        notes.save_draft(teacher, ben, shared="Rival.", shared_was=old)
    notes.save_draft(teacher, ben, revision=0, assessment="His own.", shared=old, shared_was=old)
    assert "New.\n" in text(waiting["Ben"])
    assert "His own." in text(waiting["Ben"])


def test_a_debrief_resumed_another_day_is_a_visit_with_its_own_note(group, teacher, wait):
    group.start()
    wait(1800)
    first = group.end()["Ana"]
    wait(86400)
    visits.resume_debrief(teacher, group.id)
    group.players = {}
    group.join("Ana")
    answer_everything(group, lambda name, prompt: "On day two")
    wait(1200)
    second = group.end()["Ana"]
    assert (first.visit.minutes, second.visit.minutes) == (30, 20)
    assert ("On day two" in text(first), "On day two" in text(second)) == (False, True)


def test_attendance_on_a_second_day_leaves_the_firsts_alone(group, teacher, wait):
    def mark(name, now):
        attendance.mark(teacher, group.id, group.participant(name).pk, now)

    group.start()
    wait(300)
    mark("Ben", "left")
    mark("Dee", "left")
    wait(1800)
    mark("Dee", "here")
    wait(300)
    stages.end_session(teacher, group.id)
    wait(86400)
    visits.resume_debrief(teacher, group.id)
    mark("Cy", "absent")
    mark("Ben", "here")
    wait(1200)
    group.end()
    minutes = {name: [v.minutes for v in group.client(name).visits.all()] for name in EVERYONE}
    assert minutes == {"Ana": [40, 20], "Ben": [5, 20], "Cy": [40, 0], "Dee": [10, 20]}


def test_a_session_that_was_ended_the_next_day_stops_where_its_log_did(group, wait):
    group.start()
    wait(1500)
    group.debrief()
    wait(86400)
    assert group.end()["Ana"].visit.minutes == 25


def test_a_shared_first_name_is_told_apart_and_a_goal_may_start_with_will(teacher):
    group = Therapy(teacher, names="Sam Lee\nSam Ortiz\nWill Page")
    lee = caseload.caseload(teacher).get(student__name="Sam Lee")
    goals.add_goal(teacher, lee.pk, **goals.examples()[0] | {"wording": "Will sit with Will."})
    stages.start_play(teacher, group.open().id, ["romeo", "hamlet"])
    assert "Sam L" in screen(group, teacher).partition("pad-")[2][:200]
    group.end()
    note = notes.unsigned(teacher).get(visit__client=lee)
    with pytest.raises(Refused, match="another student: Sam"):
        signed(note, shared="Sam left.")
    notes.save_draft(teacher, note.pk, shared="Sam Ortiz left, and Sam Lee stayed.", format="girp")
    answer_names(teacher, lambda asked: asked.before != "", note=note.pk)
    whole = text(signed(note))
    assert "a peer left, and Sam Lee stayed." in whole
    assert "Will sit with a peer." in whole


def test_one_to_one_work_starts_with_no_parts_chosen(teacher):
    alone = Therapy(teacher, names="Ana Díaz").open()
    stages.start_play(teacher, alone.id)
    assert "one-to-one" in text(alone.end()["Ana"])
