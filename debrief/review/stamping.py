"""A pinned report as a file, saying which revision it is and what became of it."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.models import Revision
from debrief.reports.document import Document, Sheet, Text


def verdict(revision: Revision) -> str:
    parts = [_("Revision %d") % revision.number, revision.get_status_display()]
    if revision.reviewer and revision.reviewed_at:
        day = date_format(revision.reviewed_at.astimezone(revision.organisation.zone), "j F Y")
        parts.append(f"{revision.reviewer}, {day}")
    if revision.erased_at:
        parts.append(_("Some words have since been erased"))
    return " · ".join(parts)


def stamped(revision: Revision, document: Document) -> Document:
    line = verdict(revision)
    return replace(
        document,
        blocks=[Text(line, "quiet"), *document.blocks],
        sheets=[*document.sheets, Sheet("review", [{"text": line}])],
    )
