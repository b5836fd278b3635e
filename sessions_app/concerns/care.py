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

    text: str
    contact: str = ""
    line: int | None = None
    words: dict[str, str] = {}


def for_writer(actor: Actor, session_id: UUID, kind: str) -> Care:
    if is_facilitator(actor):  # a scribe, whose screen the room may be watching
        return Care(_("Those words are waiting for you to check them in private."))
    if kind == Concern.Kind.UNKIND:
        return Care(
            _(
                "Those words could hurt someone, so for now only your facilitator can see them. "
                "Would you like to say it another way?"
            )
        )
    text = _(
        "Thank you for putting that into words. In case it’s real, we’ve kept it private, and an "
        "adult will read it. You’re not in trouble. If you need help now, please tell your "
        "facilitator or another adult near you."
    )
    return Care(text, contact(Organisation.objects.get(groups__sessions=session_id)))


def contact(organisation: Organisation) -> str:
    who = organisation.help_contact
    return _("Someone you can talk to: %s") % who if who else ""
