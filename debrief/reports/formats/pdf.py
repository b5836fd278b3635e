from pathlib import Path

import msgspec
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.reports.document import Report

LAYOUT = Path(__file__).with_name("report.typ")
FONTS = Path(__file__).parent.parent / "fonts"


def render_pdf(report: Report) -> bytes:
    import typst  # here, so that a server that exports nothing never loads it

    data = {
        "report": replace(report, tables=[replace(table, log=[]) for table in report.tables]),
        "when": date_format(report.held_at, "l j F Y, H:i"),
        "labels": _labels(),
    }
    # Text goes in as JSON and never as markup, so nothing that anyone typed can be run.
    pdf: bytes = typst.compile(
        str(LAYOUT),
        font_paths=[str(FONTS)],
        ignore_system_fonts=True,
        sys_inputs={"data": msgspec.json.encode(data).decode()},
    )
    return pdf


def _labels() -> dict[str, str]:
    return {
        "report": _("Session report"),
        "unfinished": _("The session had not ended when this was made."),
        "skills": _("Skills"),
        "moments": _("Key moments"),
        "people": _("Who took part"),
        "name": _("Name"),
        "roles": _("Part"),
        "attendance": _("Attendance"),
        "moves": _("Own moves"),
        "answers": _("Answers"),
        "debrief": _("The debrief"),
        "transcript": _("The game"),
        "nothing_played": _("No scenes were played."),
        "fiction": _("Fiction, in role"),
        "aloud": _("Said aloud"),
        "group": _("The group"),
        "scribed": _("scribed"),
        "no_answers": _("No answers were written down."),
        "private": _("Holds students’ words. Keep it private."),
    }
