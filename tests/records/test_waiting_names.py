"""A word that nobody has decided stays in, and goes on waiting, whatever happens meanwhile."""

from datetime import timedelta

import msgspec
import pytest
from django.utils import timezone

from debrief import leading
from debrief.answering import save_answer
from debrief.frameworks import authoring
from debrief.reports.session import report_for
from debrief.reports.take_home import take_home_document
from debrief.review import redaction, submitting
from people import groups
from people.masking.finder import Finder, replaced
from people.refusals import Refused
from records import documents, files, follow_ups, goals, name_checks, notes
from records.models import FollowUp, PossibleMention, Terms
from records.oversight import departures, erasing, releasing
from sessions_app import stages
from sessions_app.content import authoring as scenarios
from tests.cast import Lesson, Therapy, answer_names, erase, make_colleague, names_asked
from tests.records.test_erasure import everything_stored
from tests.records.test_names import lines_of, packet_text, request_for, said, started, text

WITH_GRACE = "Ana Díaz\nBen Okafor\nCy Novak\nGrace Park"


def flagged(teacher, words, names=WITH_GRACE):
    ana = Lesson(teacher, names).group.students.get(preferred_name="Ana")
    return follow_ups.flag(teacher, student=ana.pk, text=words)


def edit(goal, **changes):
    terms = goals.as_fields(goal.terms) | changes
    return goals.edit_goal(goal.client.therapist, goal.pk, measure=goal.measure, **terms)


def test_a_draft_that_is_downloaded_holds_back_what_is_undecided(therapist):
    note = started(Therapy(therapist, WITH_GRACE)).end()["Ana"]
    notes.save_draft(therapist, note.pk, assessment="Sat by Ben Okafor.", shared="Grace cried.")
    given = files.note_file(therapist, note.pk, "txt").content.decode()
    assert "Sat by [name?]." in given
    assert "[name?] cried." in given
    assert "Grace" not in str(documents.note_document(notes.get_note(therapist, note.pk)).blocks)


def test_a_correction_puts_no_undecided_word_in_a_signed_note(therapist):
    group = Therapy(therapist, WITH_GRACE)
    goal = group.goal("Ana", label="Takes turns")
    started(group).mark(goal, "independent")
    note = group.end()["Ana"]
    notes.save_draft(therapist, note.pk, assessment="Settled.")
    notes.sign(therapist, note.pk)
    edit(goal, label="Turns with Grace", applies="always")
    assert "Now: Turns with [name?]" in text(note)


def test_a_word_in_a_goals_earlier_wording_can_be_decided(therapist):
    goal = Therapy(therapist, WITH_GRACE).goal("Ana", label="Turns with Grace")
    then = timezone.now() - timedelta(days=60)
    Terms.objects.update(created_at=then), type(goal).objects.update(created_at=then)
    later = goal.terms
    later.pk, later.label, later.created_at = None, "Takes turns", timezone.now()
    later.save()
    term = then.date(), then.date() + timedelta(days=30)
    with pytest.raises(Refused, match="Grace"):
        documents.progress_document(therapist, goal.client_id, *term)
    answer_names(therapist, lambda asked: True, client=goal.client_id)
    assert "with a peer" in str(documents.progress_document(therapist, goal.client_id, *term))


def test_an_erased_students_possible_name_leaves_in_no_report_or_packet(teacher, admin):
    lesson = said(Lesson(teacher, WITH_GRACE), "Ana", "grace was mean to me")
    erase(admin, "Grace Park")
    request = request_for(admin, "Ana Díaz")
    leaving = [report_for(teacher, lesson.id, named=False), take_home_document(teacher, lesson.id)]
    for each in (*leaving, packet_text(admin, request)):
        assert "[name?] was mean to me" in str(each)
    answer_names(teacher, lambda asked: False)
    assert "grace was mean to me" in packet_text(admin, request)


def test_an_erased_students_possible_name_is_not_signed_into_a_note(therapist, admin):
    note = started(Therapy(therapist, WITH_GRACE)).end()["Ana"]
    notes.save_draft(therapist, note.pk, assessment="Settled.", shared="Grace left early.")
    erase(admin, "Grace Park")
    with pytest.raises(Refused, match="Grace"):
        notes.sign(therapist, note.pk)
    answer_names(therapist, lambda asked: True)
    notes.sign(therapist, note.pk)
    assert "Grace" not in everything_stored()


@pytest.mark.parametrize("marked", [False, True])
def test_a_word_waits_through_an_edit_to_its_goal(therapist, admin, marked):
    group = Therapy(therapist, WITH_GRACE)
    goal = group.goal("Ana", wording="Takes turns with Grace.")
    if marked:
        started(group).mark(goal, "independent")
    erase(admin, "Grace Park")
    edit(goal, running=5)
    answer_names(therapist, lambda asked: True)
    assert {each.wording for each in Terms.objects.all()} == {"Takes turns with [name]."}


