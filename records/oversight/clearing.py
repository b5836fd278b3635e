"""Takes words out of sessions for good. Events hold none, so every game still replays."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief import withdrawing
from debrief.models import Answer, Debrief, Export, Revision
from debrief.review import submitting
from games.contract import SEAT_NAME
from people.models import Organisation
from records import signed
from records.oversight import scrubbing
from sessions_app import fanout, moderating
from sessions_app.actors import SYSTEM
from sessions_app.log import authors, store
from sessions_app.log.controls import SeatsChanged
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Entry, LessonCopy, Session


def erase_lines(entries: Iterable[Entry]) -> None:
    by_table = defaultdict(list)
    for entry in entries:
        fields = entry.words.keys() - {SEAT_NAME} if entry.move else ()
        entry.words = {field: _("(erased)") for field in entry.words if field in fields}
        by_table[TableRef.of(entry.table)].append(entry)
    for ref, erased in by_table.items():
        Entry.objects.bulk_update(erased, ["words"], batch_size=200)
        moderating.conceal(SYSTEM, ref, [e.number for e in erased if e.move], erased=True)


def erase_all_words(session: Session) -> None:
    signed.withhold_for_good(session)
    erase_lines(authors.typed_lines(session))
    Answer.objects.filter(prompt__debrief__session=session).delete()
    Debrief.objects.filter(session=session).update(projected=None)
    fanout.announce(session.pk)


@contextmanager
def rewriting(organisation: Organisation, session_ids: Collection[UUID]) -> Iterator[None]:
    """A transaction in which these sessions' words change, after which no copy has the old ones."""
    touched = Session.objects.filter(pk__in=session_ids)
    touched.exclude(revisions=None).mark_changed()  # by a rename, say
    bring_reviews_up_to_date(session_ids)
    with transaction.atomic():
        # Sessions first, as every other change locks them.
        sessions = list(touched.select_for_update().order_by("pk"))
        yield
        for session in sessions:
            Debrief.objects.filter(session=session).update(projected=None)
            store.append_to_all(session, SYSTEM, SeatsChanged())
            for ref in store.tables_of(session):  # so that every process reads it afresh
                moderating.conceal(SYSTEM, ref, [], erased=True)
        LessonCopy.objects.filter(pk__in=[s.copy_id for s in sessions], sessions=None).delete()
        override_reviews(session_ids)
        withdraw_exports(organisation)
        scrubbing.ask()


def bring_reviews_up_to_date(session_ids: Collection[UUID]) -> None:
    """Before an erasure, so that no other change can pass for part of it."""
    for session in Session.objects.filter(pk__in=session_ids, review_due=True):
        submitting.catch_up(session)


def override_reviews(session_ids: Collection[UUID]) -> None:
    """The latest revision is then made again, and keeps its verdict. Earlier ones are gone."""
    ids, later = set(session_ids), set(session_ids)
    while later := {*Session.objects.filter(continues__in=later).values_list("pk", flat=True)}:
        ids |= later  # a continued game can quote its earlier days
    Session.objects.filter(pk__in=ids).mark_changed()
    Revision.objects.filter(session__in=ids).update(content=b"", erased_at=timezone.now())


def withdraw_exports(organisation: Organisation) -> None:
    """All of them: a zip can hold any session, and each is made again in a moment."""
    withdrawing.withdraw(Export.objects.filter(requested_by__organisation=organisation))
