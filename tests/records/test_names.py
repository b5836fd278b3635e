"""Every real name is found, and no other word is changed."""

from datetime import date

import pytest
from django.utils import timezone

from debrief.reports.session import report_for
from debrief.reports.take_home import take_home_document
from people import groups
from people.refusals import Refused
from records import documents, files, follow_ups, name_checks, notes
from records.models import FollowUp, PossibleMention
from records.oversight import departures, erasing, possible_mentions, releasing, requesting
from sessions_app import stages
from tests.cast import Lesson, Therapy, answer_names, erase, make_colleague, names_asked
from tests.records.test_erasure import everything_stored

ASKED = {"requester": "A parent", "due_on": date(2030, 1, 1)}


def text(note):
    return documents.note_text(notes.get_note(note.visit.client.therapist, note.pk))


def started(lesson):
    names = lesson.open().session.participants.values_list("name", flat=True)
    lesson.roles = dict(zip(names, lesson.roles.values(), strict=False))
    return lesson.start()


def said(lesson, who, *lines):
    started(lesson).move("gm", "scene", text="The tray tips.")
    for number, line in enumerate(lines):
        lesson.move(who, "build" if number else "open", text=line)
    stages.end_session(lesson.teacher, lesson.id)
    return lesson


def lines_of(lesson):
    return [*map(lesson.table.typed_at, lesson.table.words)][1:]


def request_for(admin, name, kind="copy"):
    request = requesting.open_request(admin, kind, name=name, **ASKED)
    return requesting.confirm(admin, request.pk, students=request.matches.values("student"))


def packet_text(admin, request):
    return str(releasing.preview(admin, request.pk).document.blocks)


def test_a_therapist_says_once_that_max_and_min_are_words(therapist):
    group = Therapy(therapist, "Ana Díaz\nMax Roe\nMin Lee\nCy Novak")
    goal = group.goal("Ana", label="Max 2 reminders", wording="With min verbal cues.")
    started(group).mark(goal, "independent")
    note, today = group.end()["Ana"], timezone.localdate()
    notes.save_draft(therapist, note.pk, assessment="Settled.", format="girp")
    with pytest.raises(Refused, match="Max, min"):
        notes.sign(therapist, note.pk)
    with pytest.raises(Refused, match="may name another"):
        files.progress_file(therapist, goal.client_id, "pdf", today, today)
    with pytest.raises(Refused, match=": min"):
        notes.sign(therapist, note.pk, not_names=["Max"])
    assert "Max 2 reminders: With min verbal cues." in text(
        notes.sign(therapist, note.pk, not_names=["min"])
    )
    report = documents.progress_document(therapist, goal.client_id, today, today)
    assert "With min verbal cues." in str(report.blocks)


def test_a_signed_notes_words_are_not_asked_about_again_in_a_packet(therapist, admin):
    note = started(Therapy(therapist, "Ana Díaz\nMax Roe\nBen Lee\nCy Novak")).end()["Ana"]
    notes.save_draft(
        therapist, note.pk, assessment="Max 2 turns. Sat by Max. Her brother Ben came."
    )
    answer_names(therapist, lambda asked: asked.before.endswith("by "), note=note.pk)
    notes.sign(therapist, note.pk)
    request = request_for(admin, "Ana Díaz")
    assert "Max 2 turns. Sat by a peer. Her brother Ben came." in packet_text(admin, request)
    assert releasing.release(admin, request.pk, recipient="Her parent")


def test_an_addendum_names_no_peer_and_keeps_the_answers_that_were_given(therapist):
    note = started(Therapy(therapist, "Ana Díaz\nMax Roe\nBen Lee\nCy Novak")).end()["Ana"]
    notes.save_draft(therapist, note.pk, assessment="Settled.")
    notes.sign(therapist, note.pk)
    words = "Max 2 turns, with Ben."
    one, other = notes.names_in_addendum(note, words)
    with pytest.raises(Refused, match="Ben"):
        notes.add_addendum(therapist, note.pk, text=words, answers={one.key: False})
    added = notes.add_addendum(therapist, note.pk, text=words, answers={other.key: True})
    assert added.text == "Max 2 turns, with a peer."


def test_typing_a_name_does_not_tell_a_therapist_who_a_colleagues_clients_are(therapist, teacher):
    Therapy(make_colleague(therapist, "other", "therapist"), "Zebedee Quirk")
    Lesson(teacher, "Maya Okonkwo")
    note = Therapy(therapist).open().start().end()["Ana"]
    notes.save_draft(therapist, note.pk, assessment="Zebedee Quirk and Maya Okonkwo.")
    assert [each.word for each in names_asked(therapist, note=note.pk)] == ["Maya Okonkwo"]


