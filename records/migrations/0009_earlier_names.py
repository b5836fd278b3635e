import re
from collections import defaultdict
from typing import Any

from django.db import migrations

from people.masking import spelling


def fill(apps: Any, editor: Any) -> None:
    """Until now, only past sessions and signed notes remembered a name that was changed."""
    using, had = editor.connection.alias, defaultdict(list)
    played = apps.get_model("sessions_app", "Participant").objects.using(using)
    for student, name in played.order_by("name").values_list("student", "name").distinct():
        had[student].append(re.sub(r"( \w\.)?( \d+)?$", "", name))  # what told namesakes apart
    signed = apps.get_model("records", "Note").objects.using(using).exclude(signed_at=None)
    for student, signature in signed.values_list("visit__client__student", "signature"):
        had[student].append(signature["client"])
    students, changed = apps.get_model("people", "Student").objects.using(using), []
    for student in students.all():
        now = ("", student.name, student.preferred_name)
        student.earlier_names = [name for name in dict.fromkeys(had[student.pk]) if name not in now]
        spelt = spelling(student.name, " ".join([student.preferred_name, *student.earlier_names]))
        if student.earlier_names or spelt != student.spelling:
            student.spelling = spelt
            changed.append(student)
    students.bulk_update(changed, ["earlier_names", "spelling"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("records", "0008_names")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
