from datetime import date, timedelta

import pytest
from django.utils import timezone

from debrief import leading
from debrief.reports.building import build_report
from debrief.reports.group import build_group_report
from debrief.review import submitting
from people import groups
from people.models import Action
from people.refusals import Invalid, Refused
from records import discharge, meetings, notes, progress, visits
from records.oversight import retention
from records.oversight.overview import overview
from records.tallies import Marks
from sessions_app import attendance, clock, stages
from sessions_app.models import Meeting
from tests.cast import Lesson, Therapy, erase
from tests.forms import FormReader

YEAR = date(2027, 1, 1), date(2027, 12, 31)


@pytest.fixture
def on_paper(group, teacher, later):
    later(days=10)

    def log(ago=timedelta(hours=2), of=group, **more):
        about = {"title": "Cards", "starts_at": timezone.now() - ago, "length": 30} | more
        return meetings.log_on_paper(teacher, group=of.group.pk, **about)

    return log


def note_of(group, meeting, name):
    return notes.notes_of(group.teacher).of(meeting).get(visit__client=group.client(name))


def test_a_paper_session_is_moved_and_its_signed_note_says_so(
    group, teacher, on_paper, service_log, sign, text
):
    meeting = on_paper()
    signed = sign(note := note_of(group, meeting, "Ana"))
    meetings.correct(teacher, meeting.pk, starts_at=meeting.starts_at - timedelta(days=2, hours=-3))
    assert service_log("date", "start", "minutes") == [("2027-01-12", "10:00", 30)] * 4
    assert text(note).startswith(signed)
    assert "Was: 14 January 2027, 07:00 to 07:30" in text(note)
    assert "Now: 12 January 2027, 10:00 to 10:30" in text(note)
    assert teacher.organisation.audit.filter(action=Action.MEETING_CHANGE, sealed=True).count() == 1


def test_a_voided_meeting_counts_nowhere_until_it_is_restored(
    group, teacher, on_paper, service_log, sign, text
):
    def counted():
        return (
            len(service_log("minutes")),
            notes.unsigned(teacher).count(),
            len(progress.courses(goal.client)[0].points),
            len(build_group_report(teacher, group.group.pk, *YEAR).sessions),
            overview(teacher, *YEAR, suppress=False).months[0].sessions,
        )

    goal, meeting = group.goal("Ana"), on_paper()
    meetings.correct(teacher, meeting.pk, marks=Marks({goal.pk: {"independent": 5}}))
    sign(note := note_of(group, meeting, "Ana"))
    for _twice in range(2):
        meetings.set_voided(teacher, meeting.pk, True)
    assert counted() == (0, 0, 0, 0, 0)
    assert text(note).count("Now: This meeting was voided") == 1
    with pytest.raises(Refused, match="voided"):
        sign(note_of(group, meeting, "Ben"))
    meetings.set_voided(teacher, meeting.pk, False)
    assert counted() == (4, 3, 1, 1, 1)
    actions = teacher.organisation.audit.filter(action__startswith="meeting")
    assert [each.action for each in actions] == ["meeting.restore", "meeting.void", "meeting.log"]


def test_nobody_can_be_logged_in_two_places(group, teacher, on_paper):
    first = on_paper()
    with pytest.raises(Invalid, match="also recorded at “Cards” from 07:00 to 07:30"):
        on_paper(ago=timedelta(minutes=115))
    second = on_paper(ago=timedelta(minutes=90))
    with pytest.raises(Invalid, match="also recorded"):
        meetings.correct(teacher, first.pk, minutes={group.client("Ana").pk: 31})
    meetings.set_voided(teacher, first.pk, True)
    meetings.correct(teacher, second.pk, starts_at=first.starts_at)
    with pytest.raises(Invalid, match="also recorded"):
        meetings.set_voided(teacher, first.pk, False)


