import pytest

from people import groups
from people.models import Group, Student
from people.refusals import Invalid, Refused


def test_a_list_past_the_limit_saves_nothing(teacher):
    with pytest.raises(Invalid, match="up to 200"):
        groups.create_group(teacher, name="Year 9", names="Sam\n" * 201)
    assert not Group.objects.exists()


def test_deleting_a_group_takes_its_names_with_it(teacher):
    group = groups.create_group(teacher, name="9B", names="Ana\nBen")
    groups.delete_group(teacher, group.pk)
    assert not Student.objects.exists()


def test_past_sessions_keep_their_group_and_students(lesson):
    ana = lesson.participant("Ana").student
    groups.remove_student(lesson.teacher, lesson.group.pk, ana.pk)
    assert ana not in lesson.group.students.all()
    assert lesson.participant("Ana").student == ana
    with pytest.raises(Refused):
        groups.delete_group(lesson.teacher, lesson.group.pk)
