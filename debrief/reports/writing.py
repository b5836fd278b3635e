"""Writes the file that an export asks for."""

import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, TypeVar
from uuid import UUID

from django.http import Http404

from debrief.models import Export
from debrief.reports.document import Document
from debrief.reports.filenames import file_name
from debrief.reports.formats import RENDERERS
from debrief.reports.group import build_group_report, group_document, held_between
from debrief.reports.moves import write_moves
from debrief.reports.session import report_for, session_document
from debrief.reports.take_home import take_home_document
from debrief.review import deciding
from debrief.review.stamping import stamped
from people.models import Action, Staff
from sessions_app import auditing
from sessions_app.log import store
from sessions_app.models import Session

Item = TypeVar("Item")
Progress = Callable[[int], object]
Named = tuple[str, Document]


def write(export: Export, out: IO[bytes], progress: Progress) -> None:
    actor, sessions = export.requested_by, _sessions(export)
    if export.kind == Export.Kind.REVIEWED:
        pinned = (_pinned(actor, each) for each in _counted(export.revisions, progress))
        _write_zip(export, out, filter(None, pinned))
    elif export.kind == Export.Kind.BUNDLE:
        current = (_current(export, each) for each in _one_by_one(actor, sessions, progress))
        _write_zip(export, out, current)
    elif export.kind == Export.Kind.MOVES:
        write_moves(actor, _one_by_one(actor, sessions, progress), out, named=export.named)
    else:
        document = _document(export, progress)
        out.write(RENDERERS[export.format](document))
        for session in sessions:
            auditing.record(actor, Action.SESSION_EXPORT, session)


def _sessions(export: Export) -> list[Session]:
    if export.session:
        return [export.session]
    if export.kind == Export.Kind.REVIEWED:
        return []
    held = held_between(export.requested_by, export.group_id, *export.days)
    return list(held.prefetch_related("group"))


def _counted(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    for number, item in enumerate(items, start=1):
        yield item
        progress(100 * number // (len(items) + 1))


def _one_by_one(actor: Staff, sessions: list[Session], progress: Progress) -> Iterator[Session]:
    """Each is forgotten once it is written, so memory stays level."""
    for session in _counted(sessions, progress):
        yield session
        auditing.record(actor, Action.SESSION_EXPORT, session)
        store.forget(session.pk)


def _document(export: Export, progress: Progress) -> Document:
    actor, named = export.requested_by, export.named
    if export.session_id is None:
        assert export.group_id
        report = build_group_report(
            actor, export.group_id, *export.days, named=named, progress=progress
        )
        return group_document(actor, report)
    if export.kind == Export.Kind.TAKE_HOME:
        return take_home_document(actor, export.session_id)
    return session_document(report_for(actor, export.session_id, named=named))


def _current(export: Export, session: Session) -> Named:
    report = report_for(export.requested_by, session.pk, named=export.named)
    return f"{report.group} {report.title}", session_document(report)


def _pinned(actor: Staff, revision_id: str) -> Named | None:
    try:
        revision = deciding.get_revision(actor, UUID(revision_id))
    except Http404:  # retention has deleted its session since
        return None
    auditing.record(actor, Action.SESSION_EXPORT, revision.session)
    name = f"{revision.status} {revision.group_name} {revision.title}"
    return name, stamped(revision)


def _write_zip(export: Export, out: IO[bytes], documents: Iterable[Named]) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as bundle:
        for number, (about, document) in enumerate(documents, start=1):
            name = file_name(export.format, f"{number:04}", document.day, about)
            bundle.writestr(name, RENDERERS[export.format](document))
