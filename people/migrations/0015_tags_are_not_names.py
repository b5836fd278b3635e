from contextlib import suppress
from typing import Any

from django.db import migrations

from people.names import is_never_said, read_name
from people.refusals import Invalid


def call_by_name(apps: Any, _editor: Any) -> None:
    """Whatever a class list had in brackets used to become the preferred name."""
    students = apps.get_model("people", "Student").objects
    for pk, name, preferred in list(students.values_list("pk", "name", "preferred_name")):
        if is_never_said(preferred):
            with suppress(Invalid):
                students.filter(pk=pk).update(preferred_name=read_name(name).preferred)


class Migration(migrations.Migration):
    dependencies = [("people", "0014_backups")]
    operations = [migrations.RunPython(call_by_name, migrations.RunPython.noop)]
