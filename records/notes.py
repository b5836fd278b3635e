"""Writing, signing and adding to a client's notes."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.models import Action, Staff
from people.refusals import Invalid, Refused
from people.text import clean_text, printable
from records import signed, visits
from records.caseload import peers_of, record
from records.models import Addendum, Note
from records.models.note import NoteQuerySet
from sessions_app.meetings import editing
from sessions_app.models import Meeting

TEXT_LIMIT = 10_000
TYPED = ("observed", "assessment", "plan")


def notes_of(actor: Staff) -> NoteQuerySet:
    visits.catch_up(actor)
    return Note.objects.visible_to(actor)


def unsigned(actor: Staff) -> NoteQuerySet:
    return notes_of(actor).unsigned()


def get_note(actor: Staff, note_id: UUID, *, lock: bool = False) -> Note:
    notes = notes_of(actor)
    note = get_object_or_404(notes.select_for_update(of=["self"]) if lock else notes, pk=note_id)
    record(actor, Action.NOTE_CHANGE if lock else Action.NOTE_READ, note.visit.client, note.pk)
    return note


def names_to_remove(note: Note) -> list[str]:
    return peers_of(note.visit.client).named_in(*(getattr(note, field) for field in TYPED))


@transaction.atomic
def save_draft(
    actor: Staff,
    note_id: UUID,
    *,
    revision: int | None = None,
    format: str | None = None,
    shared: str | None = None,
    shared_was: str | None = None,
    **typed: str,
) -> Note:
    """`shared` goes in every unsigned note of the meeting.

    `revision` and `shared_was` are what the writer last saw. Anything newer is kept.
    """
    note = _draft(actor, note_id)
    if format not in (None, *Note.Format.values):
        raise Invalid(_("Choose DAP, SOAP, BIRP or GIRP."), "format")
    wanted = {name: clean_text(typed[name], TEXT_LIMIT, name) for name in TYPED if name in typed}
    wanted["format"] = format or note.format
    if shared is not None:
        _save_shared(note.visit.meeting, shared, shared_was)
    if all(getattr(note, name) == value for name, value in wanted.items()):
        return note
    if revision not in (None, note.revision):
        raise _stale()
    Note.objects.filter(pk=note_id).update(**wanted, revision=note.revision + 1)
    return get_note(actor, note_id)


@transaction.atomic
def replace_names(actor: Staff, note_id: UUID) -> Note:
    note = _draft(actor, note_id)
    mask = peers_of(note.visit.client).mask
    masked: dict[str, Any] = {field: mask(getattr(note, field)) for field in TYPED}
    return save_draft(actor, note_id, **masked)


@transaction.atomic
def sign(actor: Staff, note_id: UUID, *, not_names: Collection[str] = ()) -> Note:
    """`not_names` are words that were caught, and that the therapist says name no other member."""
    note = _draft(actor, note_id)
    if note.visit.meeting.is_running:
        raise Refused(_("This session has been resumed. Sign once it has ended."), "running")
    if note.visit.meeting.voided_at:
        raise Refused(_("This meeting is voided. Restore it to sign its notes."), "voided")
    editing.check_no_overlap(note.visit.meeting, [note.visit.client.student_id])
    if not note.assessment:
        raise Invalid(_("Write your assessment before you sign."), "assessment")
    _refuse_names(set(names_to_remove(note)) - set(not_names))
    if unclear := peers_of(note.visit.client).unclear_in(note.visit.meeting.summary):
        message = _("“%s” could be more than one member. Write the full name in this paragraph.")
        raise Refused(message % unclear[0], "names", "shared")
    signed.seal(actor, note)
    record(actor, Action.NOTE_SIGN, note.visit.client, note.pk)
    return note


def add_addendum(
    actor: Staff, note_id: UUID, *, text: str, not_names: Collection[str] = ()
) -> Addendum:
    note, text = get_note(actor, note_id), clean_text(text, TEXT_LIMIT)
    if not note.signed_at:
        raise Refused(_("This note isn’t signed yet, so change the note itself."), "unsigned")
    if not text:
        raise Invalid(_("Write the correction."), "text")
    _refuse_names(set(peers_of(note.visit.client).named_in(text)) - set(not_names))
    record(actor, Action.NOTE_CHANGE, note.visit.client, note.pk)
    return signed.add_addendum(actor, note, text)


def _save_shared(meeting: Meeting, typed: str, was: str | None) -> None:
    text = clean_text(typed, TEXT_LIMIT, "shared")
    was = meeting.summary if was is None else printable(was).strip()
    if text not in (was, meeting.summary):
        if was != meeting.summary:
            raise _stale()
        meeting.summary = text
        meeting.save(update_fields=["summary"])


def _stale() -> Refused:
    return Refused(_("This was changed in another tab. Copy what you need, then reload."), "stale")


def _draft(actor: Staff, note_id: UUID) -> Note:
    visits.catch_up(actor)
    # Its meeting first, as a correction locks them. The note is read once both are held.
    theirs = Meeting.objects.filter(attendance__visit__note=note_id, group__facilitator=actor)
    theirs.select_for_update(of=["self"], no_key=True).exists()
    note = get_note(actor, note_id, lock=True)
    if note.signed_at:
        raise Refused(_("This note is signed. Correct it with an addendum."), "signed")
    return note


def _refuse_names(names: Collection[str]) -> None:
    if names:
        message = _("This names another member: %s. Write “a peer” instead.")
        raise Refused(message % ", ".join(sorted(names)), "names")