def test_a_report_without_names_holds_a_doubtful_word_back_until_its_teacher_decides(teacher):
    lesson = Lesson(teacher, "Ana Díaz\nGrace Park\nHope Lee\nCy Novak")
    said(lesson, "Ana", "grace waved, and hope came back")

    def both():
        return [report_for(teacher, lesson.id, named=False), take_home_document(teacher, lesson.id)]

    assert all("[name?] waved, and [name?] came back" in str(each) for each in both())
    answer_names(teacher, lambda asked: asked.word == "grace", session=lesson.id)
    assert all("[name] waved, and hope came back" in str(each) for each in both())


def test_a_packet_waits_for_the_admin_in_class_and_for_the_therapist_in_therapy(
    teacher, therapist, admin
):
    Lesson(make_colleague(admin, "other", "teacher"), "Maya Okonkwo")
    said(Lesson(teacher, "Ana Díaz\nGrace Park\nBen\nCy"), "Ana", "grace and Maya Okonkwo laughed")
    said(Therapy(therapist), "Ana", "Maya took it")
    request = request_for(admin, "Ana Díaz")
    shown = packet_text(admin, request)
    assert "[name?] and [name] laughed" in shown
    assert "[name?] took it" in shown
    (in_therapy,) = names_asked(therapist)
    assert (name_checks.count_waiting(therapist), name_checks.count_waiting(teacher)) == (1, 0)
    assert [each.word for each in names_asked(admin, request=request.pk)] == ["grace"]
    answer_names(admin, lambda asked: True, request=request.pk)
    name_checks.decide(admin, name_checks.About(request=request.pk), {in_therapy.key: False})
    packet = releasing.preview(admin, request.pk)
    assert list(name_checks.therapists_to_ask(admin, packet)) == [therapist]
    with pytest.raises(Refused, match="1 word may name"):
        releasing.release(admin, request.pk, recipient="Her parent")
    answer_names(therapist, lambda asked: True)
    assert name_checks.count_waiting(therapist) == 0
    assert requesting.get_request(admin, request.pk).waits_for == []
    assert "[name?]" not in packet_text(admin, request)
    assert releasing.release(admin, request.pk, recipient="Her parent")


def test_a_part_that_is_left_out_holds_nothing_up(therapist, admin):
    said(Therapy(therapist, "Ana Díaz\nGrace Park\nBen\nCy"), "Ana", "grace laughed")
    request = request_for(admin, "Ana Díaz")
    keys = [part.key for part in releasing.preview(admin, request.pk).parts if part.mask.waiting]
    releasing.redact(admin, request.pk, redactions=[], left_out=keys)
    assert len(keys) == 1
    assert "laughed" not in packet_text(admin, request)
    assert releasing.release(admin, request.pk, recipient="Her parent")


@pytest.mark.parametrize(
    ("listed", "typed"),
    [
        ("Ana Díaz", "Ana María Díaz"),
        ("Ana María Díaz", "diaz, ana"),
        ("Ana M. Díaz", "Ana María Díaz López"),
        ("Ana (Annie) Díaz", "Annie Diaz"),
    ],
)
def test_a_request_finds_a_therapy_file_with_or_without_a_middle_name(
    therapist, admin, listed, typed
):
    Therapy(therapist, f"{listed}\nAna Roe\nBen Díaz")
    request = requesting.open_request(admin, "copy", name=typed, **ASKED)
    assert [match.student.name for match in request.matches.all()] == [
        listed.replace(" (Annie)", "")
    ]


def test_a_packet_and_its_log_carry_the_name_of_the_ticked_records(teacher, therapist, admin):
    Lesson(teacher), Therapy(therapist, "Ben Okafor"), Lesson(teacher, "Ben Okafor\nZed Quirk")
    request = requesting.open_request(admin, "copy", name="Zed Quirk", **ASKED)
    requesting.look_further(admin, request.pk, name="Ben Okafor")
    his = request.matches.filter(student__name="Ben Okafor").values("student")
    requesting.confirm(admin, request.pk, students=his)
    assert releasing.preview(admin, request.pk).document.title == "Ben Okafor"
    releasing.release(admin, request.pk, recipient="His parent")
    assert "Zed" not in releasing.packet_file(admin, request.pk, "pdf").name
    assert releasing.disclosures(admin).get().request.name == "Ben Okafor"