def test_a_visits_start_can_be_corrected_through_the_api(
    group, teacher, on_paper, service_log, api
):
    visit = note_of(group, on_paper(), "Ana").visit

    def patch(**fields):
        return api(teacher).patch(f"/api/v1/visits/{visit.pk}/", fields, format="json")

    assert patch(starts_at="2027-01-14T07:10", minutes=20).status_code == 200
    assert service_log("start", "minutes")[:2] == [("07:10", 20), ("07:00", 30)]
    assert patch(starts_at="2027-01-11T07:10").status_code == 200
    assert service_log("date", "start")[:2] == [("2027-01-11", "07:10"), ("2027-01-11", "07:00")]
    assert (
        patch(title="Another").status_code == patch(starts_at="2028-01-01T09:00").status_code == 400
    )


def test_only_those_in_the_group_on_the_day_can_have_missed_it(
    group, teacher, on_paper, service_log
):
    ben = group.goal("Ben").client
    (eve,) = groups.add_students(teacher, group.group.pk, names="Eve Sample")
    groups.remove_student(teacher, group.group.pk, ben.student_id)
    assert ben.student.past_memberships.exists()
    on_paper(ago=timedelta(days=5), minutes={eve.pk: 0, ben.pk: 0})
    assert [name[:3] for (name,) in service_log("client")] == ["Ana", "Ben", "Cy ", "Dee"]
    today = on_paper(ago=timedelta(), minutes={eve.pk: 0})
    assert [name[:3] for (name,) in service_log("client")[4:]] == ["Ana", "Cy ", "Dee", "Eve"]
    meetings.correct(teacher, today.pk, starts_at=timezone.now() - timedelta(days=2))
    assert "Eve Sample" not in str(service_log("client"))


def test_the_size_follows_a_correction_and_not_an_erasure(
    teacher, admin, later, service_log, sign, text
):
    trio = Therapy(teacher, names="Ana Díaz\nBen Okafor\nCy Lee").open().start()
    later(minutes=30)
    waiting = trio.end()
    sign(waiting["Ana"])
    meetings.correct_visit(teacher, waiting["Cy"].visit_id, minutes=0, marks=Marks())
    assert "Now: 4 January 2027, 09:00 to 09:30 (30 min), group of 2." in text(waiting["Ana"])
    assert [p.present for p in build_report(teacher, trio.id).people] == [True, True, False]
    erase(admin, "Ben Okafor")
    assert service_log("client", "group_size") == [("Ana Díaz", 2), ("Cy Lee", 2)]


def test_a_class_that_was_ended_late_is_corrected_in_one_box(teacher, reviewer, later, browser_of):
    lesson, client = Lesson(teacher).open().start(), browser_of(teacher)
    later(minutes=25)
    lesson.debrief()
    later(minutes=80)
    stages.end_session(teacher, lesson.id)
    submitting.submit(teacher, lesson.id)
    assert "Was it ended late?" in browser_of(teacher).get(f"/sessions/{lesson.id}/report/").text
    client, url = browser_of(teacher), f"/meetings/{lesson.session.meetings.get().pk}/"
    fields = FormReader(client.get(url).text).fields
    client.post(url, fields | {"debrief_minutes": "20"})
    client.post(url, fields | {str(lesson.participant("Dee").student_id): "0"})  # an older tab
    report = build_report(teacher, lesson.id)
    assert [figure.number for figure in report.figures[:3]] == [25, 20, 3]
    assert [person.minutes for person in report.people] == [45, 45, 45, 0]
    assert len(submitting.revisions_of(teacher, lesson.id)) == 2


def test_a_class_on_paper_is_listed_counted_and_expires(teacher, on_paper, later, browser_of):
    lesson = Lesson(teacher)
    on_paper(of=lesson, debrief_minutes=10, instead_of=lesson.id)
    assert "On paper" in browser_of(teacher).get("/").text
    (held,) = build_group_report(teacher, lesson.group.pk, *YEAR).sessions
    assert (held.present, held.play_minutes, held.debrief_minutes) == (4, 20, 10)
    assert not teacher.clients.filter(student__groups=lesson.group).exists()
    later(days=70)
    retention.set_policy(teacher, {"sessions": 1})
    retention.apply_policies()
    assert not Meeting.objects.exists()


