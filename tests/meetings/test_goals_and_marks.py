import html
import json
import re
from datetime import date

import pytest

from people.refusals import Invalid, Refused
from records import goals, measures, observing, progress, visits
from records.models import Goal, Terms
from sessions_app import pairing
from tests.cast import screen
from tests.forms import FormReader

TRIALS = goals.examples()[0]
RATED = {"label": "Calm", "wording": "Stays calm.", "measure": "rating", "target": 4, "running": 1}


def keys_on(group, actor):
    """Each key of the pad, by what it says."""
    pad = json.loads(screen(group, actor))["regions"]["pad"]
    found = re.findall(r"data-send='([^']*)'[^>]*>([^<]*)<", pad)
    return {html.unescape(label): json.loads(command) for command, label in found}


@pytest.fixture
def phone(group, teacher):
    return lambda: pairing.identify(pairing.pair(pairing.offer(teacher, group.id).code, "::1"))


@pytest.mark.parametrize(("applies", "met"), [("from_now", 1), ("since_edit", 0), ("always", 0)])
def test_a_mistyped_criterion_is_corrected_for_past_sessions(group, teacher, later, applies, met):
    goal = group.goal("Ana", target=1, running=1)
    group.open().start().mark(goal, "independent", *["missed"] * 4)
    group.end()
    later(days=1)
    goals.edit_goal(teacher, goal.pk, **TRIALS | {"running": 1, "applies": applies})
    (course,) = progress.courses(goal.client)
    assert (len(course.met), course.points[0].result.met) == (met, bool(met))
    assert teacher.organisation.audit.filter(action="goal.correct").exists() == (not met)


def test_a_correction_cannot_drop_a_level_that_has_marks(group, teacher):
    goal = group.goal("Ana")
    group.open().start().mark(goal, "prompted:Model")
    with pytest.raises(Invalid, match="“Model”"):
        goals.edit_goal(
            teacher, goal.pk, **TRIALS | {"prompt_levels": ["Cue"], "applies": "always"}
        )


def test_a_goal_with_marks_is_deleted_only_knowingly(group, teacher, sign, text):
    unused, goal = group.goal("Ben"), group.goal("Ana")
    group.open().start().mark(goal, "independent")
    signed = sign(note := group.end()["Ana"])
    goals.delete_goal(teacher, unused.pk)
    with pytest.raises(Refused, match="has marks"):
        goals.delete_goal(teacher, goal.pk)
    goals.delete_goal(teacher, goal.pk, with_marks=True)
    assert not Goal.objects.exists()
    assert f"Was: {TRIALS['label']}: independent in 1 of 1" in text(note).removeprefix(signed)


def test_an_old_pad_still_means_what_it_shows(group, teacher, phone):
    goal = group.goal("Ana")
    group.open().start()
    paired = phone()
    labelled, letter = keys_on(group, paired)["Not yet"], keys_on(group, teacher)["E"]
    levels = ["Picture", *goals.usual_levels()]
    goals.edit_goal(teacher, goal.pk, **TRIALS | {"prompt_levels": levels})
    assert [group.mark(goal, key["mark"]).mark for key in (labelled, letter)] == ["missed"] * 2


def test_a_new_goal_reaches_an_open_pad(group):
    group.goal("Ana")
    group.open().start()
    before = group.session.pulse.answers
    group.goal("Ben")
    assert group.session.pulse.answers > before


def test_undo_names_this_devices_last_mark(group, teacher, phone):
    goal = group.goal("Ana")
    group.open().start()
    paired = phone()
    theirs = observing.observe(paired, group.id, goal.pk, "missed")
    mine = group.mark(goal, "independent")
    assert keys_on(group, teacher)["Undo Ana 1, A"]["observation"] == str(mine.pk)
    undo = keys_on(group, paired)[f"Undo Ana: {TRIALS['label']}, Not yet"]
    assert undo["observation"] == str(theirs.pk)


def test_a_mark_that_arrives_late_goes_to_the_meeting_that_it_was_tapped_in(
    group, teacher, later, phone, sign, text
):
    goal = group.goal("Ana")
    group.open().start()
    paired = phone()
    meeting = keys_on(group, paired)["Independent"]["meeting"]
    sign(note := group.end()["Ana"])
    observing.observe(paired, group.id, goal.pk, "independent", "first", meeting)
    assert f"Now: {TRIALS['label']}: independent in 1 of 1" in text(note)
    later(days=1)
    visits.resume_debrief(teacher, group.id)
    observing.observe(teacher, group.id, goal.pk, "missed", "second", meeting)
    group.end()
    assert [point.result.trials for point in progress.courses(goal.client)[0].points] == [2, 0]


@pytest.mark.parametrize(("typed", "score"), [("4", 4), ("3, 4", 3.5), ("44", None)])
def test_a_paper_rating_is_typed_as_itself(group, teacher, browser_of, typed, score):
    goal = goals.add_goal(teacher, group.client("Ana").pk, **RATED)
    visit, client = group.open().start().end()["Ana"].visit, browser_of(teacher)
    url = f"/meetings/{visit.meeting.pk}/"
    fields = FormReader(client.get(url).text).fields
    first_box = next(name for name in fields if str(goal.pk) in name)
    reply = client.post(url, fields | {first_box: typed})
    assert progress.courses(goal.client)[0].points[0].result.score == score
    assert ("whole numbers from 1 to 5" in reply.text) == (score is None)


def test_a_report_has_no_goal_that_was_set_after_its_dates(group):
    goal = group.goal("Ana")
    assert progress.courses(goal.client, date(2026, 9, 1), date(2026, 12, 18)) == []
    assert len(progress.courses(goal.client, date(2026, 9, 1), date(2027, 1, 4))) == 1


@pytest.mark.parametrize(
    ("marks", "said"),
    [("4" * 24 + "3", "3.96"), ("44", "4"), ("3334", "3.3"), ("4" * 299 + "5", "4.003")],
)
def test_a_mean_is_never_rounded_onto_its_target(marks, said):
    terms = Terms(target=4)
    found = measures.result("rating", terms, list(marks))
    assert measures.describe("rating", terms, found) == f"rated {said} of 5"


def test_rewording_from_now_on_leaves_a_signed_note_alone(group, teacher, later, sign, text):
    goal = group.goal("Ana")
    signed = sign(note := group.open().start().end()["Ana"])
    later(weeks=1)
    goals.edit_goal(teacher, goal.pk, **TRIALS | {"label": "A new aim"})
    assert text(note) == signed