def test_a_word_waits_when_its_neighbours_change(teacher, admin):
    flag = flagged(teacher, "ask ben grace was there")
    erase(admin, "Grace Park")
    erase(admin, "Ben Okafor")
    FollowUp.objects.filter(pk=flag.pk).update(text="ask [name] grace is here")
    assert name_checks.count_waiting(teacher) == 1
    answer_names(teacher, lambda asked: True)
    assert FollowUp.objects.get().text == "ask [name] [name] is here"


@pytest.mark.parametrize(
    ("words", "after"),
    [
        ("grace grace stop it", "[name] [name] stop it"),
        ("Grace is mean. Grace is said at lunch.", "[name] is mean. Grace is said at lunch."),
    ],
)
def test_each_answer_goes_to_its_own_word(teacher, admin, words, after):
    flagged(teacher, words)
    erase(admin, "Grace Park")
    answer_names(teacher, lambda asked: not asked.after.startswith(" is said"))
    assert FollowUp.objects.get().text == after
    assert not PossibleMention.objects.exists()


@pytest.mark.parametrize(
    ("name", "words", "after"),
    [
        ("李明", "ok李明lol", "ok[name]lol"),
        ("Mia Roe", "With Mia. With Miaé.", "With [name]. With Miaé."),
        ("سارة حداد", "أنا وسارة", "أنا و[name]"),
    ],
)
def test_a_word_waits_in_any_script(teacher, admin, name, words, after):
    flagged(teacher, words, f"Ana Díaz\n{name}")
    erase(admin, name)
    answer_names(teacher, lambda asked: True)
    assert FollowUp.objects.get().text == after


def test_the_groups_that_a_question_names_follow_an_erasure_and_a_transfer(teacher, admin):
    flag = flagged(teacher, "grace was there")
    group = flag.student.groups.get()
    groups.update_group(teacher, group.pk, name="Okafor’s table")
    teacher.roles = ["teacher", "therapist"]
    teacher.save()
    private = groups.create_group(teacher, name="Worries", names="Dee", kind="therapy")
    groups.include_student(teacher, private.pk, group.students.get(name="Grace Park").pk)
    erase(admin, "Grace Park")
    erase(admin, "Ben Okafor")
    assert "Okafor" not in everything_stored()
    assert "Worries" in name_checks.checks_for(teacher, name_checks.About())[0].why
    heir = make_colleague(admin, "heir", "teacher")
    departures.transfer(admin, teacher.pk, to=heir.pk, kinds=["class"], reason="Leaving.")
    (check,) = name_checks.checks_for(heir, name_checks.About())
    assert "[name]’s table" in check.why
    assert "Worries" not in check.why


def test_an_erasure_shows_an_admin_no_note_to_a_reviewer(teacher, admin):
    make_colleague(admin, "reviewer", "reviewer")
    lesson = said(Lesson(teacher, WITH_GRACE), "Ana", "Catch it!")
    submitting.submit(teacher, lesson.id, note="Ben Okafor cried about home.")
    plan = erasing.plan(admin, request_for(admin, "Ben Okafor", "erasure").pk)
    assert (plan.mentions, plan.private_mentions) == ([], 1)


def test_a_redaction_that_an_answer_has_undone_stops_the_release(teacher, admin):
    said(Lesson(teacher, WITH_GRACE), "Ana", "grace lives at the shelter")
    request = request_for(admin, "Ana Díaz")
    releasing.redact(admin, request.pk, redactions=["[name?] lives at the shelter"], left_out=[])
    answer_names(admin, lambda asked: True, request=request.pk)
    releasing.preview(admin, request.pk)
    with pytest.raises(Refused, match="lives at the shelter"):
        releasing.release(admin, request.pk, recipient="Her parent")


def test_a_take_home_sheet_in_therapy_hides_the_whole_caseload(therapist):
    Therapy(therapist, "Maya Okonkwo")
    group = said(Therapy(therapist), "Ana", "Maya Okonkwo sees her too")
    assert "[name] sees her too" in str(take_home_document(therapist, group.id))


def test_a_review_follows_its_therapists_answer(therapist):
    make_colleague(therapist, "reviewer", "reviewer")
    group = said(Therapy(therapist, WITH_GRACE), "Ana", "grace was mean to me")
    answer_names(therapist, lambda asked: False, session=group.id)
    submitting.submit(therapist, group.id)
    answer_names(therapist, lambda asked: True, session=group.id)
    latest = submitting.revisions_of(therapist, group.id)[0]
    assert "[name] was mean" in str(redaction.readable(group.session.revisions.get(pk=latest.pk)))


def debriefed(lesson):
    started(lesson).play_scene()
    for phase in lesson.debrief().phases:
        leading.go_to_phase(lesson.teacher, lesson.id, phase.position)
    return lesson.session.debrief.prompts.filter(kind="text", unnamed=False).last()


