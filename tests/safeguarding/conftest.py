import pytest

from people.models import Role
from tests.cast import make_colleague
from tests.debrief.conftest import answer, exported, made, reach, seen  # noqa: F401


@pytest.fixture
def lead(teacher):
    """The school's only safeguarding lead."""
    teacher.roles = [role for role in teacher.roles if role != Role.LEAD]
    teacher.save()
    return make_colleague(teacher, "lead", Role.LEAD)
