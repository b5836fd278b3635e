from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from people.refusals import Invalid
from records import files, goals, measures, meetings, progress
from records.tallies import Marks
from sessions_app import attendance
from tests.cast import Therapy
from tests.files import csv_rows, sheet_rows, text_of
from tests.forms import FormReader

MARKS = {"I": "independent", "v": "prompted:Verbal", "g": "prompted:Gesture", "x": "missed"}
MARKS |= {"p": "passed", "n": "no_opportunity"}
# Ten Mondays from 11 January, against “4 of 5 across three sessions running”. None is an absence.
WEEKS = ["Ivvxx", "IIvgxp", None, "IIIIv", "IIIvx", "IIIIxp", "pp", "IIIII", None, "IIIIIIIgn"]
PERCENTAGES = [20, 40, None, 80, 60, 80, None, 100, None, 87.5]
MASTERED = date(2027, 3, 15)  # weeks 6, 8 and 10: the pass and the absence between break nothing
TERM = date(2027, 1, 1), date(2027, 3, 31)


@pytest.fixture
def term(teacher, time_machine):
    time_machine.move_to("2027-01-04T16:00Z", tick=False)
    group = Therapy(teacher)
    goal = group.goal("Ana", baseline=10)

    def hold(marks):
        time_machine.shift(timedelta(weeks=1))
        minutes = {group.client("Ben").pk: 45, goal.client_id: 45 if marks else 0}
        meeting = meetings.log_on_paper(
            teacher, group=group.group.pk, title="Cards", starts_at=timezone.now(), minutes=minutes
        )
        counts = {MARKS[letter]: marks.count(letter) for letter in marks or ""}
        meetings.correct(teacher, meeting.pk, marks=Marks({goal.pk: counts}))

    for marks in WEEKS:
        hold(marks)
    return SimpleNamespace(goal=goal, client=goal.client, hold=hold)


def test_ten_weeks_with_absences_and_passes(term, teacher):
    (course,) = progress.courses(term.client)
    assert [point.result.score for point in course.points] == PERCENTAGES
    assert course.met_on == MASTERED
    assert progress.courses(term.client, last=MASTERED - timedelta(days=1))[0].met_on is None
    assert progress.courses(term.client, first=MASTERED)[0].met_on == MASTERED
    for format in ("pdf", "docx"):
        text = text_of(format, files.progress_file(teacher, term.client.pk, format, *TERM).content)
        for expected in (
            "15 March 2027",
            "26 of 38 trials (68%)",
            "7 of 38 trials (18%)",
            "of 10 held",
        ):
            assert expected in text
        assert "independent in 7 of 8 (88%); 1 with a prompt (Gesture)" in text


def test_the_service_log_has_each_date_and_its_minutes(term, teacher):
    book, raw = (
        files.service_log_file(teacher, term.client.pk, format, *TERM).content
        for format in ("xlsx", "csv")
    )
    for rows in (sheet_rows(book, "Service"), csv_rows(raw)):
        assert [int(row["minutes"]) for row in rows] == [45 if marks else 0 for marks in WEEKS]
        assert (rows[0]["date"], rows[0]["start"], int(rows[0]["group_size"])) == (
            "2027-01-11",
            "10:00",
            2,
        )


def test_editing_a_goal_leaves_old_data_as_it_was(term, teacher):
    before = progress.courses(term.client)[0]
    harder = goals.examples()[0] | {"target": 5, "prompt_levels": ["Card"], "wording": "New words."}
    goals.edit_goal(teacher, term.goal.pk, **harder)
    after = progress.courses(term.client)[0]
    assert (after.points, after.met_on) == (before.points, None)
    report = files.progress_file(teacher, term.client.pk, "pdf", *TERM).content
    assert "4 of 5 independently, across 3 sessions running. Met on 15 March" in text_of(
        "pdf", report
    )
    term.hold("IIIIx")
    assert progress.courses(term.client)[0].points[-1].result.met is False
    with pytest.raises(Invalid, match="measure is fixed"):
        goals.edit_goal(teacher, term.goal.pk, **goals.examples()[2])