def test_a_lead_who_is_named_after_a_student_is_in_no_report_without_names(teacher):
    lesson = Lesson(teacher, WITH_GRACE, lead="Grace")
    debriefed(lesson)
    stages.end_session(teacher, lesson.id)
    assert "Grace" in str(report_for(teacher, lesson.id).summary)
    assert "Grace" not in str(report_for(teacher, lesson.id, named=False))


@pytest.mark.parametrize("name", ["Grace", "Okafor"])
def test_a_name_in_a_teachers_own_question_is_held_back_and_erased(teacher, admin, name):
    lesson, own = Lesson(teacher, WITH_GRACE), authoring.copy_framework(teacher, "plus-delta")
    data = msgspec.to_builtins(own)
    for question in (each for phase in data["phases"] for each in phase["questions"]):
        question.update(text=f"Why did {name} leave?", moments={})
    authoring.edit_framework(teacher, own.id, data)
    authoring.choose(teacher, lesson.id, framework=own.id)
    prompt = debriefed(lesson)
    save_answer(lesson.players["Ana"], lesson.id, prompt.pk, ["No idea."])
    stages.end_session(teacher, lesson.id)
    leaving = [report_for(teacher, lesson.id, named=False), take_home_document(teacher, lesson.id)]
    for each in leaving:
        assert "Why did [name" in str(each)
        assert f"did {name}" not in str(each)
    erase(admin, "Grace Park" if name == "Grace" else "Ben Okafor")
    answer_names(teacher, lambda asked: True)
    assert f"did {name}" not in everything_stored()


def test_a_name_in_a_teachers_own_scenario_is_erased_from_its_sessions(teacher, admin):
    own = scenarios.copy_scenario(teacher, "a-seat-at-lunch")
    data = msgspec.to_builtins(own) | {"summary": "Lunch with Maya goes wrong."}
    scenarios.edit_scenario(teacher, own.id, data)
    said(Lesson(teacher, "Ana\nBen\nCy\nMaya Okonkwo", scenario=own.id), "Ana", "Catch it!")
    erase(admin, "Maya Okonkwo")
    answer_names(teacher, lambda asked: True)
    assert "Maya" not in everything_stored()


def test_a_word_in_a_hidden_answer_is_not_overwritten_unasked(teacher, admin):
    lesson = Lesson(teacher, WITH_GRACE)
    prompt = debriefed(lesson)
    save_answer(lesson.players["Ana"], lesson.id, prompt.pk, ["We say grace first."])
    prompt.answers.update(hidden=True)
    stages.end_session(teacher, lesson.id)
    erase(admin, "Grace Park")
    assert [each.word for each in names_asked(teacher)] == ["grace"]


def test_a_classmates_name_that_was_typed_on_the_wrong_row_is_in_no_packet(teacher, admin):
    group = Lesson(teacher, WITH_GRACE).group
    ana = group.students.get(preferred_name="Ana")
    for name in ("Ben Okafor", "Ana Díaz"):
        groups.rename_student(teacher, group.pk, ana.pk, name=name, preferred_name="Ana")
    assert "Okafor" not in packet_text(admin, request_for(admin, "Ana Díaz"))


@pytest.mark.parametrize(
    ("name", "words", "after"),
    [
        ("Sa’d Omar", "Sa'd hit me", "[name]'d hit me"),
        ("Ana/Annie Roe", "Annie hit me", "[name] hit me"),
        ("Maya Roe", "Cy and Maya've gone", "Cy and [name]'ve gone"),
    ],
)
def test_a_listed_name_is_cut_into_words_as_a_sentence_is(name, words, after):
    assert replaced(words, ((each, "[name]") for each in Finder([(name,)]).find(words))) == after


def test_a_reason_given_to_someone_who_has_left_waits_for_an_admin(teacher, admin):
    Lesson(teacher, WITH_GRACE)
    heir = make_colleague(admin, "heir", "teacher")
    departures.transfer(admin, teacher.pk, to=heir.pk, kinds=["class"], reason="Upset by Grace.")
    departures.set_active(admin, teacher.pk, False)
    erase(admin, "Grace Park")
    answer_names(admin, lambda asked: True)
    assert "Grace" not in everything_stored()


def test_an_admins_no_stands_when_a_name_beside_it_is_replaced(teacher, admin):
    lesson = said(Lesson(teacher, WITH_GRACE), "Ana", "Grace Park says grace. grace is mean")
    request = request_for(admin, "Grace Park", "erasure")
    asked = [each.question for each in erasing.plan(admin, request.pk).mentions]
    erasing.erase(admin, request.pk, not_names=[asked[1].key])
    answer_names(teacher, lambda asked: True)
    assert lines_of(lesson) == ["[name] says grace. [name] is mean"]
