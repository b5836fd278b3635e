"""A seat's own request to see its secret: the one answer that depends on the deal."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from sessions_app import wording
from sessions_app.access import check_table
from sessions_app.actors import Actor, Player, SharedScreen
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef


def may_see(actor: Actor, table: Snapshot) -> list[str]:
    """A facilitator sees none. A device that is passed round serves the seats with no other."""
    secret_of = table.game.secret
    if secret_of is None or not isinstance(actor, Player | SharedScreen):
        return []
    seats = list(table.unattended if table.shared_device or isinstance(actor, SharedScreen) else ())
    if isinstance(actor, Player):
        seats += table.roles_of(actor.participant_id)
    return [seat for seat in table.seats if seat in seats and secret_of(table.state, seat)]


def tell(actor: Actor, ref: TableRef, seat: str) -> tuple[object, str]:
    """The secret, and a sentence that says it."""
    table = store.read(ref)
    check_table(actor, table)
    if table.game.secret is None or seat not in may_see(actor, table):
        raise PermissionDenied(_("A secret is shown once it is dealt, and only to its own player."))
    secret = table.game.secret(table.state, seat)
    return secret, wording.of(table.lesson).secret(table.lesson, secret)
