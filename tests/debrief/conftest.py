import pytest

from debrief import exporting
from debrief.answering import save_answer
from debrief.leading import go_to_phase
from debrief.reading import read_debrief


@pytest.fixture
def reach():
    """Takes a lesson to its first prompt of some kind, and gives that prompt's id."""

    def reach(lesson, kind, unnamed=False):
        for phase in lesson.debrief().phases:
            for prompt in phase.prompts:
                if (prompt.kind, prompt.unnamed) == (kind, unnamed):
                    go_to_phase(lesson.teacher, lesson.id, phase.position)
                    return prompt.id
        raise AssertionError(f"No {kind} prompt")

    return reach


@pytest.fixture
def answer():
    def answer(lesson, prompt, name, *values, **more):
        return save_answer(lesson.players[name], lesson.id, prompt, values, **more)

    return answer


@pytest.fixture
def seen():
    def seen(lesson, prompt, name=None):
        return read_debrief(lesson.players.get(name, lesson.teacher), lesson.id).prompt(prompt)

    return seen


@pytest.fixture
def made():
    """Runs an export's task, and gives its file."""

    def made(export):
        exporting.make_export(export.pk)
        with exporting.finished_export(export.requested_by, export.pk).file.open() as file:
            return file.read()

    return made


@pytest.fixture
def exported(made):
    def exported(lesson, format, **more):
        return made(exporting.request_export(lesson.teacher, lesson.id, format, **more))

    return exported
