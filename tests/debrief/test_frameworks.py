import re

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from debrief import leading
from debrief.answering import save_answer
from debrief.frameworks import authoring, library
from debrief.moments import FACTS, find_moments
from debrief.reports.session import report_for, session_document
from people.refusals import Invalid
from sessions_app import playing, practice
from sessions_app.content.authoring import portable
from tests.cast import Lesson, Suspects, screen
from tests.forms import FormReader


@pytest.mark.parametrize("game", [Lesson, Suspects])
@pytest.mark.parametrize("framework", library.built_in())
def test_every_framework_runs_after_each_game_and_has_a_short_form(teacher, game, framework):
    lesson = game(teacher, real_dice=False, relaxed=True)
    authoring.choose(teacher, lesson.id, framework=framework)
    lesson.open().start()
    for _ in range(60):
        table = lesson.table
        if move := practice.choose(table, [*table.seats, table.game.host], timezone.now()):
            playing.make_move(teacher, lesson.ref, move)
    leading.reveal(teacher, lesson.id)
    whole = library.for_session(lesson.session)
    for phase, step in zip(lesson.debrief().phases, whole.phases, strict=True):
        leading.go_to_phase(teacher, lesson.id, phase.position)
        assert phase.script
        assert phase.follow_ups
        for prompt, question in zip(phase.prompts, step.questions, strict=True):
            assert not re.search(r"[{\[]", prompt.at(1).text)
            for sample in question.samples:
                save_answer(lesson.players["Ana"], lesson.id, prompt.id, sample.split("|"))
        for looking in ([lesson.players["Ana"]], [teacher], [teacher, "projector"]):
            assert phase.title in screen(lesson, *looking)
    assert any(prompt.at(1).quotes for prompt in lesson.debrief().prompts)
    assert session_document(report_for(teacher, lesson.id)).blocks
    for moment in find_moments(lesson.table):
        assert set(FACTS[moment.kind]) <= set(moment.facts)

    short = library.for_lesson(library.built_in()[framework], lesson.session.lesson, short=True)
    kinds = [question.kind for step in short.phases for question in step.questions]
    assert (kinds[0], kinds[-2:]) == ("aloud", ["try", "comfort"])
    assert len(kinds) < sum(len(step.questions) for step in whole.phases)


def test_spent_tokens_and_the_loudest_voice_are_moments(lesson):
    lesson.play_scene().begin_scene()
    lesson.move("Ana", "build", text="Run.")
    lesson.move("Cy", "object", thought=2, dice=[9])
    lesson.move("Cy", "spend", on="othello", dice=[8])
    facts = {moment.kind: moment.facts for moment in find_moments(lesson.table)}
    assert facts["spent"]["tokens"] == "1 token"
    assert facts["loudest"] == {"voice": "Romeo", "kept": "3", "total": "5"}


@pytest.mark.parametrize("framework", library.built_in())
def test_the_editor_keeps_every_word_and_can_add_and_remove(teacher, browser_of, framework):
    client = browser_of(teacher)
    url = client.post(f"/frameworks/{framework}/copy/").url
    copy, fields = library.browse(teacher)[-1], FormReader(client.get(url).text).fields
    assert client.post(url, fields, follow=True).redirect_chain
    assert library.browse(teacher)[-1] == copy

    new = f"phases-{len(copy.phases)}"
    added = {f"{new}-title": "Mine", f"{new}-script": "Go.", f"{new}-questions-0-text": "Tea?"}
    refused = client.post(url, fields | added | {f"{new}-questions-0-kind": "choice"}).text
    assert "at least two choices" in refused
    assert "Tea?</textarea>" in refused
    client.post(url, fields | added | {"phases-0-DELETE": "on"})
    titles = [step.title for step in library.browse(teacher)[-1].phases]
    assert titles == [*(step.title for step in copy.phases[1:]), "Mine"]


def test_a_wording_may_use_only_facts_that_its_moment_has(teacher):
    data = portable(library.built_in()["gibbs"])
    with pytest.raises(PermissionDenied):
        authoring.edit_framework(teacher, "gibbs", data)
    data["phases"][0]["questions"][0]["moments"] = {"freeze": "Why, {voice}?"}
    with pytest.raises(Invalid, match=r"“freeze” has no \{voice\}"):
        authoring.write_framework(teacher, data)
