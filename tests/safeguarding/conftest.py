import pytest

from people.models import Role
from sessions_app.models import Concern
from tests.cast import make_colleague
from tests.debrief.conftest import answer, exported, made, reach, seen  # noqa: F401
from tests.safeguarding.words import REAL


@pytest.fixture
def lead(teacher):
    """The school's only safeguarding lead."""
    teacher.roles = [role for role in teacher.roles if role != Role.LEAD]
    teacher.save()
    return make_colleague(teacher, "lead", Role.LEAD)


@pytest.fixture
def concern(lesson):
    lesson.move("gm", "scene", text="The tray tips.")
    lesson.move("Ben", "open", text=REAL)
    return Concern.objects.get()