def test_more_minutes_fill_what_a_latecomer_missed(group, teacher, later, text):
    def mark(now):
        attendance.mark(teacher, group.id, group.participant("Dee").pk, now)

    group.open()
    mark("absent")
    group.start()
    later(minutes=23)
    mark("here")
    later(minutes=22)
    note = group.end()["Dee"]
    meetings.correct_visit(teacher, note.visit_id, minutes=45, marks=Marks())
    assert "09:00 to 09:45 (45 min)" in text(note)
    assert {person.attendance for person in build_report(teacher, group.id).people} == {"Present"}


def test_taking_a_long_pause_out_leaves_the_play(group, teacher, later):
    group.open().start()
    later(minutes=20)
    clock.pause(teacher, group.id)
    later(minutes=60)
    visits = [note.visit for note in group.end().values()]
    spent = {visit.client_id: 20 for visit in visits}
    assert meetings.correct(teacher, visits[0].meeting.pk, minutes=spent).play_minutes == 20


def test_a_signed_note_learns_that_there_was_no_debrief(group, teacher, sign, text):
    group.open().start().debrief()
    leading.go_to_phase(teacher, group.id, 1)
    signed = sign(note := group.end()["Ana"])
    meetings.correct(teacher, note.visit.meeting.pk, debriefed=False)
    assert "Now: Role-played “A seat at lunch” (Self-Talk).\n" in text(note).removeprefix(signed)


def test_a_discharged_client_is_not_at_a_resumed_debrief(group, teacher, later, service_log):
    group.open().start().end()
    discharge.set_discharged(teacher, group.client("Dee").pk, True)
    later(days=6)
    visits.resume_debrief(teacher, group.id)
    group.end()
    assert service_log("client", "group_size")[4:] == [
        (name, 3) for name in ("Ana Díaz", "Ben Okafor", "Cy Lee")
    ]


def test_a_peer_who_is_taken_off_a_meeting_stays_masked(group, teacher, on_paper, text):
    ben, meeting = group.goal("Ben").client, on_paper(title="Cards with Ben Okafor")
    meetings.correct(teacher, meeting.pk, minutes={ben.pk: 0})
    groups.remove_student(teacher, group.group.pk, ben.student_id)
    ben.visits.all().delete()
    meetings.correct(teacher, meeting.pk, minutes={ben.pk: None})
    assert not ben.student.attendance.exists()
    assert "Cards with a peer" in text(note_of(group, meeting, "Ana"))


def test_only_those_on_a_live_sessions_list_can_be_given_minutes(group, teacher, later):
    visit = group.open().start().end()["Ana"].visit
    (eve,) = groups.add_students(teacher, group.group.pk, names="Eve Sample")
    for wrong in ({eve.pk: 30}, {visit.client_id: None}, {visit.client_id: 10**10}):
        with pytest.raises(Invalid):
            meetings.correct(teacher, visit.meeting.pk, minutes=wrong)
    with pytest.raises(Invalid, match="0 to 600"):
        meetings.correct_visit(
            teacher, visit.pk, starts_at=visit.starts_at, minutes=10**10, marks=Marks()
        )


def test_a_peer_who_is_erased_during_the_session_still_counts(teacher, admin, later, service_log):
    pair = Therapy(teacher, names="Ana Díaz\nBen Okafor").open()
    stages.start_play(teacher, pair.id, ["romeo", "hamlet"])
    later(minutes=10)
    erase(admin, "Ben Okafor")
    pair.end()
    assert service_log("client", "group_size") == [("Ana Díaz", 2)]


def test_retention_takes_a_group_whose_only_meeting_is_empty(teacher, admin, on_paper, later):
    pair = Therapy(teacher, names="Eve Sample\nFi Example")
    fi = pair.client("Fi")
    meeting = on_paper(of=pair, minutes={fi.pk: 0})
    erase(admin, "Eve Sample")
    meetings.correct(teacher, meeting.pk, minutes={fi.pk: None})
    later(days=70)
    retention.set_policy(teacher, {"sessions": 1, "therapy": 1, "groups": 1})
    retention.apply_policies()
    assert not teacher.groups.exists()
