"""`aside demo`: a throwaway school, played by practice players through the real operations."""

import secrets
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from django.core.management import CommandError, call_command
from django.utils import timezone

from aside.demo import office
from aside.demo.school import EMAIL, School, build_school
from aside.server import serve
from debrief.reports.formats import RENDERERS
from debrief.reports.session import report_for, session_document
from records import files
from records.caseload import caseload
from records.notes import notes_of


def demo(out: Path | None, *, browser: bool) -> None:
    if out:
        _make_folder(out)  # before the wait
    call_command("migrate", verbosity=0)
    password = secrets.token_urlsafe(9)
    school = build_school(password)
    if out is None:
        print("This is a sample school, deleted when you stop.")
        print(f"Sign in as {EMAIL} or {office.EMAIL}, with the password {password}")
        serve(lan=False, browser=browser)
        return
    for name, content in _exports(school):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
        print(out / name)


def _make_folder(out: Path) -> None:
    if out.is_file():
        raise CommandError(f"{out} is a file. Give --out a folder.")
    out.mkdir(parents=True, exist_ok=True)


def _exports(school: School) -> Iterator[tuple[str, bytes]]:
    staff, today = school.teacher, timezone.localdate()
    report = session_document(report_for(staff, school.lesson.pk))
    for extension, render in RENDERERS.items():
        yield f"class/report.{extension}", render(report)
    for client in caseload(staff):
        folder, term = f"therapy/{client.student.name}", (today - timedelta(weeks=13), today)
        latest = notes_of(staff).filter(visit__client=client).reverse()[0]
        yield f"{folder}/note.txt", files.note_file(staff, latest.pk, "txt").content
        yield f"{folder}/progress.pdf", files.progress_file(staff, client.pk, "pdf", *term).content
        yield (
            f"{folder}/packet.pdf",
            office.release_packet(school.admin, client.student.name).content,
        )