@pytest.mark.parametrize(
    ("letters", "met"),
    [("I", None), ("IIx", None), ("IIII", True), ("Ixx", False), ("vvvvv", False)],
)
def test_too_few_trials_are_judged_only_when_the_rest_could_not_matter(letters, met):
    terms = SimpleNamespace(target=4, out_of=5)
    assert measures.result("trials", terms, [MARKS[letter] for letter in letters]).met is met


@given(st.sampled_from(["trials", "count", "rating", "scaling"]), st.data())
def test_passes_and_missing_chances_never_change_a_score(measure, data):
    terms = SimpleNamespace(target=1, out_of=5, at_most=False, prompt_levels=["Verbal"])
    marks = data.draw(st.lists(st.sampled_from([*measures.labels(measure, terms)])))
    scored = [mark for mark in marks if mark not in ("passed", "no_opportunity")]
    whole, without = (measures.result(measure, terms, each) for each in (marks, scored))
    assert (whole.score, whole.met) == (without.score, without.met)
    assert (whole.score is None) == (not scored)


@pytest.mark.parametrize(
    ("example", "marks", "said"),
    [
        (2, ["1", "1", "passed"], "counted 2; passed once"),
        (2, ["0"], "counted 0"),
        (3, ["4", "5"], "rated 4.5 of 5"),
        (4, ["-1", "1"], "+1, “Says so at the time, unaided”"),
        (4, ["no_opportunity"], "no opportunity"),
    ],
)
def test_the_other_measures(teacher, example, marks, said):
    group = Therapy(teacher)
    goal = group.goal("Ana", example)
    group.open().start().mark(goal, *marks)
    group.end()
    (course,) = progress.courses(goal.client)
    assert progress.summary(course, course.points[0]) == said
    today = timezone.localdate()
    assert files.progress_file(teacher, goal.client_id, "pdf", today - timedelta(1), today).content


@pytest.mark.parametrize(
    ("wrong", "field"),
    [({"target": 6}, "target"), ({"out_of": None}, "out_of"), ({"baseline": 120}, "baseline"),
     ({"measure": "scaling", "target": 0}, "anchors")],
)  # fmt: skip
def test_a_goal_that_makes_no_sense_is_refused(teacher, wrong, field):
    with pytest.raises(Invalid) as refused:
        Therapy(teacher).goal("Ana", **wrong)
    assert refused.value.field == field


def test_a_late_tally_is_judged_by_its_own_days_criterion(term, teacher, time_machine):
    time_machine.shift(timedelta(days=1))
    goals.edit_goal(teacher, term.goal.pk, **goals.examples()[0] | {"target": 5})
    forgotten = term.client.visits.filter(attendance__seconds=None).last()
    tally = {term.goal.pk: {"independent": 4, "missed": 1}}
    meetings.correct_visit(teacher, forgotten.pk, minutes=45, marks=Marks(tally))
    (course,) = progress.courses(term.client, last=MASTERED)
    assert (course.terms.target, course.met_on) == (4, MASTERED - timedelta(weeks=1))


def test_marks_for_someone_who_turns_out_absent_are_not_scored(teacher):
    group = Therapy(teacher)
    goal = group.goal("Ana", running=1)
    group.open().start().mark(goal, *["independent"] * 5)
    attendance.mark(teacher, group.id, group.participant("Ana").pk, "absent")
    group.end()
    (course,) = progress.courses(goal.client)
    assert (course.points[0].result.score, course.met_on) == (None, None)


def test_the_tally_page_saves_a_nought_and_a_stale_tab_undoes_nothing(teacher, browser_of):
    group, client = Therapy(teacher), browser_of(teacher)
    goal = group.goal("Ana", 2, at_most=True, running=1)
    ana, ben = (group.open().start().end()["Ana"].visit, group.end()["Ben"].visit)
    url = f"/meetings/{ana.meeting.pk}/"
    fields = FormReader(client.get(url).text).fields
    client.post(url, fields | {f"{ana.pk}-count/{goal.pk}/1": "0"})
    client.post(url, fields | {str(ben.client.student_id): "25"})
    ben.attendance.refresh_from_db()
    (point,) = progress.courses(goal.client)[0].points
    assert (point.result.score, point.result.met, ben.minutes) == (0, True, 25)
