from typing import Any

from django.db import migrations


def add_pulses(apps: Any, editor: Any) -> None:
    editor.execute(
        "INSERT INTO sessions_app_pulse (session_id, changes, answers) "
        "SELECT id, 0, 0 FROM sessions_app_session WHERE stage <> 'scheduled'"
    )


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0003_scaling")]
    operations = [migrations.RunPython(add_pulses, migrations.RunPython.noop)]
