"""Does one bulk job on all the data there is, and prints its seconds and its peak megabytes."""

import re
import sys
import time
from pathlib import Path

import django

import aside  # noqa: F401 (it names the settings)

django.setup()

from debrief import exporting
from debrief.models import Export
from people import groups
from people.models import Staff
from people.rosters import importing, read_roster
from people.rosters.preview import by_section
from records.oversight import retention
from records.oversight.trail import Search
from sessions_app.models import Session

admin = Staff.objects.earliest("pk")


def zip_of_reports() -> None:
    export = exporting.request_reviewed(admin, format="csv")
    exporting.make_export(export.pk)
    assert exporting.get_export(admin, export.pk).status == Export.Status.DONE


def audit_trail() -> None:
    assert sum(map(len, Search(admin).export()[1]))


def roster() -> None:
    """As many students as there are sessions, in classes of 25."""
    rows = (f"Given{n},Family{n},{n},Class {n // 25}\n" for n in range(Session.objects.count()))
    preview = read_roster(("First name,Last name,ID,Section\n" + "".join(rows)).encode())
    for section, listed in by_section(preview.students).items():
        group = groups.create_group(admin, name=section)
        importing.import_roster(admin, group.pk, listed)


def expiry() -> None:
    before = Session.objects.count()
    retention.set_policy(admin, {"words": 3, "sessions": 6})
    retention.apply_policies()
    assert Session.objects.count() < before


started = time.perf_counter()
{job.__name__: job for job in (zip_of_reports, audit_trail, roster, expiry)}[sys.argv[1]]()
seconds = time.perf_counter() - started
# Not from getrusage, whose peak is inherited from the process that started this one.
peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
print(seconds, int(peak) / 1e3)
