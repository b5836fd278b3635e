"""A pinned report as a file, saying which revision it is and what became of it."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.models import Revision
from debrief.reports.document import Document, Sheet, Text
from debrief.review import redaction


def verdict(revision: Revision) -> str:
    parts = [_("Revision %d") % revision.number, revision.get_status_display()]
    if revision.reviewer and revision.reviewed_at:
        day = date_format(revision.reviewed_at.astimezone(revision.organisation.zone), "j F Y")
        parts.append(f"{revision.reviewer}, {day}")
    if revision.erased_at:
        parts.append(_("Some words have since been erased"))
    return " · ".join(parts)


def stamped(revision: Revision) -> Document:
    document = redaction.readable(revision) or _emptied(revision)
    line = verdict(revision)
    return replace(
        document,
        blocks=[Text(line, "quiet"), *document.blocks],
        sheets=[*document.sheets, Sheet("review", [{"text": line}])],
    )


def _emptied(revision: Revision) -> Document:
    why = _("This revision held words that have been erased, so it is gone.")
    day = revision.held_at.astimezone(revision.organisation.zone).date()
    about = (_("Session report"), revision.title, revision.group_name, revision.session.leader.name)
    return Document(*about, day, "", [Text(why)], [], {"erased": why})
