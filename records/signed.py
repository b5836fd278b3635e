"""A signed note reads the same for good. What changes afterwards goes below it, as an addendum."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime

import msgspec
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec import Struct

from debrief.models import Answer
from people.models import Staff
from records import drafting
from records.drafting import Draft, Section
from records.models import Addendum, Note
from sessions_app.models import Session


class Signature(Struct):
    """The names and dates around a note, as they were when it was signed."""

    byline: str
    therapist: str
    organisation: str
    client: str
    day: date  # of the meeting


def seal(actor: Staff, note: Note, draft: Draft) -> None:
    note.signed_at, note.signed_by = timezone.now(), actor
    note.signature = msgspec.to_builtins(_signature(actor, note, _byline(actor, note.signed_at)))
    note.quotes = {str(each.answer): each.line for each in draft.quoted}
    note.signed = msgspec.to_builtins(draft.sections)
    note.observed, note.assessment, note.plan = draft.typed.values()
    note.save()
    lines = (line for section in draft.sections for line in section.lines)
    draft.mask.vouch_for(lines, scope_of(note))


def scope_of(note: Note) -> str:
    """Words in a signed note are decided for that note alone."""
    return f"note {note.pk}"


def signature_of(note: Note) -> Signature:
    """A draft has today's names, and no byline."""
    if note.signature:
        return msgspec.convert(note.signature, Signature)
    return _signature(note.visit.client.therapist, note, "")


def sections(note: Note) -> list[Section]:
    """With its signature and addenda. Only hiding an answer that it quotes changes what it says."""
    addenda = [Section(_("Addendum: %s") % a.byline, [a.text]) for a in note.addenda.all()]
    return [*_showing(note), Section("", [_("Signed: %s") % signature_of(note).byline]), *addenda]


def withhold_for_good(session: Session) -> None:
    """Before its answers are deleted, after which nothing would say that one was hidden."""
    for note in Note.objects.filter(visit__attendance__meeting__session=session).exclude(quotes={}):
        note.signed, note.quotes = msgspec.to_builtins(_showing(note)), {}
        note.save(update_fields=["signed", "quotes"])


def add_addendum(actor: Staff, note: Note, text: str) -> Addendum:
    now = timezone.now()
    return note.addenda.create(author=actor, created_at=now, byline=_byline(actor, now), text=text)


@contextmanager
def correcting(actor: Staff, notes: QuerySet[Note]) -> Iterator[None]:
    """Each of those that is signed gets an addendum, if the block changes its facts."""
    ours = remember_facts(notes)
    yield
    add_corrections(actor, Note.objects.filter(pk__in=[note.pk for note in ours]))


def remember_facts(notes: QuerySet[Note]) -> list[Note]:
    """It locks drafts too, so that none is signed half-way through the change."""
    locked = notes.select_for_update(of=["self"]).order_by("pk")
    found = [note for note in locked if note.signed_at and note.facts_before is None]
    for note in found:
        note.facts_before = drafting.facts_in(note)
        note.save(update_fields=["facts_before"])
    return found


def add_corrections(actor: Staff, notes: QuerySet[Note]) -> None:
    for note in notes.filter(facts_before__isnull=False):
        before, after = note.facts_before or [], drafting.facts_in(note)
        lines = [_("Was: %s") % line for line in before if line not in after]
        lines += [_("Now: %s") % line for line in after if line not in before]
        if lines:
            add_addendum(actor, note, "\n".join([_("The record was corrected."), *lines]))
        note.facts_before = None
        note.save(update_fields=["facts_before"])


def _showing(note: Note) -> list[Section]:
    hidden = Answer.objects.filter(pk__in=note.quotes, hidden=True).values_list("pk", flat=True)
    gone, instead = {note.quotes[str(pk)] for pk in hidden}, _("(An answer has been withheld.)")
    return [
        Section(heading, [instead if line in gone else line for line in lines])
        for heading, lines in msgspec.convert(note.signed, list[Section])
    ]


def _signature(therapist: Staff, note: Note, byline: str) -> Signature:
    school, visit = therapist.organisation, note.visit
    client, day = visit.client.student.name, school.day_of(visit.starts_at)
    return Signature(byline, therapist.name, school.name, client, day)


def _byline(author: Staff, moment: datetime) -> str:
    return f"{author}, {date_format(author.organisation.local(moment), 'j F Y, H:i')}"
