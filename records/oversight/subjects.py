"""What an entry in the audit trail is about, in words.

The trail holds only ids, so these are looked up as it is read, and a name that has been erased is
gone from it too. Only staff and classes are named: anything else could point to a child.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from people.models import Organisation
from sessions_app.models import Meeting, Session

Names = Iterator[tuple[object, str]]


class Kind(NamedTuple):
    unnamed: Any  # what to call one that `names` doesn't give
    names: Callable[[Organisation, Collection[str]], Names] | None = None


def describe(
    organisation: Organisation, entries: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], str]:
    """For each action and subject, with a query for each kind of subject."""
    kinds = {
        (action, subject): kind
        for action, subject in entries
        if subject and (kind := KINDS.get(action.partition(".")[0]))
    }
    found: dict[tuple[str, str], str] = {}
    for kind in set(kinds.values()):
        alike = [entry for entry in kinds if kinds[entry] is kind]
        ids = {subject for _action, subject in alike}
        names = {str(pk): name for pk, name in kind.names(organisation, ids)} if kind.names else {}
        found |= {entry: names.get(entry[1], str(kind.unnamed)) for entry in alike}
    return found


def _staff(organisation: Organisation, ids: Collection[str]) -> Names:
    yield from organisation.staff.filter(pk__in=ids).values_list("pk", "name")


def _groups(organisation: Organisation, ids: Collection[str]) -> Names:
    for group in organisation.groups.filter(pk__in=ids):
        yield group.pk, _("A therapy group") if group.is_therapy else group.name


def _sessions(organisation: Organisation, ids: Collection[str]) -> Names:
    sessions = Session.objects.filter(pk__in=ids, group__organisation=organisation)
    for session in sessions.select_related("group").prefetch_related("meetings"):
        facts = {
            "group": _("A therapy group") if session.group.is_therapy else session.group.name,
            "when": date_format(organisation.local(session.held_at), "j M Y, H:i"),
        }
        yield session.pk, _("%(group)s, session of %(when)s") % facts


def _meetings(organisation: Organisation, ids: Collection[str]) -> Names:
    meetings = Meeting.objects.filter(pk__in=ids, group__organisation=organisation)
    for meeting in meetings.select_related("group"):
        facts = {
            "group": _("A therapy group") if meeting.group.is_therapy else meeting.group.name,
            "when": date_format(organisation.local(meeting.starts_at), "j M Y, H:i"),
        }
        yield meeting.pk, _("%(group)s, meeting of %(when)s") % facts


_STAFF = Kind(gettext_lazy("Someone whose invitation was withdrawn"), _staff)
_SESSION = Kind(gettext_lazy("A session, since deleted"), _sessions)
_THERAPY = Kind(gettext_lazy("Therapy records"))
_REQUEST = Kind(gettext_lazy("A records request"))
# By the part of an action before its dot.
KINDS = {
    "staff": _STAFF,
    "address": _STAFF,
    "password": _STAFF,
    "second_factor": _STAFF,
    "group": Kind(gettext_lazy("A group, since deleted"), _groups),
    "session": _SESSION,
    "review": _SESSION,
    "meeting": Kind(gettext_lazy("A meeting, since deleted"), _meetings),
    "export": Kind(gettext_lazy("A report file")),
    "client": _THERAPY,
    "goal": _THERAPY,
    "note": Kind(gettext_lazy("A therapy note")),
    "follow_up": Kind(gettext_lazy("A follow-up")),
    "concern": Kind(gettext_lazy("A concern")),
    "request": _REQUEST,
    "packet": _REQUEST,
    "student": _REQUEST,
    "audit": _REQUEST,
    "names": Kind(gettext_lazy("Words that may be names")),
    "retention": Kind(gettext_lazy("A record past its retention")),
}
