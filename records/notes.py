"""Writing, signing and adding to a client's notes."""

from collections.abc import Collection, Mapping
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.masking.masks import Mask, Question
from people.models import Action, Staff
from people.refusals import Invalid, Refused
from people.text import clean_text, folded, printable
from records import peers, signed, visits
from records.caseload import record
from records.drafting import TYPED, draft_of
from records.models import Addendum, Note
from records.models.note import NoteQuerySet
from sessions_app.meetings import editing
from sessions_app.models import Meeting

TEXT_LIMIT = 10_000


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


def names_in_addendum(note: Note, text: str) -> list[Question]:
    mask = peers.mask_for(note.visit.client)
    mask.own_words(text)
    return list(mask.questions.values())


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
def decide_names(
    actor: Staff, note_id: UUID, answers: Mapping[str, bool], not_names: Collection[str] = ()
) -> None:
    """`not_names` are words that name no other student, wherever they are in this note."""
    if answers or not_names:
        _decide(draft_of(_draft(actor, note_id)).mask, answers, not_names)


def sign(actor: Staff, note_id: UUID, *, not_names: Collection[str] = ()) -> Note:
    decide_names(actor, note_id, {}, not_names)  # which stands even if signing is refused
    return _sign(actor, note_id)


@transaction.atomic
def _sign(actor: Staff, note_id: UUID) -> Note:
    note = _draft(actor, note_id)
    if note.visit.meeting.is_running:
        raise Refused(_("This session has been resumed. Sign once it has ended."), "running")
    if note.visit.meeting.voided_at:
        raise Refused(_("This meeting is voided. Restore it to sign its notes."), "voided")
    editing.check_no_overlap(note.visit.meeting, [note.visit.client.student_id])
    if not note.assessment:
        raise Invalid(_("Write your assessment before you sign."), "assessment")
    draft = draft_of(note)
    _refuse_undecided(draft.mask)
    signed.seal(actor, note, draft)
    record(actor, Action.NOTE_SIGN, note.visit.client, note.pk)
    return note


def add_addendum(
    actor: Staff,
    note_id: UUID,
    *,
    text: str,
    answers: Mapping[str, bool] = {},
    not_names: Collection[str] = (),
) -> Addendum:
    note, text = get_note(actor, note_id), clean_text(text, TEXT_LIMIT)
    if not note.signed_at:
        raise Refused(_("This note isn’t signed yet, so change the note itself."), "unsigned")
    if not text:
        raise Invalid(_("Write the correction."), "text")
    mask = peers.mask_for(note.visit.client)
    mask.own_words(text)
    _decide(mask, answers, not_names)
    _refuse_undecided(mask)
    text = mask.own_words(text)
    mask.vouch_for([text], signed.scope_of(note))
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


def _decide(mask: Mask, answers: Mapping[str, bool], not_names: Collection[str]) -> None:
    words = {folded(word) for word in not_names}
    asked = mask.questions.values()
    mask.decide({each.key: False for each in asked if folded(each.word) in words} | {**answers})


def _refuse_undecided(mask: Mask) -> None:
    if words := sorted({question.word for question in mask.waiting}):
        message = _("This may name another student: %s. Say whether it does.")
        raise Refused(message % ", ".join(words), "names")
