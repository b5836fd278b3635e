"""`aside demo`: a throwaway school, played by practice players through the real operations."""

import secrets
from pathlib import Path

from django.core.management import call_command

from aside.demo.school import EMAIL, build_school
from aside.server import serve
from debrief.reports.formats import RENDERERS
from debrief.reports.session import report_for, session_document


def demo(out: Path | None, *, browser: bool) -> None:
    call_command("migrate", verbosity=0)
    password = secrets.token_urlsafe(9)
    school = build_school(password)
    if out is None:
        print(f"This is a sample school, deleted when you stop. Sign in as {EMAIL}: {password}")
        serve(lan=False, browser=browser)
        return
    (out / "class").mkdir(parents=True, exist_ok=True)
    report = session_document(report_for(school.teacher, school.lesson.pk))
    for extension, render in RENDERERS.items():
        path = out / "class" / f"report.{extension}"
        path.write_bytes(render(report))
        print(path)
