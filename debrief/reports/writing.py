"""Writes the file that an export asks for."""

import zipfile
from collections.abc import Callable
from typing import IO

from django.utils.text import slugify

from debrief.models import Export
from debrief.reports.document import Document
from debrief.reports.formats import RENDERERS
from debrief.reports.group import build_group_report, group_document, held_between
from debrief.reports.session import report_for, session_document
from debrief.reports.take_home import take_home_document
from sessions_app.log import store

NAME_LIMIT = 60  # characters; a file system counts bytes, and may allow only 255


def file_name(extension: str, *parts: object) -> str:
    slug = slugify(" ".join(map(str, parts)), allow_unicode=True)
    return f"{slug[:NAME_LIMIT] or 'aside'}.{extension}"


def write(export: Export, out: IO[bytes], progress: Callable[[int], object]) -> None:
    if export.kind == Export.Kind.BUNDLE:
        _write_bundle(export, out, progress)
    else:
        document = _document(export)
        progress(50)
        out.write(RENDERERS[export.format](document))


def _document(export: Export) -> Document:
    actor, named = export.requested_by, export.named
    if export.session_id is None:
        assert export.group_id
        days = export.days
        return group_document(actor, build_group_report(actor, export.group_id, *days, named=named))
    if export.kind == Export.Kind.TAKE_HOME:
        return take_home_document(actor, export.session_id)
    return session_document(report_for(actor, export.session_id, named=named))


def _write_bundle(export: Export, out: IO[bytes], progress: Callable[[int], object]) -> None:
    """One report at a time, each forgotten once it is written, so memory stays level."""
    actor = export.requested_by
    sessions = held_between(actor, export.group_id, *export.days)
    ids = list(sessions.values_list("pk", flat=True))
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as bundle:
        for number, session_id in enumerate(ids, start=1):
            report = report_for(actor, session_id, named=export.named)
            name = file_name(
                export.format, f"{number:04}", report.held_at.date(), report.group, report.title
            )
            bundle.writestr(name, RENDERERS[export.format](session_document(report)))
            store.forget(session_id)
            progress(100 * number // (len(ids) + 1))
