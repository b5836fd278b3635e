"""Screens words against one table's story, its class list and its school's own phrases."""

import hashlib
from collections.abc import Collection
from functools import lru_cache

from django.utils.translation import gettext as _

from people.models import Organisation
from people.refusals import Refused
from people.text import printable
from sessions_app.content.lesson import Lesson
from sessions_app.content.personalising import texts_of
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.log.store import CACHED_TABLES
from sessions_app.models import Participant, Session
from sessions_app.screening import Finding, Screen

# More than any move or answer may hold. Longer words are refused, but their start is still read.
READ_UP_TO = 12_000


def check(table: Snapshot, texts: Collection[str]) -> Finding | None:
    """Fields are read as one, since a name may be in one and the insult in the next."""
    if not any(texts):
        return None
    screen = _screen(table.ref, table.seated_at, table.lesson)
    text = own = joined(texts)
    if (finding := screen.check(text)) is None:
        return None
    # A scenario may offer words that would be caught, such as "this is real". They aren't theirs.
    for offered in filter(None, texts_of(table.lesson)):
        if offered in texts or (" " in offered and offered in own and screen.check(offered)):
            own = own.replace(offered, " ")
    return finding if own == text else screen.check(own)


def joined(texts: Collection[str]) -> str:
    return printable(" ".join(filter(None, texts))[:READ_UP_TO]).strip()


def version_of(texts: Collection[str]) -> str:
    """Stands for some words, so that a page can say which it showed without sending them back."""
    return hashlib.sha256(joined(texts).encode()).hexdigest()[:12]


def check_unchanged(texts: Collection[str], version: str | None) -> None:
    if version and version != version_of(texts):
        raise Refused(_("Those words have changed. Read them again, then decide."), "stale")


def screen_of(
    organisation: Organisation, names: Collection[str], characters: Collection[str]
) -> Screen:
    phrases = organisation.safety_phrases.splitlines(), organisation.unkind_phrases.splitlines()
    return Screen(names, characters, *phrases)


@lru_cache(maxsize=CACHED_TABLES)
def _screen(ref: TableRef, _seated_at: int, lesson: Lesson) -> Screen:
    """Whatever changes the names or phrases appends `SeatsChanged`, and so changes the key."""
    sessions = Session.objects.select_related("group__organisation", "facilitator")
    session = sessions.get(pk=ref.session_id)
    listed = Participant.objects.filter(session=session)
    spellings = listed.values_list("name", "student__name", "student__preferred_name")
    names = {session.facilitator.name, *(name for each in spellings for name in each)}
    return screen_of(session.group.organisation, names, [lesson.lead, *lesson.names.values()])
