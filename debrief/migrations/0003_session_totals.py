from collections import Counter
from itertools import pairwise
from typing import Any

from django.db import migrations


def fill_in(apps: Any, editor: Any) -> None:
    """Reads each finished session's minutes from its first table's log."""
    alias = editor.connection.alias
    sessions = apps.get_model("sessions_app", "Session").objects.using(alias)
    sessions.filter(debrief__sitting__gt=0).update(resumed=True)
    for session in list(sessions.filter(stage="ended")):
        lines = session.tables.order_by("number")[0].entries.filter(move="").order_by("number")
        changes = [
            (at, events[0])
            for at, events in lines.values_list("at", "events")
            if "clock" in events[0]
        ]
        seconds: Counter[str] = Counter()
        for (at, change), (until, _next) in pairwise(changes):
            if change["clock"].get("ends_at"):
                seconds[change["stage"]] += max((until - at).total_seconds(), 0)
        sessions.filter(pk=session.pk).update(
            played_seconds=round(seconds["play"]), debriefed_seconds=round(seconds["debrief"])
        )


class Migration(migrations.Migration):
    dependencies = [("debrief", "0002_oversight")]
    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
