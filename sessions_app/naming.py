from collections.abc import Iterable

from people.models import Student
from sessions_app.models import Participant


def every_name(students: Iterable[Student]) -> set[str]:
    """With the names that they went by in past sessions, which old text may still hold."""
    students = list(students)
    past = Participant.objects.filter(student__in=students).values_list("name", flat=True)
    return {*past, *(s.name for s in students), *(s.preferred_name for s in students)}
