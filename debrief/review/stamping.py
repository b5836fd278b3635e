"""A pinned report as a file, saying which revision it is and what became of it."""

from datetime import datetime

import msgspec
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.models import Revision
from debrief.reports.document import Document, Sheet, Text
from debrief.review import redaction


def verdict(revision: Revision) -> str:
    parts = [_("Revision %d") % revision.number, revision.get_status_display()]
    if revision.reviewer and revision.reviewed_at:
        day = date_format(revision.organisation.day_of(revision.reviewed_at), "j F Y")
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
        data=msgspec.to_builtins(document.data) | {"review": _facts(revision)},
    )


def _facts(revision: Revision) -> dict[str, object]:
    def local(moment: datetime | None) -> datetime | None:
        return moment and revision.organisation.local(moment)

    return {
        "revision": revision.number,
        "status": revision.status,
        "submitted_at": local(revision.submitted_at),
        "reviewer": revision.reviewer and revision.reviewer.name,
        "reviewed_at": local(revision.reviewed_at),
        "erased_at": local(revision.erased_at),
    }


def _emptied(revision: Revision) -> Document:
    why = _("This revision held words that have been erased, so it is gone.")
    day = revision.organisation.day_of(revision.held_at)
    about = (_("Session report"), revision.title, revision.group_name, revision.session.leader.name)
    return Document(*about, day, "", [Text(why)], [], {"erased": why})
