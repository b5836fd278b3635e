"""What the writer of caught words is told, on their own screen alone."""

from uuid import UUID

from django.utils.translation import gettext as _
from msgspec import Struct

from people.models import Organisation
from sessions_app.access import is_facilitator
from sessions_app.actors import Actor
from sessions_app.models import Concern


class Care(Struct, frozen=True, omit_defaults=True):
    """With a `line`, its `words` may be reworded."""

    kind: str
    text: str
    contact: str = ""
    line: int | None = None
    words: dict[str, str] = {}


def for_writer(actor: Actor, session_id: UUID, kind: str) -> Care:
    scribe = is_facilitator(actor)
    if scribe or kind == Concern.Kind.UNKIND:
        return Care(kind, sentence(kind, scribe))
    organisation = Organisation.objects.get(groups__sessions=session_id)
    return Care(kind, sentence(kind), contact(organisation))


def sentence(kind: str, scribe: bool = False) -> str:
    if scribe:  # the room may be watching their screen
        return _("Those words are waiting for you to check them in private.")
    if kind == Concern.Kind.UNKIND:
        return _(
            "Those words could hurt someone, so we’ve held them back for your facilitator to "
            "read. Would you like to say it another way?"
        )
    return _(
        "Thank you for writing that. We’ve held it back, and an adult will read it in case it’s "
        "real. You’re not in trouble. If you need help now, please tell an adult near you."
    )


def contact(organisation: Organisation) -> str:
    who = organisation.help_contact
    return _("Someone you can talk to: %s") % who if who else ""
