"""A client's records as files. They are small, so they are made as they are asked for."""

from datetime import date
from typing import NamedTuple
from uuid import UUID

from django.http import Http404

from debrief.reports.filenames import file_name
from debrief.reports.formats import RENDERERS
from people.models import Action, Staff
from records import documents, signed
from records.caseload import record
from records.notes import get_note


class Made(NamedTuple):
    name: str
    content: bytes


def note_file(actor: Staff, note_id: UUID, format: str) -> Made:
    note = get_note(actor, note_id)
    _check(format, "txt", "pdf", "docx")
    record(actor, Action.CLIENT_EXPORT, note.visit.client, note.pk)
    about = signed.signature_of(note)
    name = file_name(format, about.day, "note", about.client)
    if format == "txt":
        return Made(name, documents.note_text(note).encode())
    return Made(name, RENDERERS[format](documents.note_document(note)))


def progress_file(
    actor: Staff, client_id: UUID, format: str, first_day: date, last_day: date
) -> Made:
    document = documents.progress_document(actor, client_id, first_day, last_day)
    _check(format, "pdf", "docx", "json")
    return Made(
        file_name(format, last_day, "progress", document.title), RENDERERS[format](document)
    )


def service_log_file(
    actor: Staff, client_id: UUID | None, format: str, first_day: date, last_day: date
) -> Made:
    document = documents.service_log(actor, client_id, first_day, last_day)
    _check(format, "xlsx", "csv", "json")
    return Made(file_name(format, "service log", first_day, last_day), RENDERERS[format](document))


def _check(format: str, *offered: str) -> None:
    if format not in offered:
        raise Http404
