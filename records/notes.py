"""Writing, signing and adding to a client's notes."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Staff
from people.refusals import Invalid, Refused
from people.text import clean_text
from records import drafting, visits
from records.caseload import peers_of
from records.models import Addendum, Note

TEXT_LIMIT = 10_000
TYPED = ("observed", "assessment", "plan")


def notes_of(actor: Staff) -> QuerySet[Note]:
    visits.catch_up(actor)
    return Note.objects.visible_to(actor)


def unsigned(actor: Staff) -> QuerySet[Note]:
    visits.catch_up(actor)
    return Note.objects.visible_to(actor).unsigned()


def get_note(actor: Staff, note_id: UUID, *, lock: bool = False) -> Note:
    notes = Note.objects.visible_to(actor)
    return get_object_or_404(notes.select_for_update(of=["self"]) if lock else notes, pk=note_id)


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
    **typed: str,
) -> Note:
    """`shared` goes in every unsigned note of the sitting. A newer `revision` is kept."""
    note = _draft(actor, note_id)
    if format not in (None, *Note.Format.values):
        raise Invalid(_("Choose DAP, SOAP, BIRP or GIRP."), "format")
    wanted = {name: clean_text(typed[name], TEXT_LIMIT, name) for name in TYPED if name in typed}
    wanted["format"] = format or note.format
    sitting = note.visit.sitting
    shared = sitting.shared if shared is None else clean_text(shared, TEXT_LIMIT, "shared")
    if shared == sitting.shared and all(getattr(note, k) == v for k, v in wanted.items()):
        return note
    if revision not in (None, note.revision):
        message = _("This note was changed in another tab. Copy what you need, then reload it.")
        raise Refused(message, "stale")
    if shared != sitting.shared:
        sitting.shared = shared
        sitting.save(update_fields=["shared"])
        # So that an open tab of another client's note cannot put the old paragraph back.
        Note.objects.filter(visit__sitting=sitting, signed_at=None).update(
            revision=F("revision") + 1
        )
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
    if not note.assessment:
        raise Invalid(_("Write your assessment before you sign."), "assessment")
    _refuse_names(set(names_to_remove(note)) - set(not_names))
    note.signed = msgspec.to_builtins(drafting.sections(note))
    note.signed_at, note.signed_by = timezone.now(), actor
    note.save()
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
    return note.addenda.create(author=actor, text=text)


def _draft(actor: Staff, note_id: UUID) -> Note:
    note = get_note(actor, note_id, lock=True)
    if note.signed_at:
        raise Refused(_("This note is signed. Correct it with an addendum."), "signed")
    return note


def _refuse_names(names: Collection[str]) -> None:
    if names:
        message = _("This names another member: %s. Write “a peer” instead.")
        raise Refused(message % ", ".join(sorted(names)), "names")
