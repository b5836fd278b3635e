from collections import defaultdict
from typing import Any

from django.db import migrations

from people.masking import spelling
from people.names import is_never_said


def fill(apps: Any, editor: Any) -> None:
    """A released note had the name that it was signed under only in its first line.

    A tag that a student was once called by, such as "IEP", was never their name.
    """
    using, had = editor.connection.alias, defaultdict[object, list[str]](list)
    signed = apps.get_model("records", "Note").objects.using(using).exclude(signed_at=None)
    for student, sections in signed.values_list("visit__client__student", "signed").iterator():
        name = sections[0][1][0].partition(": ")[2]
        had[student] += [] if "[name]" in name else [name]  # which a namesake's erasure left
    students, changed = apps.get_model("people", "Student").objects.using(using), []
    for student in students.all():
        now, was = ("", student.name, student.preferred_name), student.earlier_names
        names = dict.fromkeys([*was, *had[student.pk]])
        student.earlier_names = [n for n in names if n not in now and not is_never_said(n)]
        spelt = spelling(student.name, " ".join([student.preferred_name, *student.earlier_names]))
        if (student.earlier_names, spelt) != (was, student.spelling):
            student.spelling = spelt
            changed.append(student)
    students.bulk_update(changed, ["earlier_names", "spelling"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("records", "0009_earlier_names"), ("people", "0015_tags_are_not_names")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
