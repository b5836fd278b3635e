import re

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from benchmarks.routes import routes
from debrief.reports.formats import RENDERERS
from debrief.reports.session import report_for, session_document
from people import groups
from people.rosters import importing, read_roster
from people.tokens import issue_token
from records import caseload, follow_ups, observing
from records.models import Observation
from sessions_app import pairing
from sessions_app.actors import SharedScreen
from tests.cast import Lesson, Therapy, make_colleague, screen
from tests.files import text_of


def test_a_colleague_sees_the_same_whether_or_not_a_student_is_in_therapy(
    teacher, browser_of, rolled_back, wait
):
    therapist = make_colleague(teacher, "therapist", "therapist")
    lesson = Lesson(teacher, names="Ana Díaz\nBen\nCy")
    lesson.group.students.filter(preferred_name="Ana").update(external_id="7")
    client = browser_of(teacher, HTTP_AUTHORIZATION=f"Token {issue_token(teacher)[1]}")
    known = {"<uuid:session_id>": lesson.id, "<uuid:group_id>": lesson.group.pk}
    urls = [re.sub("|".join(known), lambda m: str(known[m[0]]), route) for route, _view in routes()]
    skipped = ("/api/v1/", "/api/v1/schema/", "/settings/second-factor/")
    urls = [url for url in urls if "<" not in url and url not in skipped]
    teacher.roles = ["teacher"]
    teacher.save()

    def everything():
        return [
            re.sub(rb'"\w{64}"|name="visit" value="[^"]*"', b"", client.get(url).content)
            for url in urls
        ]

    without = everything()
    therapy = Therapy(therapist, names="Ben\nCy")
    importing.import_roster(
        therapist, therapy.group.pk, read_roster("Name,ID\nAna Díaz,7").students
    )
    goal = therapy.goal("Ana")
    therapy.open().start().mark(goal, "missed")
    therapy.end()
    therapy.again()  # at the same time as the class
    follow_ups.flag(therapist, student=goal.client.student_id)
    groups.rename_student(
        therapist, therapy.group.pk, goal.client.student_id, name="A D", preferred_name="A"
    )
    assert everything() == without
    with pytest.raises(Http404):
        groups.include_student(teacher, lesson.group.pk, goal.client.student_id)


def test_a_student_in_two_groups_is_one_client_with_one_timeline(teacher):
    first, second = Therapy(teacher), Therapy(teacher, names="Ben\nCy")
    ana = first.client("Ana")
    groups.include_student(teacher, second.group.pk, ana.student_id)
    for group in (first, second):
        group.open().start().end()
    assert second.client("Ana") == ana
    assert ana.visits.count() == 2
    alone = caseload.one_to_one(teacher, ana.pk)
    assert (list(alone.students.all()), caseload.one_to_one(teacher, ana.pk)) == (
        [ana.student],
        alone,
    )


def test_only_a_paired_device_is_told_a_goals_label_and_nobody_a_score(teacher):
    group = Therapy(teacher).open().start()
    goal = group.goal("Ana")
    lines, line = group.lines + 3, group.begin_scene().last_move
    mark = group.mark(goal, "missed")
    assert (mark.line, group.lines) == (line, lines)
    phone = pairing.identify(pairing.pair(pairing.offer(teacher, group.id).code, "test"))
    assert "Asks for a break" in screen(group, phone)
    assert "too much" not in screen(group, phone)
    shared = SharedScreen(group.id, teacher.pk)
    for looking in (
        [teacher],
        [teacher, "console"],
        [phone, "projector"],
        [shared],
        [group.players["Ana"]],
    ):
        assert not re.search("Asks for a break|Independent|Not yet|missed", screen(group, *looking))
    for actor in (shared, group.players["Ana"]):
        with pytest.raises(PermissionDenied):
            observing.observe(actor, group.id, goal.pk, "independent")
    for _retry in range(2):
        observing.observe(phone, group.id, goal.pk, "A", "one-request")
    observing.undo(phone, group.id, mark.pk)
    assert [each.mark for each in Observation.objects.all()] == ["independent"]


def test_a_follow_up_stays_on_today_until_closed_and_is_in_no_report(lesson, teacher, browser_of):
    before, ben = lesson.lines, lesson.participant("Ben")
    for _tap in range(2):
        follow_ups.flag_in_session(teacher, lesson.id, ben.pk)
    (flag,) = follow_ups.still_open(teacher)
    client = browser_of(teacher)
    client.post("/follow-ups/", {f"{flag.pk}-text": "Seemed tearful.", f"{flag.pk}-was": flag.text})
    assert lesson.lines == before
    assert "Seemed tearful." in client.get("/").text
    lesson.debrief()
    report = session_document(report_for(teacher, lesson.id))
    shown = [text_of(format, render(report)) for format, render in RENDERERS.items()]
    assert not any("tearful" in text for text in (*shown, screen(lesson, teacher)))
    client.post("/follow-ups/", {"close": flag.pk})
    assert "Seemed tearful." not in client.get("/").text


def test_consent_and_topics_are_raised_before_a_session_and_never_shown_to_the_group(
    teacher, browser_of
):
    group = Therapy(teacher)
    needs = {"consent": "withdrawn", "access_needs": "Types to talk", "avoid": "canteen, hospitals"}
    caseload.update_client(teacher, group.client("Ana").pk, **needs)
    page = browser_of(teacher).get(f"/sessions/{group.id}/").text
    for words in ("refused or withdrawn", "Types to talk", "This scenario mentions: canteen."):
        assert words in page
    assert "hospitals" not in browser_of(teacher).get(f"/sessions/{group.open().id}/run/").text
