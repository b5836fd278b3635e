from typing import Any

from django.db import migrations


def fill(apps: Any, editor: Any) -> None:
    alias = editor.connection.alias
    sessions = apps.get_model("sessions_app", "Session").objects.using(alias)
    reached = apps.get_model("debrief", "Phase").objects.filter(position__gt=0, reached=True)
    sessions.filter(pk__in=reached.using(alias).values("debrief__session")).update(talked=True)
    sessions.filter(stage="ended", group__kind="therapy").update(notes_due=True)


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0005_lookups"), ("debrief", "0001_initial")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
