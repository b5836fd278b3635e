from typing import Any

from django.db import migrations

from people.masking import spelling


def fill(apps: Any, editor: Any) -> None:
    students = apps.get_model("people", "Student").objects.using(editor.connection.alias)
    rows = list(students.all())
    for student in rows:
        student.spelling = spelling(student.name, student.preferred_name)
    students.bulk_update(rows, ["spelling"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("people", "0005_lookups")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