def test_an_earlier_name_is_found_masked_and_erased(teacher, admin):
    lesson = Lesson(teacher, "Maya Okonkwo\nAna Díaz\nBen\nCy")
    said(lesson, "Ana", "Okonkwo and Maya Okonkwo")
    maya = lesson.group.students.get(preferred_name="Maya")
    groups.rename_student(
        teacher, lesson.group.pk, maya.pk, name="Kai Adeyemi", preferred_name="Kai"
    )
    request = request_for(admin, "Ana Díaz")
    assert "[name] and [name]" in packet_text(admin, request)
    requesting.close(admin, request.pk)
    erase(admin, "Maya Okonkwo")
    assert "Okonkwo" not in everything_stored()


def test_erasing_will_leaves_a_goal_and_asks_its_therapist_about_the_rest(therapist, admin):
    group = Therapy(therapist, "Will Turner\nAna Díaz\nBen\nCy")
    goal = group.goal("Ana", wording="Will not speak if rushed. Sits with Will. Free will counts.")
    request = request_for(admin, "Will Turner", "erasure")
    plan = erasing.plan(admin, request.pk)
    assert (plan.mentions, plan.private_mentions, plan.waiting) == ([], 0, 2)
    erasing.erase(admin, request.pk)
    assert possible_mentions.readers_of(request) == {therapist.name: 2}
    assert names_asked(admin) == []
    assert (
        "They were in Sample group" in name_checks.checks_for(therapist, name_checks.About())[0].why
    )
    name_checks.decide(admin, name_checks.About(), {q.key: True for q in names_asked(therapist)})
    assert "Sits with Will." in goal.versions.get().wording
    answer_names(therapist, lambda asked: asked.word == "Will")
    kept = "Will not speak if rushed. Sits with [name]. Free will counts."
    assert goal.versions.get().wording == kept
    assert not PossibleMention.objects.exists()


def test_a_whole_name_goes_from_the_whole_organisation(teacher, admin):
    other = make_colleague(admin, "other", "teacher")
    Lesson(teacher, "Maya Okonkwo")
    far = said(Lesson(other), "Ana", "Maya Okonkwo waved. Maya is tall.")
    follow_ups.flag(other, student=far.group.students.first().pk, text="Ask maya okonkwo.")
    requesting.open_request(admin, "emergency", name="Ana", reason="Maya Okonkwo told us.")
    plan = erasing.plan(admin, request_for(admin, "Maya Okonkwo", "erasure").pk)
    assert [mention.text for mention in plan.mentions] == ["Maya Okonkwo told us."]
    erase(admin, "Maya Okonkwo")
    assert "okonkwo" not in everything_stored().lower()
    assert lines_of(far) == ["[name] waved. Maya is tall."]
    answer_names(other, lambda asked: True)
    assert "[name] waved. [name] is tall." in str(report_for(other, far.id))


def test_a_namesake_elsewhere_keeps_their_name(teacher, admin):
    other = make_colleague(admin, "other", "teacher")
    hers = Lesson(teacher, "Maya Okonkwo").group.students.get()
    theirs = said(Lesson(other, "Maya Okonkwo\nAna\nBen\nCy"), "Ana", "Maya Okonkwo waved")
    third = said(Lesson(other), "Ana", "Maya Okonkwo ran")
    request = requesting.open_request(admin, "erasure", name="Maya Okonkwo", **ASKED)
    requesting.confirm(admin, request.pk, students=[hers.pk])
    erasing.erase(admin, request.pk)
    assert lines_of(theirs) + lines_of(third) == ["Maya Okonkwo waved", "Maya Okonkwo ran"]
    assert [each.after for each in names_asked(other)] == [" ran"]


def test_a_word_waits_through_a_transfer_and_stops_waiting_when_it_is_rewritten(teacher, admin):
    group = Lesson(teacher, "Grace Park\nAna").group
    ana = group.students.get(name="Ana")
    flag = follow_ups.flag(teacher, student=ana.pk, text="grace was there")
    erase(admin, "Grace Park")
    heir = make_colleague(admin, "heir", "teacher")
    departures.transfer(admin, teacher.pk, to=heir.pk, kinds=["class"], reason="Leaving.")
    assert (name_checks.count_waiting(teacher), name_checks.count_waiting(heir)) == (0, 1)
    FollowUp.objects.filter(pk=flag.pk).update(text="Nothing more.")
    assert name_checks.count_waiting(heir) == 0
    assert "grace" not in everything_stored().lower()
